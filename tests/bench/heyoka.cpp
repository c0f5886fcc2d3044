// The benchmark's models for heyoka, with hand-written equations and the settings that make it fastest.
//
//     heyoka MODEL single|ensemble|ensemble4|first
//
// prints the seconds, the root mean square of the relative energy error and the number of impacts.
// `ensemble4` has four lanes, as with AVX2. `first` times the way from the equations to the state at t = 1,
// with heyoka's cache off.
#include <heyoka/heyoka.hpp>

#include <chrono>
#include <cmath>
#include <ctime>
#include <functional>
#include <iostream>
#include <map>

namespace hy = heyoka;
using hy::expression;
using expressions = std::vector<expression>;
using state = std::vector<double>;

struct wall {
    expression gap;
    std::function<void(double *x, std::size_t stride)> map;
};

struct model {
    double duration;
    expressions variables, rates;
    expression energy;
    std::function<state(double)> start;
    std::vector<wall> walls = {};
    double longest_step = INFINITY; // polynomial motion needs one, or its roots are not found
};

static expressions variables(int count)
{
    expressions all;
    for (int i = 0; i < count; i++)
        all.emplace_back("x" + std::to_string(i));
    return all;
}

static expression square(const expression &a)
{
    return pow(a, 2.);
}

static model henon_heiles()
{
    const auto v = variables(4);
    const auto x = v[0], y = v[1], px = v[2], py = v[3];
    return {200000,
            v,
            {px, py, -x - 2. * (x * y), square(y) - square(x) - y},
            (px * px + py * py + x * x + y * y) / 2. + x * x * y - y * y * y / 3.,
            [](double s) {
                return state{0, 0.1 + s / 1000, 0.35, 0.1};
            }};
}

static model kepler()
{
    const auto v = variables(4);
    const auto x = v[0], y = v[1], px = v[2], py = v[3];
    const auto r2 = square(x) + square(y), pull = -pow(r2, -1.5);
    return {50000, v, {px, py, x * pull, y * pull}, (px * px + py * py) / 2. - 1. / sqrt(r2), [](double s) {
                return state{0.5, 0, 0, std::sqrt(3.) - s / 1000};
            }};
}

static model double_pendulum()
{
    const auto v = variables(4);
    const auto a = v[0], b = v[1], pa = v[2], pb = v[3];
    const auto s = sin(a - b), c = cos(a - b), d = 1. + square(s);
    const auto va = (pa - pb * c) / d, vb = (2. * pb - pa * c) / d, coupling = (va * vb) * s;
    return {6000,
            v,
            {va, vb, -coupling - 2. * sin(a), coupling - sin(b)},
            (pa * pa + 2. * pb * pb - 2. * pa * pb * c) / (2. * d) + 3. - 2. * cos(a) - cos(b),
            [](double s) {
                return state{1 + s / 1000, 0.5, 0, 0};
            }};
}

static model pendulum()
{
    const auto v = variables(2);
    return {40000,
            v,
            {v[1], -sin(v[0])},
            v[1] * v[1] / 2. + 1. - cos(v[0]),
            [](double s) {
                return state{0, 1.8 + s / 1000};
            },
            {{cos(v[0]), [](double *x, std::size_t stride) { x[stride] = -x[stride]; }}}};
}

static model disk()
{
    const auto v = variables(6);
    const auto bounce = [](double *x, std::size_t stride) { x[4 * stride] = -x[4 * stride]; };
    return {50000,
            v,
            {v[3], v[4], v[5], -v[0], -v[1], expression{0.}},
            (square(v[3]) + square(v[4]) + square(v[5]) + square(v[0]) + square(v[1])) / 2.,
            [](double s) { return state{1, 2, 0, 0, 3 + s / 1000, 1}; },
            {{v[1] - 1., bounce}, {3. - v[1], bounce}}};
}

