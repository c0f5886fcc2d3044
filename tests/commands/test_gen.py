"""hamc gen: the files, their names, and the check program."""
import math
import re
import subprocess

import pytest
from conftest import HAMC

STRICT = ["-pedantic", "-Wall", "-Wextra", "-Werror", "-Wshadow"]

DISK = """
model disk
param m = 1, R = 1, k = 1, e = 0.5
assume m > 0, R > 0, k > 0, 0 < e <= 1
coords x, y
momenta px, py
hamiltonian H = (px^2 + py^2)/(2*m) + 0.375*k*x^2 + 0.625*k*y^4
integral f = px^2/(2*m) + 0.375*k*x^2
output z = 1.75*x*y
wall low: y >= 0.125*R given px = 0 { px -> 3.25*px, py -> -e*py }
assert involution H, f
assert hybrid f
assert after(H) == H - (1 - e^2)*py^2/(2*m) on low
init y = 2.25, py = 3
"""

AWKWARD = """
model hamster
param NULL = 1, I = 2, errno = 3, M_PI = 4, linux = 5, par = 6, sin = 7, v1 = 8, factor_1 = 9, HAM_NAN = 1
param _Bool = 1, m_hamster_rhs = 2, q_1_ = 3, q[i in 1..2] = i, θ = 1/3, ж = 2, я = 3, EOF = 1, class = 2
coords x, x_, int, state, x_dot, at
lagrangian L = (1 + x^2)*(x'^2 + x_'^2 + int'^2 + state'^2 + x_dot'^2 + at'^2)/2 + x'*x_'/4
    - NULL*I*errno*M_PI*linux*par*sin*v1*factor_1*HAM_NAN*_Bool*m_hamster_rhs*q_1_*q[1]*q[2]*θ*ж*я*EOF*class*cos(x)
integral double = energy()
wall switch: at >= -1 restitution 1
"""


def run(folder, *words, status=0):
    done = subprocess.run(list(map(str, words)), cwd=folder, capture_output=True, text=True, timeout=300)
    assert status in (None, done.returncode), done.stdout[-2000:] + done.stderr[-2000:]
    return done


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    """The flags that compile and link against the runtime, which is built once."""
    folder = tmp_path_factory.mktemp("runtime")
    run(folder, HAMC, "gen", "--runtime-only")
    run(folder, "cc", "-std=c99", *STRICT, "-c", *folder.glob("*.c"))
    return [f"-I{folder}", *folder.glob("*.o"), "-lm"]


def build_and_run(folder, runtime, *sources, status=0):
    run(folder, "cc", "-std=c99", *STRICT, *sources, *runtime, "-o", "program")
    return run(folder, "./program", status=status).stdout


def program(hamc, runtime, model, body, *options):
    """The numbers that this body of main() shows, with the model `m` started at its defaults."""
    hamc("gen", hamc.model(model), "--name", "m", *options)
    (hamc.folder / "main.c").write_text("""
        #include "m.h"
        #include <stdio.h>
        #define SHOW(value) printf("%.17g\\n", (double)(value))
        int main(void) {
            static double par[m_NPARAM + 1], x[m_NSTATE];
            static m_sim sim;
            m_defaults(par), m_init(0, x, par);
            if (m_start(&sim, 0, x, par) != HAM_OK) return 1;
        """ + body + "\nreturn 0; }\n")
    return [float(word) for word in build_and_run(hamc.folder, runtime, "main.c", "m.c").split()]


def test_writes_three_files_and_the_same_ones_from_anywhere(hamc):
    hamc("gen", hamc.model(DISK), "-o", "first")
    hamc("gen", hamc.model(DISK, "other.ham").name, "-o", "second/deeper")
    files = {path.name: path.read_bytes() for path in (hamc.folder / "first").iterdir()}
    assert sorted(files) == ["disk.c", "disk.h", "disk_check.c"]
    assert sorted(files) == sorted(hamc("gen", "other.ham", "--list").stdout.split())
    assert files == {path.name: path.read_bytes() for path in (hamc.folder / "second/deeper").iterdir()}
    assert max(len(line) for text in files.values() for line in text.splitlines()) <= 120


