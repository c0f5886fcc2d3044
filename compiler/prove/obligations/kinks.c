/* A switch is an expression s that is 0 wherever some operation is not smooth: the argument of abs, or of a
 * root. The switches cut the domain into smooth pieces, of two kinds.
 *
 *   - Where s is not 0, the chain rule gives the derivative.
 *   - Inside a region where s is 0 throughout, the operation is constant and all derivatives of s vanish. The
 *     chain rule multiplies them by some number, or by a pole such as 1/sqrt(s). A proof takes a pole for an
 *     arbitrary number (prover.c), so the chain rule gives the derivative there too.
 *
 * Lemma. Let the parameters and discrete variables be fixed. If some derivative of s along the constraints is
 * not 0 at a zero of s, then that zero lies in no such region. So these zeros are thin, and may be left out.
 * A proof must cover all other zeros. A witness avoids them all, since a derivative may not exist there,
 * unless it is shown to lie inside such a region. A derivative by a parameter, by the argument of a `let`, or
 * across constraints, also leaves out the zeros that its own variable crosses. */
#include "prove/obligations/kinks.h"

#include "expr/calculus.h"
#include "prove/obligations/shape.h"

enum { HIGHEST_ORDER = 4 };

/* A variable is free if no constraint reads it. For a switch without velocities, those on the velocities do
 * not count, since they leave the configuration free. */
static bool is_free(const prover *work, const expr *symbol, const expr *s)
{
    const expr_list velocities = prover_velocities(work);
    LIST_EACH (const term, each, work->system->invariants)
        if (expr_contains(each->formula.value, symbol) &&
            (shape_reads_any(s, velocities) || !shape_reads_any(each->formula.value, velocities)))
            return false;
    return true;
}

/* Holds at the zeros of s that are not shown to be thin. The flow is tangent to the constraints, and so is
 * the direction of a free variable. A bracket holds the time fixed, so where there is one, no kink that reads
 * the time is thin. */
static const expr *flat_zeros(prover *work, const expr *domain, const expr *s)
{
    expr_pool *pool = work->pool;
    const expr *zeros = expr_and(pool, domain, is_zero(pool, s)), *flat = expr_truth(pool, true),
               *first = NULL;
    const expr_list symbols = expr_symbols(work->memory, &s, 1, HAS_MOTION);
    if (system_has_bracket(work->system) && s->content & HAS_TIME)
        return flat;
    for (int order = 1; order <= HIGHEST_ORDER; order++) {
        LIST_EACH (const expr *, symbol, symbols) {
            const bool is_tied = !is_free(work, *symbol, s);
            const expr *slope = is_tied ? system_rate(work->system, s) : s;
            for (int k = 0; k < order && !is_tied; k++)
                slope = expr_diff(pool, slope, *symbol);
            if (!(slope->content & HAS_SOLUTION))
                flat = expr_and(pool, flat, is_zero(pool, slope));
        }
        first = first ? first : flat;
        if (prover_is_empty(work, expr_and(pool, zeros, flat)))
            return expr_truth(pool, false);
    }
    return first;
}

/* Open parts of the space on which s is 0 throughout. */
static const expr *flat_regions(prover *work, const expr *domain, const expr *space, const expr *s)
{
    expr_pool *pool = work->pool;
    const expr_list cells = search_cells(work, s);
    space = expr_and(pool, space, shape_without(pool, domain, HAS_MOTION));
    const expr *regions = expr_truth(pool, false);
    LIST_EACH (const expr *, cell, cells) {
        const expr *open = expr_and(pool, shape_smoothness(pool, cell, 1, HAS_MOTION),
                                    shape_strict(pool, *cell, HAS_MOTION));
        if (prover_shows_zero(work, expr_and(pool, space, open), s))
            regions = expr_or(pool, regions, open);
    }
    return regions;
}

typedef struct {
    prover *work;
    const expr *domain; /* NULL to ignore the marks */
    const expr *space;  /* in which flat regions are looked for; NULL for the outer condition */
} mark_reading;