static model bowl()
{
    const auto v = variables(4);
    const auto bounce = [](double *x, std::size_t stride) {
        const double kick = 2 * (x[3 * stride] - x[0] * x[2 * stride]) / (1 + x[0] * x[0]);
        x[2 * stride] += kick * x[0];
        x[3 * stride] -= kick;
    };
    return {100000,
            v,
            {v[2], v[3], expression{0.}, expression{-1.}},
            (square(v[2]) + square(v[3])) / 2. + v[1],
            [](double s) {
                return state{0.3, 1, 0.5 + s / 1000, 0};
            },
            {{v[1] - 0.5 * square(v[0]), bounce}},
            4};
}

static model top()
{
    const auto v = variables(6);
    const auto m1 = v[0], m2 = v[1], m3 = v[2], g1 = v[3], g2 = v[4], g3 = v[5];
    return {40000,
            v,
            {g2 - 0.25 * (m2 * m3), 0.75 * (m3 * m1) + 0.5 * g3 - g1, -0.5 * (m1 * m2) - 0.5 * g2,
             0.25 * (g2 * m3) - 0.5 * (g3 * m2), g3 * m1 - 0.25 * (g1 * m3), 0.5 * (g1 * m2) - g2 * m1},
            m1 * m1 / 2. + m2 * m2 / 4. + m3 * m3 / 8. + g1 / 2. + g3,
            [](double s) { return state{1 + s / 1000, 1, 2, 0, 0.6, 0.8}; }};
}

static model spring()
{
    const auto v = variables(6);
    const auto r2 = hy::sum({square(v[0]), square(v[1]), square(v[2])}), pull = 4. * pow(r2, -0.5) - 4.;
    return {20000,
            v,
            {v[3], v[4], v[5], v[0] * pull, v[1] * pull, v[2] * pull - 1.},
            (square(v[3]) + square(v[4]) + square(v[5])) / 2. + 2. * square(sqrt(r2) - 1.) + v[2] + 2.,
            [](double s) { return state{0.5 + s / 1000, 0, -1.3, 0, 0.4, 0}; }};
}

static model oblate()
{
    const auto v = variables(6);
    const auto z2 = square(v[2]), r2 = hy::sum({square(v[0]), square(v[1]), z2});
    const auto cube = pow(r2, -1.5), fifth = cube / r2, slant = z2 / r2;
    const auto pull = fifth * (0.0075 * slant - 0.0015) - cube;
    return {50000,
            v,
            {v[3], v[4], v[5], v[0] * pull, v[1] * pull, v[2] * (pull - 0.003 * fifth)},
            (square(v[3]) + square(v[4]) + square(v[5])) / 2. - 1. / sqrt(r2) +
                (3. * slant - 1.) * cube / 2000.,
            [](double s) { return state{0.8, 0, 0, 0, 1 + s / 1000, 0.6}; }};
}

static model three_body()
{
    constexpr double mu = 0.01;
    const auto v = variables(4);
    const auto x = v[0], y = v[1], px = v[2], py = v[3], a = x + mu, b = x - (1 - mu);
    const auto a2 = square(a) + square(y), b2 = square(b) + square(y);
    const auto sun = (1 - mu) * pow(a2, -1.5), planet = mu * pow(b2, -1.5), both = sun + planet;
    return {20000,
            v,
            {px + y, py - x, py - a * both + planet, -px - y * both},
            (px * px + py * py) / 2. + y * px - x * py - (1 - mu) / sqrt(a2) - mu / sqrt(b2),
            [](double s) {
                return state{0.45, 0, 0, 1.4 + s / 1000};
            }};
}

