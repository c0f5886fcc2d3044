/* hamc lyapunov: the spectrum of Lyapunov exponents, each with an estimate of its error. */
#include "host/analysis/lyapunov.h"

#include "cli/analysis/failure.h"
#include "cli/outcome.h"
#include "cli/report.h"
#include "host/digits.h"
#include "host/system/progress.h"

typedef struct {
    double from, begin, end;
} times;

static bool read_times(invocation *call, times *span_of)
{
    *span_of = (times){0};
    if (!option_text(call, "--to"))
        return cli_error(call, "lyapunov needs --to T, the time at which to stop");
    if (!option_real(call, "--from", &span_of->from) || !option_real(call, "--to", &span_of->end))
        return false;
    span_of->begin = span_of->from;
    if (!option_real(call, "--skip", &span_of->begin))
        return false;
    span_of->begin = fmax(span_of->begin, span_of->from);
    if (!isfinite(span_of->end - span_of->from))
        return cli_error(call, "the span from --from to --to is too large for a double");
    return span_of->end > span_of->begin ||
           cli_error(call,
                     "--to must lie after the start and after --skip, which leave no time to measure in");
}

static void print_json(const lyapunov_exponent *spectrum, int count, double begin, double reached)
{
    json_t *values = json_array(), *errors = json_array();
    for (int k = 0; k < count; k++) {
        json_array_append_new(values, report_number(spectrum[k].value));
        json_array_append_new(errors, report_number(spectrum[k].error));
    }
    json_t *report = json_pack("{s:o, s:o, s:f, s:f}", "exponents", values, "errors", errors, "from", begin,
                               "to", reached);
    report_print(report);
    json_decref(report);
}

static void print_text(const lyapunov_exponent *spectrum, int count, double begin, double reached)
{
    printf("Lyapunov exponents from t = %s to %s\n\n", digits_of(begin).text, digits_of(reached).text);
    printf("       %14s  error\n", "exponent");
    double sum = 0;
    for (int k = 0; k < count; k++) {
        printf("  %3d  %14.7g  ", k + 1, spectrum[k].value);
        if (isinf(spectrum[k].value))
            puts("an event collapses this direction");
        else if (isnan(spectrum[k].error))
            puts("unknown");
        else
            printf("%.1e\n", spectrum[k].error);
        sum += spectrum[k].value;
    }
    printf("  sum  %14.7g\n", sum);
}

static void measure(invocation *call, motion *run, times span_of)
{
    lyapunov *frame = lyapunov_create(run, span_of.begin, span_of.end);
    lyapunov_exponent *spectrum = ARENA_NEW(call->memory, lyapunov_exponent, run->model->nstate);
    progress line = progress_begin(false);
    while (lyapunov_advance(frame)) {
        if (!progress_is_due(&line))
            continue;
        const double now = ham_sim_time(&run->sim);
        text position = {0};
        text_printf(&position, "t = %.6g", now);
        if (lyapunov_spectrum(frame, spectrum) > span_of.begin)
            text_printf(&position, ", largest exponent %.4g", spectrum[0].value);
        progress_show(&line, (now - span_of.from) / (span_of.end - span_of.from), text_string(&position));
        text_clear(&position);
    }
    progress_clear(&line);
    const double reached = lyapunov_spectrum(frame, spectrum);
    const int count = reached > span_of.begin ? run->model->nstate : 0;
    if (option_text(call, "--json"))
        print_json(spectrum, count, span_of.begin, reached);
    else if (count > 0)
        print_text(spectrum, count, span_of.begin, reached);
    lyapunov_destroy(frame);
}

static exit_status run_lyapunov(invocation *call)
{
    times span_of;
    double *par, *x;
    if (!cli_load_model(call) || !read_times(call, &span_of) || !cli_start(call, span_of.from, &par, &x))
        return STATUS_BAD_INPUT;
    const ham_model *model = NULL;
    const exit_status compiled =
        cli_compile(call, call->system, "", (emit_options){.variations = true}, &model);
    if (compiled != STATUS_DONE)
        return compiled;

    motion run = motion_create(model, par);
    if (motion_start(&run, span_of.from, x))
        measure(call, &run, span_of);
    cli_report_encounters(call, encounters_of(&run.sim));
    exit_status status = STATUS_DONE;
    if (run.status == HAM_E_STOPPED)
        cli_warning(call, "a map stopped the motion at t = %s", digits_of(ham_sim_time(&run.sim)).text);
    else if (run.status < HAM_OK)
        status = report_failure(call, &run);
    motion_destroy(&run);
    return status;
}

static const option lyapunov_options[] = {
    {"--from", "T0", "start at this time (0)"},
    {"--to", "T", "stop at this time"},
    {"--skip", "T", "leave out the transient before this time"},
    {NULL, NULL, NULL},
};

const command lyapunov_command = {
    .name = "lyapunov",
    .summary = "measure the Lyapunov spectrum, impacts included",
    .options = {lyapunov_options},
    .run = run_lyapunov,
    .example = "hamc lyapunov lorenz.ham --to 5000 --skip 50",
};
