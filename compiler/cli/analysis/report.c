/* JSON has no infinities, and Jansson refuses them, so they are written as null. */
#include "cli/analysis/report.h"

#include "cli/outcome.h"
#include "host/digits.h"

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

void report_print(json_t *report)
{
    json_dumpf(report, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(report);
}

exit_status report_failure(invocation *call, const motion *run)
{
    const digit_string time = digits_of(ham_sim_time(&run->sim));
    if (run->status == HAM_PAUSED) {
        cli_error(call, "the run was given up at t = %s, after %d steps", time.text, MOTION_MAX_STEPS);
    } else {
        const ending end = ending_of_failure(&run->sim, run->status);
        cli_report_ending(call, SEVERITY_ERROR, run->model, &end, NULL);
    }
    return STATUS_STOPPED;
}
