/* The libFuzzer target: any bytes, as a model, must give either a whole system or an error, and never both. A
 * first line that starts with "#D" is also used as a -D, and as the values of options. */
#include "model/load.h"
#include "model/quantity.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void expect(bool holds)
{
    if (!holds)
        abort();
}

static void expect_formula(formula checked)
{
    expect(checked.value && checked.value->kind != EXPR_UNDEFINED);
    expect(checked.defined && expr_is_condition(checked.defined));
}

static void expect_whole(const hybrid_system *system)
{
    expect(system->state.count > 0);
    LIST_EACH (const variable, each, system->state)
        expect(each->flow && each->symbol->symbol->index == each - system->state.items);
    LIST_EACH (const parameter, each, system->parameters)
        expect_formula(each->default_value);
    LIST_EACH (const assignment, each, system->start)
        expect_formula(each->formula);
    LIST_EACH (const quantity, each, system->quantities)
        expect_formula(each->term.formula);
    LIST_EACH (const surface, each, system->surfaces) {
        expect_formula(each->level);
        expect_formula(each->guard);
    }
    LIST_EACH (const claim, each, system->claims) {
        expect_formula(each->when);
        LIST_EACH (const term, item, each->terms)
            expect_formula(item->formula);
    }
}

static void use_as_option(hybrid_system *system, const char *value, diagnostics *report)
{
    report->errors = 0;
    const expr *symbol = model_symbol(system, "--set", value, report);
    expect(!symbol == (report->errors > 0));
    report->errors = 0;
    const formula lowered = model_expression(system, "--with", value, HAS_STATE | HAS_PARAMETER, report);
    expect(!lowered.value == (report->errors > 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    char *option = NULL;
    if (length > 2 && !memcmp(bytes, "#D", 2)) {
        option = strndup((const char *)bytes + 2, length - 2);
        option[strcspn(option, "\n")] = '\0';
    }
    const bool is_definition = option && strchr(option, '=');

    diagnostics report = {.stream = fopen("/dev/null", "w")};
    hybrid_system *system = model_load_text("fuzz.ham", (const char *)bytes, length, (const char *[]){option},
                                            is_definition, &report);
    expect(!system == (report.errors > 0));
    if (system)
        expect_whole(system);
    if (system && option)
        use_as_option(system, option, &report);
    system_destroy(system);
    fclose(report.stream);
    free(option);
    return 0;
}
