/* The model that a command works on: its text with -D, its start with --set, and its code. */
#include "cli/cli.h"

#include "model/load.h"
#include "syntax/limits.h"

#include <string.h>

/* From here on, code for each surface takes the C compiler some seconds. */
enum { SLOW_SURFACES = 256 };

static bool add_setting(invocation *call, const char *given)
{
    const char *name = NULL, *value = NULL;
    if (!option_split(call, "--set", "NAME=EXPR", given, &name, &value))
        return false;
    setting *added;
    const int count = model_settings(call->system, name, value, &added, &call->report);
    const source *typed = count ? source_from_option(call->memory, "--set", given, &call->report) : NULL;
    for (int i = 0; typed && i < count; i++) {
        added[i].where = (span){typed, 0, typed->length};
        LIST_PUSH(call->memory, call->settings, added[i]);
    }
    return typed;
}

static word_list definitions_of(invocation *call)
{
    word_list definitions = {0};
    for (int i = 0; i < option_count(call, "-D"); i++)
        LIST_PUSH(call->memory, definitions, option_nth(call, "-D", i));
    return definitions;
}

bool cli_load_model(invocation *call)
{
    if (!call->model_path)
        return cli_error(call, "no model was given: hamc %s MODEL.ham", call->command_name);
    const word_list definitions = definitions_of(call);
    call->system = model_load(call->model_path, definitions.items, definitions.count, &call->report);
    if (!call->system)
        return false;

    bool are_valid = true;
    LIST_EACH (const argument, given, call->arguments)
        if (strcmp(given->option->name, "--set") == 0)
            are_valid &= add_setting(call, given->value);
    if (are_valid)
        call->start =
            start_plan_create(call->system, call->settings.items, call->settings.count, &call->report);
    return call->start != NULL;
}

bool cli_start(invocation *call, double t, double **par, double **x)
{
    *par = ARENA_NEW(call->memory, double, call->system->parameters.count);
    *x = ARENA_NEW(call->memory, double, call->system->state.count);
    return start_evaluate(call->start, t, NULL, *par, *x, &call->report);
}

bool cli_emit(invocation *call, const hybrid_system *system, const emit_options *options,
              emitted_files *files)
{
    crowd_obstacle obstacle;
    *files = emit_model(system, options, &obstacle);
    const char *why = obstacle.why ? obstacle.why : "it has no more walls than state variables";
    if (files->count == 0)
        diagnose(&call->report, SEVERITY_ERROR, obstacle.where,
                 "there are more surfaces and walls than the limit of %d; a crowd may have more, but this "
                 "model is none: %s",
                 LIMIT_FOLLOWED, why);
    else if (obstacle.why && system->surfaces.count >= SLOW_SURFACES)
        diagnose(&call->report, SEVERITY_NOTE, obstacle.where,
                 "%d surfaces and walls are slow to compile, unless they are a crowd; this model is none: %s",
                 system->surfaces.count, why);
    return files->count > 0;
}

exit_status cli_compile(invocation *call, const hybrid_system *system, const char *variant,
                        emit_options options, const ham_model **model)
{
    toolchain tools;
    if (!toolchain_find(call->memory, &call->report, &tools))
        return STATUS_ENVIRONMENT;
    const library_recipe recipe = {call->system, definitions_of(call), system, variant,
                                   library_options(options)};
    text key = library_key(&tools, &recipe);
    library found = library_find(call->memory, &key);
    emitted_files files;
    const bool is_admitted = found.model || cli_emit(call, system, &recipe.options, &files);
    if (!found.model && is_admitted) {
        library_close(found);
        found = library_build(&tools, &key, &files);
        emitted_files_clear(&files);
    }
    text_clear(&key);
    LIST_PUSH(call->memory, call->libraries, found);
    *model = found.model;
    return found.model ? STATUS_DONE : is_admitted ? STATUS_ENVIRONMENT : STATUS_BAD_INPUT;
}
