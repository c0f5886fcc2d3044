/* A jump in H or L is an impulsive force, and one in dL/dv a jump in velocity; the equations of motion would
 * miss both without a word. For each switch, this bisects between samples on its two sides, and looks whether
 * the difference between the two branches dies away at the switch, as it does for x*sign(x). */
#include "model/mechanics/parts.h"
#include "model/mechanics/samples.h"

#include "expr/calculus.h"
#include "expr/magnitude.h"
#include "expr/print.h"
#include "expr/record.h"

#include <math.h>

/* The jump is compared after these two numbers of halvings. Even a cube root shrinks a thousandfold between.
 */
enum { COARSE_HALVINGS = 12, FINE_HALVINGS = 44 };

enum { LEVEL, JUMP, JUMP_SIZE, PROBES };

typedef enum { NOT_CROSSED, WITHOUT_JUMP, WITH_JUMP } crossing;

typedef struct {
    const samples *set;
    const expr_tape *tape;
    double *trial;
} line_search;

static void probe_at(const line_search *search, const double *from, const double *to, double s,
                     double *probes)
{
    for (int i = 0; i < search->set->size; i++) {
        const bool is_parameter = i > 0 && i < search->set->first_state;
        search->trial[i] = is_parameter ? from[i] : from[i] + s * (to[i] - from[i]);
    }
    expr_tape_run(search->tape, search->trial, probes);
}

/* On the line through two points, between `from` and the point at `far`. */
static crossing cross_on_line(const line_search *search, const double *from, const double *to, double far)
{
    double start[PROBES], probes[PROBES], near = 0, coarse = 0;
    probe_at(search, from, to, near, start);
    probe_at(search, from, to, far, probes);
    if (!(start[LEVEL] * probes[LEVEL] < 0))
        return NOT_CROSSED;
    for (int i = 0; i < FINE_HALVINGS; i++) {
        probe_at(search, from, to, (near + far) / 2, probes);
        *(start[LEVEL] * probes[LEVEL] > 0 ? &near : &far) = (near + far) / 2;
        if (i == COARSE_HALVINGS || i == COARSE_HALVINGS + 1)
            coarse = fmax(coarse, fabs(probes[JUMP]));
    }
    const double jump = fabs(probes[JUMP]);
    return jump > coarse / 16 && jump > 1e-12 * probes[JUMP_SIZE] ? WITH_JUMP : WITHOUT_JUMP;
}

/* A node that jumps where `level` changes its sign, and the values that it jumps between. */
typedef struct {
    const expr *node, *level, *above, *below;
} switch_node;

/* Its level is NULL if the node is none. */
static switch_node as_switch(expr_pool *pool, const expr *node)
{
    const expr *const *u = node->operands, *one = expr_integer(pool, 1);
    if (node->kind == EXPR_LESS || node->kind == EXPR_LESS_EQUAL)
        return (switch_node){node, expr_sub(pool, u[0], u[1]), expr_truth(pool, true),
                             expr_truth(pool, false)};
    if (node->kind == EXPR_CALL && node->call == CALL_SIGN)
        return (switch_node){node, u[0], one, expr_neg(pool, one)};
    if (node->kind != EXPR_CALL || (node->call != CALL_MOD && node->call != CALL_FLOOR))
        return (switch_node){0};
    const bool is_mod = node->call == CALL_MOD;
    const expr *level =
        expr_call1(pool, CALL_SIN, expr_mul(pool, expr_pi(pool), is_mod ? expr_div(pool, u[0], u[1]) : u[0]));
    return is_mod ? (switch_node){node, level, u[1], expr_integer(pool, 0)}
                  : (switch_node){node, level, u[0], expr_sub(pool, u[0], one)};
}

/* The terms of f that hold the switch, with it at one value less with it at the other. */
static const expr *jump_of(const samples *set, const expr *f, const switch_node *at)
{
    expr_pool *pool = set->system->pool;
    expr_list terms = {0};
    for (int i = 0; f->kind == EXPR_SUM && i < f->count; i++)
        if (expr_contains(f->operands[i], at->node))
            LIST_PUSH(set->scratch, terms, f->operands[i]);
    if (terms.count)
        f = expr_sum(pool, terms.items, terms.count);
    const expr *above = expr_substitute(pool, f, &at->node, &at->above, 1);
    return expr_sub(pool, above, expr_substitute(pool, f, &at->node, &at->below, 1));
}