static model elastic_pendulum()
{
    const auto v = variables(8);
    const auto dx = v[2] - v[0], dy = v[3] - v[1];
    const auto a2 = square(v[0]) + square(v[1]), b2 = square(dx) + square(dy);
    const auto upper = 20. * pow(a2, -0.5) - 20., lower = 20. * pow(b2, -0.5) - 20.;
    return {5000,
            v,
            {v[4], v[5], v[6], v[7], v[0] * upper - dx * lower, v[1] * upper - dy * lower - 1., dx * lower,
             dy * lower - 1.},
            hy::sum({square(v[4]), square(v[5]), square(v[6]), square(v[7])}) / 2. +
                10. * (square(sqrt(a2) - 1.) + square(sqrt(b2) - 1.)) + v[1] + v[3] + 4.,
            [](double s) { return state{0.5 + s / 1000, -1, 0.8, -2, 0, 0, 0, 0}; }};
}

static model dipole()
{
    const auto v = variables(6);
    const auto r2 = hy::sum({square(v[0]), square(v[1]), square(v[2])}), cube = pow(r2, -1.5);
    const auto ax = v[1] * cube, ay = v[0] * cube, vx = v[3] + ax, vy = v[4] - ay;
    const auto pull = 3. * (vx * ax - vy * ay) / r2;
    return {20000,
            v,
            {vx, vy, v[5], v[0] * pull + vy * cube, v[1] * pull - vx * cube, v[2] * pull},
            (square(vx) + square(vy) + square(v[5])) / 2.,
            [](double s) { return state{1, 0, 0, 0.05 + s / 1000, 1, 0.04}; }};
}

// Unit masses, whose positions are listed axis by axis. Both functions take the square of a distance; `push`
// is the force divided by the distance.
static model atoms(double duration, int count, int axes, expression (*potential)(const expression &),
                   expression (*push)(const expression &), std::function<state(double)> start)
{
    const int n = count * axes;
    const auto v = variables(2 * n);
    expressions rates(v.begin() + n, v.end()), terms;
    std::vector<expressions> forces(n);
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++) {
            expressions squares;
            for (int at = 0; at < n; at += count)
                squares.push_back(square(v[at + i] - v[at + j]));
            terms.push_back(potential(hy::sum(squares)));
            for (int at = 0; at < n; at += count) {
                const auto force = (v[at + i] - v[at + j]) * push(hy::sum(squares));
                forces[at + i].push_back(force);
                forces[at + j].push_back(-force);
            }
        }
    for (int i = 0; i < n; i++) {
        rates.push_back(hy::sum(forces[i]));
        terms.push_back(square(v[n + i]) / 2.);
    }
    return {duration, v, rates, hy::sum(terms), std::move(start)};
}

static model cluster()
{
    return atoms(
        2000, 4, 3, [](const expression &r2) { return (pow(r2, -6.) - 2. * pow(r2, -3.)) / 10.; },
        [](const expression &r2) { return 1.2 * (pow(r2, -7.) - pow(r2, -4.)); },
        [](double s) {
            state x = {0, 1, 0.5, 0.5, 0, 0, 0.9, 0.3, 0, 0, 0, 0.85 + s / 1000, 0, 0, 0, 0, 0.1, -0.1};
            x.resize(24);
            return x;
        });
}

static model morse()
{
    return atoms(
        5000, 3, 2, [](const expression &r2) { return square(1. - exp(1. - sqrt(r2))); },
        [](const expression &r2) {
            const auto decay = exp(1. - sqrt(r2));
            return 2. * (square(decay) - decay) / sqrt(r2);
        },
        [](double s) { return state{0, 1.2, 0.5, 0, 0, 0.9 + s / 1000, 0, 0, 0, 0.2, -0.2, 0}; });
}

constexpr int BODIES = 5;

static state planets_start(double s)
{
    state x(6 * BODIES);
    for (int i = 2; i <= BODIES; i++) {
        const double a = (1 + s / 100) * std::pow(1.7, i - 2);
        double *body = &x[6 * (i - 1)];
        body[0] = a * std::cos(i), body[1] = a * std::sin(i), body[2] = std::cos(3 * i) / 20;
        body[3] = -std::sin(i) / std::sqrt(a), body[4] = std::cos(i) / std::sqrt(a);
    }
    return x;
}