def test_a_false_claim_leaves_the_old_files(hamc):
    hamc("gen", hamc.model(DISK), "-o", "out")
    old = (hamc.folder / "out/disk.c").read_text()
    done = hamc("gen", hamc.model(DISK.replace("0.625", "0.5") + "integral g = px\n"), "-o", "out", status=1)
    assert re.search(r"model\.ham:\d+:\d+: error", done.stderr)
    assert (hamc.folder / "out/disk.c").read_text() == old


@pytest.mark.parametrize("words", [["--real", "half"], ["--name", ""], ["--name", "n" * 300]])
def test_bad_options(hamc, words):
    hamc("gen", hamc.model(DISK), "-o", "out", *words, status=2)
    assert not (hamc.folder / "out").exists()


def test_awkward_names_compile_everywhere(hamc, runtime):
    hamc("gen", hamc.model(AWKWARD))
    build_and_run(hamc.folder, runtime, "m_hamster.c", "m_hamster_check.c")
    run(hamc.folder, "clang", "-std=gnu11", *STRICT, "-fsyntax-only", runtime[0], "m_hamster.c", "m_hamster_check.c")
    (hamc.folder / "use.cpp").write_text("""
        #include <complex>
        #include "m_hamster.h"
        static_assert(m_hamster_X_x_ == 1 && m_hamster_V_x == 6 && m_hamster_V_x_ == 7, "");
        static_assert(m_hamster_P_q_1_ == 12 && m_hamster_P_q_1__2 == 13 && m_hamster_P_q_2_ == 14, "");
        static_assert(m_hamster_P_theta == 15 && m_hamster_I_double == 0 && m_hamster_S_switch == 0, "");
        """)
    run(hamc.folder, "c++", "-std=c++11", *STRICT, "-fsyntax-only", runtime[0], "use.cpp")


def test_a_parameter_may_share_its_name_with_any_argument_in_the_generated_code(hamc, runtime):
    def generate(factor, declarations=""):
        hamc("gen", hamc.model(f"""{declarations}
            coords x, y
            lagrangian L = {factor}*((x'^2 + y'^2)/2 - y - sqrt(1 + x^2))
            wall w: {factor}*y >= x^2 restitution {factor}/2
            surface s: {factor}*x' = 1 when {factor}*x > 0 {{ x' -> {factor}*x' }}
            init y = 1"""), "--sensitivity")
        return (hamc.folder / "model.c").read_text()

    lists = re.findall(r"(?m)^\w[^(=;\n]*\(([^)]*)\)\n\{", generate("1"))
    names = sorted(set(re.findall(r"[ *](\w+)(?:,|$)", ",".join(lists))) - {"t", "x", "state", "force", "function"})
    assert {"value", "scales", "dxdt"} <= set(names)
    generate("*".join(names), "param " + ", ".join(f"{name} = 1" for name in names))
    run(hamc.folder, "cc", "-std=c99", *STRICT, "-fsyntax-only", runtime[0], "model.c", "model_check.c")


@pytest.mark.parametrize("stem, prefix", [('2 "a" *??(\\ é\n#x', "m_2__a___________x"), ("Ham", "m_Ham")])
def test_a_file_name_stays_text(hamc, runtime, stem, prefix):
    hamc("gen", hamc.model("state x\nflow x' = -x\n", stem + ".ham"))
    (hamc.folder / "main.c").write_text(f"""#include "{prefix}.h"
        #include <stdio.h>
        int main(void) {{ return fputs({prefix}_model.name, stdout) < 0; }}\n""")
    assert build_and_run(hamc.folder, runtime, "main.c", prefix + ".c") == stem


