/* JSON has no infinities, and Jansson refuses them, so they are written as null. */
#include "cli/report.h"

#include <math.h>

json_t *report_number(double value)
{
    return isfinite(value) ? json_real(value + 0.0) : json_null(); /* the sum turns -0 into 0 */
}

json_t *report_numbers(const double *values, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, report_number(values[i]));
    return list;
}

void report_print(const json_t *report)
{
    json_dumpf(report, stdout, JSON_INDENT(2));
    putchar('\n');
}