// heyoka's own n-body equations, which are written for its decomposition.
static model planets()
{
    const state masses = {1, 1e-4, 1e-4, 1e-4, 1e-4};
    model result = {5000, {}, {}, hy::model::nbody_energy(BODIES, hy::kw::masses = masses), planets_start};
    for (const auto &[variable, rate] : hy::model::nbody(BODIES, hy::kw::masses = masses)) {
        result.variables.push_back(variable);
        result.rates.push_back(rate);
    }
    return result;
}

static model toda()
{
    constexpr int n = 32;
    const auto v = variables(2 * n);
    const auto bond = [&](int i) { return exp(v[i % n] - v[(i + 1) % n]); };
    expressions rates(v.begin() + n, v.end()), terms;
    for (int i = 0; i < n; i++) {
        rates.push_back(bond(i + n - 1) - bond(i));
        terms.push_back(square(v[n + i]) / 2. + bond(i));
    }
    return {4000, v, rates, hy::sum(terms), [](double s) {
                state x(2 * n);
                for (int i = 1; i <= n; i++)
                    x[i - 1] = std::cos(i) / 2, x[n + i - 1] = (1 + s / 100) * std::sin(2 * M_PI * i / n);
                return x;
            }};
}

static model fpu()
{
    constexpr int n = 21;
    const auto v = variables(2 * n);
    const auto bond = [&](int i) { return i == 0 ? v[0] : i == n ? -v[n - 1] : v[i] - v[i - 1]; };
    const auto tension = [&](int i) { return bond(i) + bond(i) * square(bond(i)); };
    expressions rates(v.begin() + n, v.end()), terms;
    for (int i = 0; i < n; i++) {
        rates.push_back(tension(i + 1) - tension(i));
        terms.push_back(square(v[n + i]) / 2.);
    }
    for (int i = 0; i <= n; i++)
        terms.push_back(square(bond(i)) / 2. + pow(bond(i), 4.) / 4.);
    return {10000, v, rates, hy::sum(terms), [](double s) {
                state x(2 * n);
                for (int i = 1; i <= n; i++)
                    x[n + i - 1] = (1 + s / 100) * std::sin(i);
                return x;
            }};
}

class tally
{
  public:
    explicit tally(const model &system) : energy({system.energy}, system.variables, hy::kw::opt_level = 0u)
    {
    }

    void time(const std::function<void()> &work)
    {
        const std::clock_t start = std::clock();
        work();
        seconds += double(std::clock() - start) / CLOCKS_PER_SEC;
    }

    void compare(const state &first, const state &last)
    {
        state before(1), after(1);
        energy(before, first);
        energy(after, last);
        squares += std::pow(after[0] / before[0] - 1, 2);
        runs++;
    }

    void print() const
    {
        std::cout << seconds << ' ' << std::sqrt(squares / runs) << ' ' << impacts << '\n';
    }

    long impacts = 0;

  private:
    hy::cfunc<double> energy;
    double seconds = 0, squares = 0;
    int runs = 0;
};

static auto equations(const model &system)
{
    std::vector<std::pair<expression, expression>> pairs;
    for (std::size_t i = 0; i < system.variables.size(); i++)
        pairs.emplace_back(system.variables[i], system.rates[i]);
    return pairs;
}

static auto integrator(const model &system, long &impacts)
{
    std::vector<hy::t_event<double>> events;
    for (const wall &side : system.walls) {
        const auto hit = [&impacts, map = side.map](hy::taylor_adaptive<double> &run, int) {
            map(run.get_state_data(), 1);
            impacts++;
            return true;
        };
        events.emplace_back(side.gap, hy::kw::callback = hit,
                            hy::kw::direction = hy::event_direction::negative);
    }
    return hy::taylor_adaptive<double>(equations(system), system.start(0), hy::kw::fast_math = true,
                                       hy::kw::t_events = std::move(events));
}