def test_brackets_of_angular_momenta(hamc, runtime):
    model = """coords x, y, z; momenta px, py, pz; hamiltonian H = px^2 + py^2 + pz^2
        integral Lx = y*pz - z*py; output r = x + y; integral Ly = z*px - x*pz; candidate X = x
        init x = 1, y = 2, z = 3, px = 5, py = 7, pz = 11"""
    assert program(hamc, runtime, model, """
        double table[m_NINTEGRAL][m_NINTEGRAL];
        m_brackets(0, x, par, table[0]);
        SHOW(m_NINTEGRAL), SHOW(table[m_I_Lx][m_I_Ly]), SHOW(table[m_I_Ly][m_I_Lx]), SHOW(table[m_I_X][m_I_H]);
        """) == [4, 1 * 7 - 2 * 5, 2 * 5 - 1 * 7, 2 * 5]


def test_functions_powers_and_untaken_branches(hamc, runtime):
    formulas = {
        "a^5/b^3 - 2*a/7": 0.3**5 / 1.7**3 - 0.6 / 7, "b^(-5/2) + b^(1/3) + b^a": 1.7**-2.5 + 1.7**(1 / 3) + 1.7**0.3,
        "-(a - b)*(-a - b)/(a - 1)": -(0.3 - 1.7) * -2 / -0.7, "a/(b/(a + 1))": 0.3 * 1.3 / 1.7,
        "if(a > 1, sqrt(a - 1), 2) + if(a > 1 or b > 1 and a < 0, sqrt(a - 1), 3)": 5,
        "mod(-b, 1) + sign(-a) + max(a, b)": 0.3 - 1 + 1.7, "atan2(a, -b)": math.atan2(0.3, -1.7),
        "sn(a, 0) + ellipk(a - 0.3)": math.sin(0.3) + math.pi / 2, "V''(b)": 6 * 1.7,
        "1e-400*a + cbrt(-b)": -1.7**(1 / 3),
    }
    model = "state a, b\nflow a' = 1, b' = 0\ninit a = 0.3, b = 1.7\nfunction V(u) = u^3\n"
    model += "".join(f"output o{i} = {text}\n" for i, text in enumerate(formulas))
    values = program(hamc, runtime, model, """double values[m_NOUTPUT];
        m_outputs(0, x, par, values);
        for (int i = 0; i < m_NOUTPUT; i++) SHOW(values[i]);""")
    assert values == pytest.approx(list(formulas.values()), rel=1e-14)


def test_a_lattice_is_rolled_into_loops(hamc, runtime):
    size = 200
    model = f"""const N = {size}; coords q[1..N]; momenta p[1..N]
        hamiltonian H = sum(i in 1..N, p[i]^2/(2*i) + exp(q[i] - q[i % N + 1]))
        init p[i in 1..N] = 1, q[i in 1..N] = cos(i)"""
    values = program(hamc, runtime, model, """static double out[m_NSTATE], dfdx[m_NSTATE][m_NSTATE];
        m_rhs(0, x, par, out), m_jacobian(0, x, par, dfdx[0]);
        for (int i = 0; i < m_NSTATE; i++) SHOW(out[i]);
        m_integrals(0, x, par, out);
        SHOW(out[m_I_H]), SHOW(dfdx[m_X_p_1][m_X_q_200]), SHOW(dfdx[m_X_p_1][m_X_q_3]);""")
    bonds = [math.exp(math.cos(i + 1) - math.cos((i + 1) % size + 1)) for i in range(size)]
    speeds = [1 / (i + 1) for i in range(size)]
    forces = [bonds[i - 1] - bonds[i] for i in range(size)]
    assert values == pytest.approx([*speeds, *forces, sum(speeds) / 2 + sum(bonds), bonds[-1], 0], abs=1e-12)
    equations = (hamc.folder / "m.c").read_text().partition("void m_rhs")[2].partition("void m_outputs")[0]
    assert equations.count(";") < size