static const expr *read_mark(void *context, const expr *node)
{
    const mark_reading *task = context;
    prover *work = task->work;
    const expr *call = node->kind == EXPR_NOT_EQUAL ? node->operands[0] : node;
    const bool is_by_motion = system_is_mark(work->system, call, MARK_KINK);
    if (call != node && system_is_mark(work->system, call, MARK_READING))
        return expr_truth(work->pool, true);
    if (call == node || (!is_by_motion && !system_is_mark(work->system, call, MARK_KINK_BY_SYMBOL)))
        return node;
    const expr *s = call->operands[0], *off = is_nonzero(work->pool, s);
    if (!task->domain || prover_shows_nonzero(work, task->domain, s))
        return expr_truth(work->pool, true);
    if (task->space && !is_by_motion)
        return off;
    const expr *flat = flat_zeros(work, task->domain, s);
    if (task->space && flat->kind != EXPR_FALSE)
        flat = flat_regions(work, task->domain, task->space, s);
    return expr_or(work->pool, off,
                   is_by_motion ? flat : expr_and(work->pool, flat, is_zero(work->pool, call->operands[1])));
}

static const expr *read_marks(mark_reading task, const expr *condition)
{
    return expr_rewrite_once(task.work->pool, condition, HAS_FUNCTION, read_mark, &task);
}

const expr *kinks_ignored(prover *work, const expr *condition)
{
    return read_marks((mark_reading){work, NULL, NULL}, condition);
}

static const expr *switch_of_mark(void *system, const expr *node)
{
    const bool is_kink =
        system_is_mark(system, node, MARK_KINK) || system_is_mark(system, node, MARK_KINK_BY_SYMBOL);
    return is_kink ? node->operands[0] : node;
}

const expr *kinks_avoided(prover *work, const expr *condition)
{
    return kinks_ignored(
        work, expr_rewrite_once(work->pool, condition, HAS_FUNCTION, switch_of_mark, (void *)work->system));
}

expr_list kinks_readings(const prover *work, const expr *condition)
{
    expr_list nodes = expr_nodes(work->memory, &condition, 1), marks = {0};
    LIST_EACH (const expr *, node, nodes)
        if (system_is_mark(work->system, *node, MARK_READING))
            LIST_PUSH(work->memory, marks, *node);
    return marks;
}

static const expr *with_marks(const prover *work, const expr *condition, const expr *const *formulas,
                              int count)
{
    for (int i = 0; i < count; i++)
        condition = expr_and(work->pool, condition, system_off_kinks(work->system, formulas[i], NULL));
    return condition;
}

estimate kinks_of(prover *work, const expr *condition, const expr *const *formulas, int count)
{
    const expr_list generators = kinks_generators(work);
    const expr *marked = with_marks(work, condition, formulas, count), *domain = kinks_ignored(work, marked);
    const expr *outer = read_marks((mark_reading){work, domain, NULL}, marked);
    marked = with_marks(work, marked, generators.items, generators.count);
    const hybrid_system *free =
        work->system->without_friction ? work->system->without_friction : work->system;
    LIST_EACH (const variable, each, free->state)
        if (shape_jump(work->pool, each->flow, HAS_MOTION))
            marked = with_marks(work, marked, &each->flow, 1);
    return (estimate){read_marks((mark_reading){work, domain, expr_truth(work->pool, true)}, marked),
                      outer != domain && prover_is_empty(work, outer) ? domain : outer};
}

bool kinks_hold_domain(prover *work, const expr *condition, const expr *const *formulas, int count)
{
    const expr *marked = with_marks(work, condition, formulas, count), *domain = kinks_ignored(work, marked);
    return domain != marked &&
           prover_is_empty(work, read_marks((mark_reading){work, domain, work->constrained}, marked));
}

expr_list kinks_generators(const prover *work)
{
    expr_list formulas = {0};
    if (work->system->generator.formula.value)
        LIST_PUSH(work->memory, formulas, work->system->generator.formula.value);
    LIST_EACH (const constraint, each, work->system->constraints)
        LIST_PUSH(work->memory, formulas, each->written.value);
    return formulas;
}
