/* A point starts as a random neighbour of the model's own start, projected onto the constraints. Gauss-Newton
 * steps of least length then move it onto the condition's equations and across the inequalities that it
 * breaks. Of each `or`, one side is picked at random. Starts that come to nothing are followed by nearer and
 * by farther ones. */
#include "emit/check/points.h"

#include "emit/gradient.h"
#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "model/places.h"
#include "model/start.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    ROUNDS = 6, /* each picks anew among the `or`s */
    MOST_STEPS = 40,
    MOST_CROSSED = 8,   /* inequalities; a point that breaks more is given up */
    LARGE_SEARCH = 2000 /* requirements times unknowns; such a search gets one round */
};

static const double radii[] = {1, 0.25, 0.03, 0.001, 4, 1, 16, 0.5, 2};
static const double rounding = 4 * DBL_EPSILON;
static const double negligible = 1e-12;
static const double digits = 1e5; /* of a random number, to keep the tables short */

/* value = 0, value >= 0 or value > 0 */
typedef struct {
    expr_kind relation;
    int first; /* among the tape's results: the value, its size, then its derivatives */
    LIST(int) columns;
} requirement;

typedef struct {
    const point_space *space;
    arena *memory;
    uint64_t *random;
    LIST(requirement) requirements;
    expr_list roots;
    const expr_tape *tape;
    double *results;
    double *basis, *step; /* in units of each unknown's scale */
} search;

/* In [0, 1), by Knuth's 64-bit linear congruence. */
static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*state >> 11), -DBL_MANT_DIG);
}

static const expr_tape *projection_tape(const point_space *space, assignment_list map)
{
    const hybrid_system *system = space->system;
    const expr **images = system_state_symbols(system);
    LIST_EACH (const assignment, entry, map)
        images[entry->variable] = entry->formula.value;
    return expr_tape_create(system->memory, system->pool, images, system->state.count, space->symbols,
                            space->width);
}

point_space point_space_create(const hybrid_system *system, const expr *const *defaults, bool single)
{
    const int states = system->state.count, parameters = system->parameters.count,
              width = 1 + states + parameters;
    const expr **symbols = ARENA_NEW(system->memory, const expr *, width);
    symbols[0] = system->time;
    memcpy(symbols + 1, system_state_symbols(system), (size_t)states * sizeof *symbols);
    memcpy(symbols + 1 + states, system_parameter_symbols(system), (size_t)parameters * sizeof *symbols);

    double *centre = ARENA_NEW(system->memory, double, width),
           *start = ARENA_NEW(system->memory, double, states);
    expr_tape_run(expr_tape_create(system->memory, system->pool, defaults, parameters, NULL, 0), NULL,
                  centre + 1 + states);
    expr_tape_run(
        expr_tape_create(system->memory, system->pool, start_expressions(system), states, symbols, width),
        centre, start);
    memcpy(centre + 1, start, (size_t)states * sizeof *start);
    for (int i = 0; i < width; i++)
        centre[i] = isfinite(centre[i]) ? centre[i] : 0;
    point_space space = {system, width, symbols, centre, .margin = 64 * (single ? FLT_EPSILON : DBL_EPSILON)};
    for (int i = 0; i < COUNT_OF(space.projections); i++)
        if (system->projection[i].count > 0)
            space.projections[i] = projection_tape(&space, system->projection[i]);
    return space;
}

static int column_of(const hybrid_system *system, const expr *symbol)
{
    if (symbol == system->time)
        return 0;
    return 1 + symbol->symbol->index + (symbol->content & HAS_PARAMETER ? system->state.count : 0);
}