def test_the_jacobian_behind_a_mass_matrix_agrees_with_differences(hamc, runtime):
    model = """const N = 6; coords q[1..N]
        let X[i in 1..N] = sum(j in 1..i, sin(q[j])); let Y[i in 1..N] = sum(j in 1..i, -cos(q[j]))
        lagrangian L = sum(i in 1..N, ((X[i])'^2 + (Y[i])'^2)/2 - Y[i])
        init q[i in 1..N] = i/N, q[2]' = 1"""
    values = program(hamc, runtime, model, """double dfdx[m_NSTATE][m_NSTATE], up[m_NSTATE], down[m_NSTATE];
        m_jacobian(0, x, par, dfdx[0]);
        for (int k = 0; k < m_NSTATE; k++) {
            x[k] += 1e-6, m_rhs(0, x, par, up), x[k] -= 2e-6, m_rhs(0, x, par, down), x[k] += 1e-6;
            for (int i = 0; i < m_NSTATE; i++) SHOW(dfdx[i][k]), SHOW((up[i] - down[i]) / 2e-6);
        }""")
    assert values[0::2] == pytest.approx(values[1::2], abs=1e-7)


def test_sensitivities_through_an_impact_and_a_checkpoint(hamc, runtime):
    model = "param g = 2; coords y; momenta p; hamiltonian H = p^2/2 + g*y; wall w: y >= 0 { p -> -p }; init y = 1"
    values = program(hamc, runtime, model, """double by_state[4], by_g[2];
        static m_sim copy;
        m_track(&sim, 1), m_advance(&sim, 0.5, 0);
        copy = sim;
        while (m_advance(&sim, 7, 0) == HAM_EVENT) continue;
        while (m_advance(&copy, 1.5, 0) == HAM_EVENT) continue;
        m_sensitivity(&copy, by_state, by_g);
        SHOW(m_state(&copy)[m_X_p]), SHOW(by_state[2 * m_X_p + m_X_y]), SHOW(by_g[m_X_p]);""", "--sensitivity")
    # After the impact, p = 2*sqrt(2*g*y0) - g*t.
    assert values == pytest.approx([1, 2, 1 - 1.5], abs=1e-13)


TAMPERINGS = [
    ("disk_defaults", "0.5", "0.51"), ("disk_init", "2.25", "2.26"), ("disk_rhs", "0.75", "0.7501"),
    ("disk_jacobian", "7.5", "7.501"), ("disk_integrals", "0.625", "0.6251"), ("disk_gradients", "2.5", "2.501"),
    ("double bracket", " - ", " + "), ("disk_outputs", "1.75", "1.76"), ("void quantities", "0.375", "0.376"),
    ("void evaluate", "0.125", "0.126"), ("void map", "e * py", "1.0001 * e * py"), ("void map", "3.25", "3.26"),
    ("free_jets_expand", "2.5", "2.501"), ("free_jets_expand", "0.125", "0.126"),
    ("contact_jets_expand", "2.5", "2.501"), ("void respond", "= lambda_low;", "= 1.001 * lambda_low;"),
    ("void accelerations", "2.5", "2.501"),
]


def test_the_check_finds_tampering(hamc, runtime):
    hamc("gen", hamc.model(DISK))
    run(hamc.folder, "cc", "-c", runtime[0], "disk_check.c")
    source = hamc.folder / "disk.c"
    original = source.read_text()
    for function, old, new in TAMPERINGS:
        head, name, rest = original.partition(function + "(")
        assert old in rest.partition("\n}\n")[0], function
        source.write_text(head + name + rest.replace(old, new, 1))
        assert "FAILED" in build_and_run(hamc.folder, runtime, "disk.c", "disk_check.o", status=1), function


def test_a_tampered_map_breaks_the_claim_about_it(hamc, runtime):
    hamc("gen", hamc.model(DISK))
    for name in "disk.c", "disk_check.c":  # so the two still agree on the map itself
        path = hamc.folder / name
        path.write_text(path.read_text().replace("e * py", "1.0001 * e * py"))
    lines = build_and_run(hamc.folder, runtime, "disk.c", "disk_check.c", status=1).splitlines()
    assert [line.split()[:3] for line in lines if line.startswith("FAILED")] == [["FAILED", "line", "13:"]]


