/* The values of options. A number is an expression of the language, lowered in the model's own terms and
 * evaluated with the parameters as --set leaves them. */
#include "cli/cli.h"

#include "expr/tape.h"
#include "model/load.h"
#include "model/places.h"

#include <math.h>
#include <string.h>

/* Up to here every integer is a double. */
static const double LARGEST_COUNT = 0x1p53;

int option_count(const invocation *call, const char *name)
{
    int count = 0;
    LIST_EACH (const argument, given, call->arguments)
        count += strcmp(given->option->name, name) == 0;
    return count;
}

const char *option_nth(const invocation *call, const char *name, int n)
{
    LIST_EACH (const argument, given, call->arguments)
        if (strcmp(given->option->name, name) == 0 && n-- == 0)
            return given->value;
    return NULL;
}

const char *option_text(const invocation *call, const char *name)
{
    return option_nth(call, name, option_count(call, name) - 1);
}

const expr *option_expression(invocation *call, const char *name, const char *value)
{
    const formula lowered = model_expression(call->system, name, value, HAS_PARAMETER, &call->report);
    if (!lowered.value)
        return NULL;
    expr_pool *pool = call->system->pool;
    return expr_if(pool, lowered.defined, lowered.value, expr_undefined(pool));
}

bool option_evaluate(invocation *call, const char *name, const char *value, double *result)
{
    const expr *lowered = option_expression(call, name, value);
    if (!lowered)
        return false;
    const hybrid_system *system = call->system;
    double *par = ARENA_NEW(call->memory, double, system->parameters.count);
    start_parameters(call->start, NULL, par);
    *result =
        expr_evaluate(system->pool, lowered, system_parameter_symbols(system), par, system->parameters.count);
    return isfinite(*result) || cli_error(call, "%s %s is not a finite number", name, value);
}

bool option_real(invocation *call, const char *name, double *value)
{
    const char *given = option_text(call, name);
    return !given || option_evaluate(call, name, given, value);
}

bool option_integer(invocation *call, const char *name, long least, long *value)
{
    const char *given = option_text(call, name);
    double real = 0;
    if (!given || !option_evaluate(call, name, given, &real))
        return !given;
    if (real != floor(real) || real < (double)least)
        return cli_error(call, "%s must be a whole number, at least %ld; %s is not", name, least, given);
    if (real > LARGEST_COUNT)
        return cli_error(call, "%s %s is too large", name, given);
    *value = (long)real;
    return true;
}

bool option_surface(invocation *call, const char *name, int *value)
{
    const char *given = option_text(call, name);
    if (!given)
        return true;
    const char *plain = model_plain_name(call->memory, given);
    *value = system_find_surface(call->system, plain);
    if (*value >= 0)
        return true;
    const int count = call->system->surfaces.count;
    const char **names = ARENA_NEW(call->memory, const char *, count);
    for (int i = 0; i < count; i++)
        names[i] = call->system->surfaces.items[i].name;
    return cli_reject_name(call, name, "surface", plain, names, count);
}

bool option_split(invocation *call, const char *name, const char *form, const char *value, const char **left,
                  const char **right)
{
    const char *equals = strchr(value, '=');
    if (!equals || equals == value || equals[1] == '\0') {
        cli_error(call, "%s takes %s, not '%s'", name, form, value);
        return false;
    }
    *left = arena_string(call->memory, value, (size_t)(equals - value));
    *right = equals + 1;
    return true;
}