/* What moves is adjusted before what does not, so that a mode or a counter keeps its whole value. */
static void require_sign(search *find, expr_kind relation, const expr *value)
{
    const hybrid_system *system = find->space->system;
    value = expr_inline_functions(system->pool, value);
    requirement added = {.relation = relation, .first = find->roots.count};
    LIST_PUSH(find->memory, find->roots, value);
    LIST_PUSH(find->memory, find->roots, expr_magnitude(system->pool, value));
    const unsigned roles = HAS_PARAMETER | (value->content & HAS_MOTION ? HAS_MOTION : HAS_DISCRETE);
    const partial_list partials = sparse_gradient(system, value, roles);
    LIST_EACH (const partial, each, partials) {
        LIST_PUSH(find->memory, find->roots, each->value);
        LIST_PUSH(find->memory, added.columns, column_of(system, each->symbol));
    }
    LIST_PUSH(find->memory, find->requirements, added);
}

static void require(search *find, const expr *condition)
{
    expr_pool *pool = find->space->system->pool;
    const expr_list parts = expr_conjuncts(find->memory, condition);
    for (int i = 0; i < parts.count; i++) {
        const expr *part = parts.items[i];
        if (part->kind == EXPR_OR) {
            require(find, part->operands[uniform(find->random) < 0.5]);
        } else if (part->count != 2) {
            require_sign(find, EXPR_LESS, expr_integer(pool, 0)); /* false */
        } else {
            const expr *excess = expr_sub(pool, part->operands[1], part->operands[0]);
            if (part->kind == EXPR_NOT_EQUAL)
                require_sign(find, EXPR_LESS, expr_call1(pool, CALL_ABS, excess));
            else
                require_sign(find, part->kind, excess);
        }
    }
}

static double scale_of(const point_space *space, int column)
{
    return fabs(space->centre[column]) > negligible ||
                   (space->symbols[column]->content & HAS_PARAMETER && space->centre[column] != 0)
               ? fabs(space->centre[column])
               : 1;
}

static void scatter(search *find, double radius, double *row)
{
    const point_space *space = find->space;
    for (int i = 0; i < space->width; i++) {
        const double random = 2 * uniform(find->random) - 1, scale = scale_of(space, i);
        if (space->symbols[i]->content & HAS_DISCRETE) {
            row[i] = space->centre[i] + round(radius * random);
            continue;
        }
        /* A parameter keeps its sign and its order of magnitude. */
        const double reach = space->symbols[i]->content & HAS_PARAMETER ? fmin(radius, 1) / 2 : radius;
        const double per_unit = digits * pow(10, -floor(log10(scale)));
        row[i] = round((space->centre[i] + reach * scale * random) * per_unit) / per_unit;
    }
}

/* The shortest way onto a constraint such as t*x' = 0 may end where it loses rank, and where the equations of
 * motion do not hold. The model's own projections move only what the constraint determines. */
static void project(search *find, const expr_tape *projection, double *row)
{
    const int states = find->space->system->state.count;
    double *image = find->step;
    bool has_moved = projection != NULL;
    for (int steps = 0; has_moved && steps < MOST_STEPS; steps++) {
        expr_tape_run(projection, row, image);
        has_moved = false;
        for (int i = 0; i < states; i++) {
            has_moved |= fabs(image[i] - row[1 + i]) > negligible * scale_of(find->space, 1 + i);
            row[1 + i] = image[i];
        }
    }
}

static bool is_met(const search *find, const requirement *needed)
{
    const double value = find->results[needed->first], size = find->results[needed->first + 1];
    if (needed->relation == EXPR_LESS)
        return value > find->space->margin * size;
    return isfinite(size) && (needed->relation == EXPR_EQUAL ? fabs(value) : -value) <= rounding * size;
}

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double gradient_entry(const search *find, const requirement *needed, int which)
{
    return find->results[needed->first + 2 + which] * scale_of(find->space, needed->columns.items[which]);
}

/* Extends the step so that it changes the value by `change`, and leaves the `rank` earlier ones as they are.
 * Returns false if those imply this one. */
