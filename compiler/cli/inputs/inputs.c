/* A run's inputs are found from its number, so that neither a grid nor a table is ever held in memory. */
#include "cli/inputs/inputs.h"

#include "host/schedule.h"
#include "model/load.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static const double MOST_RUNS = 1e12;
static const char FORM[] = "NAME=A:B:COUNT";

enum { RANGE_FIRST, RANGE_LAST, RANGE_COUNT, RANGE_PARTS };

static bool read_range(invocation *call, const char *given, const char *range, double parts[RANGE_PARTS])
{
    for (int i = 0; i < RANGE_PARTS; i++) {
        const size_t length = strcspn(range, ":");
        if (length == 0 || (range[length] == '\0') != (i == RANGE_COUNT))
            return cli_error(call, "--vary takes %s, not '%s'", FORM, given);
        if (!option_evaluate(call, "--vary", arena_string(call->memory, range, length), &parts[i]))
            return false;
        range += length + 1;
    }
    const double count = parts[RANGE_COUNT];
    if (count < 1 || count != floor(count))
        return cli_error(call, "--vary %s: the last number is a count, a whole number from 1 (%s)", given,
                         FORM);
    if (count == 1 && parts[RANGE_FIRST] != parts[RANGE_LAST])
        cli_warning(call, "--vary %s gives only the first end: the last number is a count, not a step",
                    given);
    return true;
}

static bool read_grid_axis(invocation *call, const char *given, sweep_inputs *inputs)
{
    const char *name = NULL, *range = NULL;
    double parts[RANGE_PARTS] = {0};
    if (!option_split(call, "--vary", FORM, given, &name, &range))
        return false;
    const expr *symbol = model_symbol(call->system, "--vary", name, &call->report);
    if (!symbol || !read_range(call, given, range, parts))
        return false;
    if ((double)inputs->runs * parts[RANGE_COUNT] > MOST_RUNS)
        return cli_error(call, "the grid of --vary has more than %g runs, which is the limit", MOST_RUNS);
    const long count = (long)parts[RANGE_COUNT];
    LIST_PUSH(call->memory, inputs->varied,
              (varied_value){symbol, parts[RANGE_FIRST], parts[RANGE_LAST], count});
    inputs->runs *= count;
    return true;
}

static exit_status read_grid(invocation *call, sweep_inputs *inputs)
{
    inputs->runs = 1;
    for (int i = 0; i < option_count(call, "--vary"); i++)
        if (!read_grid_axis(call, option_nth(call, "--vary", i), inputs))
            return STATUS_BAD_INPUT;
    return STATUS_DONE;
}

static bool are_distinct(invocation *call, const sweep_inputs *inputs)
{
    LIST_EACH (const varied_value, each, inputs->varied) {
        const char *name = each->symbol->symbol->name;
        for (const varied_value *earlier = inputs->varied.items; earlier < each; earlier++)
            if (earlier->symbol == each->symbol)
                return cli_error(call, "%s is varied twice", name);
        LIST_EACH (const setting, fixed, call->settings)
            if (fixed->symbol == each->symbol)
                return cli_error(call, "%s is both varied and fixed by --set", name);
    }
    return true;
}

exit_status inputs_read(invocation *call, sweep_inputs *inputs)
{
    const char *path = option_text(call, "--inputs");
    if (option_count(call, "--inputs") + (option_text(call, "--vary") != NULL) != 1) {
        cli_error(call, "sweep needs either --vary %s or one --inputs FILE.csv", FORM);
        return STATUS_BAD_INPUT;
    }
    const exit_status status = path ? inputs_read_table(call, path, inputs) : read_grid(call, inputs);
    return status != STATUS_DONE || are_distinct(call, inputs) ? status : STATUS_BAD_INPUT;
}

void inputs_close(sweep_inputs *inputs)
{
    if (inputs->table)
        fclose(inputs->table);
    inputs->table = NULL;
}

bool inputs_get(const sweep_inputs *inputs, long run, double *values)
{
    if (inputs->table) {
        const size_t bytes = (size_t)inputs->varied.count * sizeof *values;
        return pread(fileno(inputs->table), values, bytes, (off_t)(bytes * (size_t)run)) == (ssize_t)bytes;
    }
    for (int i = inputs->varied.count - 1; i >= 0; i--) {
        const varied_value *axis = &inputs->varied.items[i];
        values[i] = evenly_spaced(axis->first, axis->last, run % axis->count, axis->count);
        run /= axis->count;
    }
    return true;
}
