/* `hamc find`: its options, and its report as text. */
#include "prove/find.h"

#include "cli/check.h"
#include "cli/report.h"
#include "model/load.h"
#include "prove/check.h"
#include "prove/obligations/prover.h"
#include "prove/report/entries.h"

static const option search_options[] = {
    {"--degree", "D", "the highest total degree of the polynomials"},
    {"--momenta", "K", "or the highest degree in the momenta; hamc picks the functions of the coordinates"},
    {"--with", "EXPR", "one more variable of degree 1, such as 1/r or cos(x) (repeatable)"},
    {"--solve", "PARAM", "list the values of a parameter that give more integrals (repeatable)"},
    {"--proof-seconds", "S", "the processor time after which the search gives up (60)"},
    {NULL, NULL, NULL},
};

static bool read_variables(invocation *call, find_options *options)
{
    for (int i = 0; i < option_count(call, "--with"); i++) {
        const char *written = option_nth(call, "--with", i);
        const formula value =
            model_expression(call->system, "--with", written, HAS_VARIABLE | HAS_PARAMETER, &call->report);
        if (!value.value)
            return false;
        LIST_PUSH(call->memory, options->with, (term){.name = written, .formula = value});
    }
    for (int i = 0; i < option_count(call, "--solve"); i++) {
        const char *name = option_nth(call, "--solve", i);
        const expr *symbol = model_symbol(call->system, "--solve", name, &call->report);
        if (!symbol)
            return false;
        if (!(symbol->content & HAS_PARAMETER))
            return cli_error(call, "--solve takes a parameter, and '%s' is a state variable", name);
        LIST_PUSH(call->memory, options->solved, symbol);
    }
    return true;
}

static bool read_options(invocation *call, find_options *options)
{
    long degree = 0;
    options->is_in_momenta = option_count(call, "--momenta") > 0;
    const char *name = options->is_in_momenta ? "--momenta" : "--degree";
    if (option_count(call, name) == 0)
        return cli_error(call,
                         "find needs --degree, the highest total degree of the polynomials, or --momenta");
    if (options->is_in_momenta && option_count(call, "--degree") + option_count(call, "--with") > 0)
        return cli_error(call, "--momenta picks its own functions, so it takes neither --degree nor --with");
    if (!option_integer(call, name, 0, &degree) || !check_option_seconds(call, &options->seconds) ||
        !read_variables(call, options))
        return false;
    options->degree = degree < FIND_MOST_MONOMIALS ? (int)degree : FIND_MOST_MONOMIALS;
    if (find_monomial_count(call->system, options) > FIND_MOST_MONOMIALS + 0.5)
        return cli_error(call, "%s %ld in %d variables exceeds the limit of %d monomials", name, degree,
                         call->system->state.count + options->with.count, FIND_MOST_MONOMIALS);
    return true;
}

static void print_basis(const json_t *basis)
{
    const json_t *details = json_object_get(basis, "details");
    for (size_t i = 0; i < json_array_size(details); i++) {
        const json_t *each = json_array_get(details, i);
        printf("  degree %d  %s", (int)json_integer_value(json_object_get(each, "degree")),
               entry_text(each, "name"));
        if (!json_is_true(json_object_get(each, "is_product")))
            printf(" = %s", entry_text(each, "formula"));
        putchar('\n');
    }
}

static void print_solutions(const json_t *solutions)
{
    if (solutions && json_array_size(solutions) == 0)
        puts("\nNo special value was found to give more.");
    for (size_t i = 0; i < json_array_size(solutions); i++) {
        const json_t *each = json_array_get(solutions, i);
        printf("\nThere are more if %s:\n", entry_text(each, "condition"));
        print_basis(each);
    }
}

static void print_text(const json_t *report)
{
    const int degree = (int)json_integer_value(json_object_get(report, "degree"));
    const char *counted = json_object_get(report, "in_momenta") ? " in the momenta" : "";
    const char *scope = json_object_get(report, "is_generic") ? ", for general values of the parameters" : "";
    if (json_array_size(json_object_get(report, "integrals")) > 0)
        printf("Integrals of %s up to degree %d%s, each proved:\n", entry_text(report, "model"), degree,
               counted);
    else if (!entry_text(report, "failure"))
        printf("No integral of %s was found up to degree %d%s%s.\n", entry_text(report, "model"), degree,
               counted, scope);
    print_basis(report);
    check_print_impacts(json_object_get(report, "impacts"));
    const json_t *preserved = json_object_get(report, "preserved");
    if (json_array_size(preserved) > 0)
        puts("\nPreserved by every impact");
    else if (preserved)
        printf("\nNo combination was found that every impact preserves%s.\n", scope);
    for (size_t i = 0; i < json_array_size(preserved); i++)
        printf("  %s\n", json_string_value(json_array_get(preserved, i)));
    print_solutions(json_object_get(report, "solutions"));
}

static void warn_of_jumps(invocation *call, const json_t *basis)
{
    const json_t *details = json_object_get(basis, "details"),
                 *solutions = json_object_get(basis, "solutions");
    for (size_t i = 0; i < json_array_size(details); i++)
        if (entry_text(json_array_get(details, i), "warning"))
            cli_warning(call, "%s", entry_text(json_array_get(details, i), "warning"));
    for (size_t i = 0; i < json_array_size(solutions); i++)
        warn_of_jumps(call, json_array_get(solutions, i));
}

static exit_status run_find(invocation *call)
{
    find_options options = {0};
    if (!cli_load_model(call) || !read_options(call, &options) ||
        !check_domain(call->system, options.seconds, &call->report))
        return STATUS_BAD_INPUT;
    json_t *report = find_integrals(call->system, &options);
    (option_count(call, "--json") ? report_print : print_text)(report);
    const char *failure = entry_text(report, "failure");
    if (entry_text(report, "impacts_failure"))
        cli_warning(call, "the impacts are not reported: %s", entry_text(report, "impacts_failure"));
    if (entry_text(report, "warning"))
        cli_warning(call, "%s", entry_text(report, "warning"));
    warn_of_jumps(call, report);
    if (failure)
        cli_error(call, "the search is incomplete: %s", failure);
    const exit_status status = failure ? STATUS_STOPPED : STATUS_DONE;
    json_decref(report);
    return status;
}

const command find_command = {
    .name = "find",
    .summary = "find the integrals that are polynomials in the state, or in the momenta",
    .options = {search_options},
    .run = run_find,
    .example = "hamc find kepler.ham --degree 3 --with 1/r",
};
