#include "cli/float_range.h"

#include "expr/print.h"
#include "expr/record.h"
#include "expr/walk.h"
#include "model/start.h"
#include "model/values.h"

#include <float.h>
#include <math.h>

enum { LONGEST_QUOTE = 60 };

/* The last terms of a series are a rounding error's share of its first, and must not underflow. */
static const double LEAST_POWER = FLT_MIN / FLT_EPSILON;

static bool record_fits(invocation *call, const expr_record *record)
{
    const double *knots = record->columns[RECORD_KNOT];
    const char *name = record->path ? record->path : record->function.name;
    for (int i = 0; i < record->rows + 2; i++) {
        for (int column = 0; column < RECORD_COLUMNS; column++)
            if (record->columns[column] && fabs(record->columns[column][i]) > FLT_MAX)
                return cli_error(call, "the record %s is outside the range of float; change its units", name);
        if (i > 0 && (float)knots[i] == (float)knots[i - 1])
            return cli_error(
                call,
                "in float, the rows of %s at %.15g and %.15g fall together; start its first column "
                "nearer to 0, or use double",
                name, knots[i - 1], knots[i]);
    }
    return true;
}

static expr_list all_nodes(const hybrid_system *system)
{
    expr_list roots = {0};
    LIST_EACH (const variable, each, system->state)
        LIST_PUSH(system->memory, roots, each->flow);
    LIST_EACH (const parameter, each, system->parameters)
        LIST_PUSH(system->memory, roots, each->default_value.value);
    LIST_EACH (const assignment, each, system->start)
        LIST_PUSH(system->memory, roots, each->formula.value);
    LIST_EACH (const surface, each, system->surfaces)
        LIST_PUSH(system->memory, roots, each->level.value);
    return expr_nodes(system->memory, roots.items, roots.count);
}

static bool warn_of_numbers(invocation *call, expr_list nodes)
{
    LIST_EACH (const expr *, node, nodes) {
        const double size = (*node)->kind == EXPR_NUMBER ? fabs(expr_number_to_double(*node)) : 0;
        if (size > FLT_MAX || (size > 0 && size < FLT_MIN)) {
            cli_warning(
                call, "the model holds the number %g, which is outside the range of float; change its units",
                size);
            return true;
        }
    }
    return false;
}

/* With the default parameters. */
static const double *values_at_start(const hybrid_system *system, expr_list formulas)
{
    const int count = system->state.count;
    double *par = ARENA_NEW(system->memory, double, system->parameters.count + 1);
    double *origin = ARENA_NEW(system->memory, double, 2 * count + formulas.count), *start = origin + count;
    for (int i = 0; i < system->parameters.count; i++)
        par[i] = value_at(system, system->parameters.items[i].default_value.value, par, NULL);
    const state_functions starts =
                              functions_create(system, (expr_list){start_expressions(system), count, 0}, par),
                          wanted = functions_create(system, formulas, par);
    functions_evaluate(&starts, 0, origin, start);
    functions_evaluate(&wanted, 0, start, start + count);
    return start + count;
}

/* Then a tiny value says nothing of the units, as for cos(x)^2 at pi/2. */
static bool may_pass_zero(const expr *power, double size)
{
    const expr *exponent = power->operands[1];
    return size < 1 && (power->content & HAS_MOTION) && exponent->kind == EXPR_NUMBER &&
           expr_number_to_double(exponent) > 0;
}

/* It is the powers that take ordinary units out of range, as the cube of a distance between planets does. */
static void warn_of_powers(invocation *call, expr_list nodes)
{
    expr_list powers = {0};
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_POWER && !((*node)->content & HAS_AUXILIARY))
            LIST_PUSH(call->memory, powers, *node);
    const double *values = values_at_start(call->system, powers);
    for (int i = 0; i < powers.count; i++) {
        const double size = fabs(values[i]);
        if (size > 0 && isfinite(size) && !may_pass_zero(powers.items[i], size) &&
            fmin(size, 1 / size) < LEAST_POWER) {
            text quote = {0};
            expr_print(&quote, powers.items[i], (expr_format){.limit = LONGEST_QUOTE});
            cli_warning(
                call,
                "at the start, %s is %.2g; in float that can make a run wrong, so change the model's units",
                text_finish(&quote, call->memory), values[i]);
            return;
        }
    }
}

bool float_range_check(invocation *call)
{
    LIST_EACH (const expr_record *, each, call->system->records)
        if (!record_fits(call, *each))
            return false;
    const expr_list nodes = all_nodes(call->system);
    if (!warn_of_numbers(call, nodes))
        warn_of_powers(call, nodes);
    return true;
}