ORBIT = """
model orbit
const unit = 1
coords x, y
momenta px, py
hamiltonian H = (px^2 + py^2)/2 - unit^2/sqrt(x^2 + y^2)
init x = unit, py = sqrt(unit)
"""
CIRCLE = """
#include "orbit.h"
#include <stdio.h>
int main(void)
{
    static orbit_sim sim;
    float par[1], x[4];
    orbit_init(0, x, par);
    orbit_start(&sim, 0, x, par);
    return orbit_advance(&sim, 6 * x[0] / x[3], 0) || !printf("%.9g", (double)orbit_state(&sim)[1]);
}
"""


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6, 2e11])
def test_a_float_orbit_keeps_its_digits_and_extreme_units_draw_a_warning(hamc, unit):
    done = hamc("gen", hamc.model(ORBIT), "--real", "float", "--standalone", "-D", f"unit={unit}")
    assert ("change the model's units" in done.stderr) == (unit > 1e10)
    (hamc.folder / "main.c").write_text(CIRCLE)
    run(hamc.folder, "cc", "main.c", "orbit.c", "ham_runtime.c", "-lm", "-o", "program")
    assert float(run(hamc.folder, "./program").stdout) / unit == pytest.approx(math.sin(6), abs=1e-4)


def test_the_runtime_follows_a_float_model_and_the_wrong_one_is_refused(hamc):
    done = hamc("gen", hamc.model(DISK + "param tiny = 1e-60\n"), "--real", "float")
    assert "range of float" in done.stderr
    hamc("gen", "--runtime-only")
    run(hamc.folder, "cc", "-std=c99", *STRICT, "-Wdouble-promotion", *hamc.folder.glob("*.c"), "-lm", "-o", "program")
    assert "skipped" not in run(hamc.folder, "./program").stdout
    hamc("gen", "--runtime-only", "--real", "double")
    assert "--real float" in run(hamc.folder, "cc", "-fsyntax-only", "disk.c", status=1).stderr


def test_the_check_evaluates_each_claim_and_can_be_called(hamc, runtime):
    hamc("gen", hamc.model(DISK))
    (hamc.folder / "main.c").write_text("int disk_check(void);\nint main(void) { return disk_check(); }\n")
    lines = build_and_run(hamc.folder, runtime, "-DHAM_NO_MAIN", "main.c", "disk.c", "disk_check.c").splitlines()
    assert all(line.startswith("ok") for line in lines)
    assert {int(number) for number in re.findall(r"line (\d+)", "".join(lines))} == {8, 11, 12, 13}


def test_the_check_says_when_it_has_no_point(hamc, runtime):
    model = "state x, y\nflow x' = 1, y' = 0\nassert rate(y) == 0 when 0 < x - 1 < 1e-30\n"
    hamc("gen", hamc.model(model))
    assert re.search("skipped .*line 3.*no point", build_and_run(hamc.folder, runtime, "model.c", "model_check.c"))


def test_a_name_that_python_cannot_import_draws_a_warning(hamc):
    model = hamc.model("state x\nflow x' = -x\n", "lambda.ham")
    assert "`import lambda` will not work" in hamc("gen", model, "--python").stderr
    assert "import" not in hamc("gen", model).stderr


def test_brackets_of_a_constrained_lagrangian(hamc, runtime):
    """On the unit sphere, Dirac's bracket has {q_i, p_j} = delta_ij - q_i q_j and {p_i, p_j} = p_i q_j - q_i p_j."""
    model = """
        coords q[1..3]
        attitude R body w
        lagrangian L = q'^2 + w^2/2
        constraint q^2 = 1
        candidate x = q[1]
        candidate p = 2*[q[1]', q[2]']
        candidate spin = [w[1], w[2]]
        assert involution energy(), (q × q')[3], w[3]
        init q = [2, 3, 6]/7, q' = [3, -2, 0], w = [1, 2, 5]
        """
    shown = program(hamc, runtime, model, """
        double table[25];
        m_brackets(0, x, par, table);
        SHOW(table[1]), SHOW(table[2]), SHOW(table[5]), SHOW(table[7]), SHOW(table[19]), SHOW(table[3]);""")
    assert shown == pytest.approx([45 / 49, -6 / 49, -45 / 49, 26 / 7, -5, 0], abs=1e-14)
    build_and_run(hamc.folder, runtime, "m.c", "m_check.c")