static bool jumps_at(const samples *set, const expr *f, const switch_node *at)
{
    static const double stretches[] = {1, -1, 1e3, -1e3, 1e9, -1e9};
    const expr *roots[PROBES] = {at->level, jump_of(set, f, at)};
    roots[JUMP_SIZE] = expr_magnitude(set->system->pool, roots[JUMP]);
    const line_search search = {set, samples_tape(set, roots, PROBES),
                                ARENA_NEW(set->scratch, double, set->size)};
    for (int i = 0; i < COUNT_OF(stretches); i++) {
        bool crossed = false;
        for (int k = 0; k + 1 < SAMPLE_COUNT; k++) {
            const crossing found = cross_on_line(&search, set->points[k], set->points[k + 1], stretches[i]);
            if (found == WITH_JUMP)
                return true;
            crossed |= found == WITHOUT_JUMP;
        }
        if (crossed)
            break;
    }
    return false;
}

/* The switch at which f jumps, or NULL. */
static const expr *find_jump(const samples *set, const expr *f)
{
    if (!(f->content & (HAS_KINK | HAS_BRANCH | HAS_SPECIAL | HAS_FUNCTION)))
        return NULL;
    f = expr_inline_functions(set->system->pool, f);
    const expr_list nodes = expr_nodes(set->scratch, &f, 1);
    LIST_EACH (const expr *, each, nodes) {
        const switch_node at = as_switch(set->system->pool, *each);
        if (at.level && (at.node->content & HAS_MOTION) && jumps_at(set, f, &at))
            return at.node;
    }
    return NULL;
}

/* A call of a record in f that jumps at a knot, or NULL. The slope of a spline jumps at its ends alone. */
static const expr *find_jumping_record(arena *memory, const expr *f, bool only_at_ends)
{
    const expr_list nodes = expr_nodes(memory, &f, 1);
    LIST_EACH (const expr *, each, nodes) {
        const expr *node = *each;
        const expr_record *record = node->content & HAS_MOTION ? record_called_by(node) : NULL;
        const bool is_held_value =
            record_reader_of(node) == RECORD_JUMPING_PIECE && (node->content & HAS_MOTION);
        if (is_held_value && !only_at_ends)
            return node;
        if (record && (only_at_ends ? record->interpolation == RECORD_CUBIC && node->orders[0] == 1
                                    : node->orders[0] == record_degree(record)))
            return node;
    }
    return NULL;
}

static bool check_records(const hybrid_system *system, const expr *f, const char *what, diagnostics *report)
{
    const expr *jump = find_jumping_record(system->memory, f, false);
    if (jump)
        diagnose(
            report, SEVERITY_ERROR, system->generator.where,
            "the %s is discontinuous at the rows of the record %s; read it with a smoother interpolation, or "
            "write its effect with 'force'",
            what, jump->function->record->function.name);
    return !jump;
}

static bool check_all_records(const hybrid_system *system, diagnostics *report)
{
    const bool is_lagrangian = system->form == FORM_LAGRANGIAN;
    const expr *generator = system->generator.formula.value;
    if (!check_records(system, generator, is_lagrangian ? "Lagrangian" : "Hamiltonian", report))
        return false;
    for (int i = 0; is_lagrangian && i < system->mechanics->count; i++)
        if (!check_records(system, system->mechanics->momenta[i], "Lagrangian's momentum", report))
            return false;
    const expr *slope = find_jumping_record(system->memory, generator, true);
    if (slope)
        diagnose(
            report, SEVERITY_WARNING, system->generator.where,
            "this reads the slope of the record %s, which jumps to 0 at its first and last rows; a run that "
            "passes one of them misses the impulse there",
            slope->function->name);
    return true;
}

bool check_continuity(const hybrid_system *system, diagnostics *report)
{
    const expr *generator = system->generator.formula.value;
    if (!(generator->content & (HAS_KINK | HAS_BRANCH | HAS_SPECIAL | HAS_FUNCTION)))
        return true;
    if (system->records.count > 0 && !check_all_records(system, report))
        return false;
    samples set = samples_create(system, SAMPLE_OFFSET);
    const bool is_lagrangian = system->form == FORM_LAGRANGIAN;
    const char *what = is_lagrangian ? "Lagrangian" : "Hamiltonian";
    const expr *jump = find_jump(&set, generator);
    for (int i = 0; is_lagrangian && !jump && i < system->mechanics->count; i++) {
        what = "Lagrangian's momentum";
        jump = find_jump(&set, system->mechanics->momenta[i]);
    }
    if (jump)
        diagnose(report, SEVERITY_ERROR, system->generator.where,
                 "the %s is discontinuous where %s switches; write a step in the energy as a surface with a "
                 "map, and a switching force with 'force'",
                 what, expr_to_string(set.scratch, jump));
    samples_clear(&set);
    return !jump;
}