static auto batch_integrator(const model &system, unsigned width, long &impacts)
{
    std::vector<hy::t_event_batch<double>> events;
    for (const wall &side : system.walls) {
        const auto hit = [&impacts, width, map = side.map](hy::taylor_adaptive_batch<double> &run, int,
                                                           std::uint32_t lane) {
            map(run.get_state_data() + lane, width);
            impacts++;
            return true;
        };
        events.emplace_back(side.gap, hy::kw::callback = hit,
                            hy::kw::direction = hy::event_direction::negative);
    }
    return hy::taylor_adaptive_batch<double>(equations(system), state(system.variables.size() * width), width,
                                             hy::kw::fast_math = true, hy::kw::t_events = std::move(events));
}

static void single(const model &system)
{
    constexpr int starts = 8;
    tally total(system);
    auto run = integrator(system, total.impacts);
    for (int s = 0; s < starts; s++) {
        const state first = system.start(s);
        std::ranges::copy(first, run.get_state_data());
        run.set_time(0);
        if (run.with_events())
            run.reset_cooldowns();
        total.time([&] { run.propagate_until(system.duration, hy::kw::max_delta_t = system.longest_step); });
        total.compare(first, run.get_state());
    }
    total.print();
}

static void ensemble(const model &system, unsigned width)
{
    constexpr unsigned starts = 64;
    const std::size_t size = system.variables.size();
    const auto start = [&](unsigned i) { return system.start(7. * i / (starts - 1)); };
    tally total(system);
    auto run = batch_integrator(system, width, total.impacts);
    for (unsigned done = 0; done < starts; done += width) {
        for (unsigned lane = 0; lane < width; lane++)
            for (std::size_t i = 0; i < size; i++)
                run.get_state_data()[i * width + lane] = start(done + lane)[i];
        run.set_time(0.);
        if (run.with_events())
            run.reset_cooldowns();
        total.time([&] {
            run.propagate_until(system.duration / 10,
                                hy::kw::max_delta_t = state(width, system.longest_step));
        });
        for (unsigned lane = 0; lane < width; lane++) {
            state last(size);
            for (std::size_t i = 0; i < size; i++)
                last[i] = run.get_state()[i * width + lane];
            total.compare(start(done + lane), last);
        }
    }
    total.print();
}

static void first(const model &system)
{
    hy::llvm_state::set_memcache_limit(0);
    long impacts = 0;
    const auto start = std::chrono::steady_clock::now();
    integrator(system, impacts).propagate_until(1.);
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << " 0 0\n";
}

int main(int argc, char **argv)
{
    const std::map<std::string, model (*)()> models = {{"bowl", bowl},
                                                       {"disk", disk},
                                                       {"double_pendulum", double_pendulum},
                                                       {"fpu", fpu},
                                                       {"kepler", kepler},
                                                       {"henon_heiles", henon_heiles},
                                                       {"pendulum", pendulum},
                                                       {"planets", planets},
                                                       {"spring", spring},
                                                       {"toda", toda},
                                                       {"top", top},
                                                       {"oblate", oblate},
                                                       {"three_body", three_body},
                                                       {"elastic_pendulum", elastic_pendulum},
                                                       {"dipole", dipole},
                                                       {"cluster", cluster},
                                                       {"morse", morse}};
    const std::map<std::string, void (*)(const model &)> tasks = {
        {"single", single},
        {"ensemble", [](const model &system) { ensemble(system, hy::recommended_simd_size<double>()); }},
        {"ensemble4", [](const model &system) { ensemble(system, 4); }},
        {"first", first}};
    if (argc != 3 || !models.contains(argv[1]) || !tasks.contains(argv[2])) {
        std::cerr << "usage: heyoka MODEL single|ensemble|ensemble4|first\n";
        return 2;
    }
    tasks.at(argv[2])(models.at(argv[1])());
}