static bool extend_step(search *find, const requirement *needed, double change, int rank)
{
    const int width = find->space->width;
    double *direction =
        memset(find->basis + (size_t)rank * (size_t)width, 0, (size_t)width * sizeof *direction);
    for (int i = 0; i < needed->columns.count; i++)
        direction[needed->columns.items[i]] = gradient_entry(find, needed, i);
    const double whole = dot(direction, direction, width),
                 missing = change - dot(direction, find->step, width);
    for (const double *earlier = find->basis; earlier < direction; earlier += width) {
        double share =
            0; /* the earlier directions are orthogonal, so the gradient's own few entries give it */
        for (int i = 0; i < needed->columns.count; i++)
            share += gradient_entry(find, needed, i) * earlier[needed->columns.items[i]];
        for (int i = 0; i < width && share != 0; i++)
            direction[i] -= share * earlier[i];
    }
    const double rest = dot(direction, direction, width), length = sqrt(rest);
    if (!(rest > negligible * whole) || !isfinite(missing))
        return false;
    for (int i = 0; i < width; i++) {
        direction[i] /= length;
        find->step[i] += missing / length * direction[i];
    }
    return true;
}

static void plan_step(search *find)
{
    int rank = 0;
    memset(find->step, 0, (size_t)find->space->width * sizeof *find->step);
    LIST_EACH (const requirement, needed, find->requirements)
        if (needed->relation == EXPR_EQUAL)
            rank += extend_step(find, needed, -find->results[needed->first], rank);
    LIST_EACH (const requirement, needed, find->requirements) {
        if (needed->relation == EXPR_EQUAL || is_met(find, needed))
            continue;
        const double value = find->results[needed->first], size = find->results[needed->first + 1];
        const double inside = uniform(find->random) * (fabs(value) + size / digits + (size == 0));
        rank += extend_step(find, needed, inside - value, rank);
    }
}

static bool settle(search *find, double *row)
{
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        expr_tape_run(find->tape, row, find->results);
        int unmet = 0, crossed = 0;
        LIST_EACH (const requirement, needed, find->requirements) {
            unmet += !is_met(find, needed);
            crossed += !is_met(find, needed) && needed->relation != EXPR_EQUAL;
        }
        if (unmet == 0 || crossed > MOST_CROSSED)
            return unmet == 0;
        plan_step(find);
        for (int i = 0; i < find->space->width; i++) {
            const double change = find->step[i] * scale_of(find->space, i), moved = row[i] + change;
            /* An equation such as z = 0 or mode = 1 must come to hold exactly. */
            row[i] = fabs(moved - round(moved)) < negligible * fabs(change) ? round(moved) + 0.0 : moved;
            if (!isfinite(row[i]))
                return false;
        }
    }
    return false;
}

static search search_create(const point_space *space, const expr *condition, uint64_t *random)
{
    search find = {.space = space, .memory = arena_create(), .random = random};
    require(&find, condition);
    int rows = MOST_CROSSED + 1;
    LIST_EACH (const requirement, needed, find.requirements)
        rows += needed->relation == EXPR_EQUAL;
    find.tape = expr_tape_create(find.memory, space->system->pool, find.roots.items, find.roots.count,
                                 space->symbols, space->width);
    find.results = ARENA_NEW(find.memory, double, find.roots.count);
    find.basis = ARENA_NEW(find.memory, double, (size_t)rows *(size_t)space->width);
    find.step = ARENA_NEW(find.memory, double, space->width);
    return find;
}

int points_find(point_space *space, const expr *condition, int wanted, double *rows)
{
    uint64_t random = 1;
    int found = 0;
    for (int rounds = ROUNDS; rounds > 0 && found < wanted; rounds--) {
        search find = search_create(space, condition, &random);
        if ((long)find.requirements.count * space->width > LARGE_SEARCH)
            rounds = 0;
        else
            space->radius = 0;
        for (int failures = 0; failures < COUNT_OF(radii) && found < wanted;) {
            double *row = rows + (size_t)found * (size_t)space->width;
            scatter(&find, radii[space->radius], row);
            for (int i = 0; i < COUNT_OF(space->projections); i++)
                project(&find, space->projections[i], row);
            const bool has_settled = settle(&find, row);
            found += has_settled;
            failures += !has_settled;
            space->radius = (space->radius + !has_settled) % COUNT_OF(radii);
        }
        arena_destroy(find.memory);
    }
    return found;
}
