/* Puts the generated files together from their parts. */
#include "emit/emit.h"

#include "emit/check/probes.h"
#include "emit/crowd/crowd.h"
#include "emit/embedded.h"
#include "emit/parts/parts.h"
#include "syntax/limits.h"

#include <string.h>

static emitted_file emit_source(const plan *model, const emit_options *options, table_sizes *sizes)
{
    c_unit unit = unit_create(model->system, options);
    if (!options->for_run)
        write_equations(&unit);
    *sizes = write_table(&unit, model);
    if (!options->for_run)
        write_runs(&unit);
    if (options->exported)
        write_export(&unit);

    text heading = {0};
    write_heading(&heading, model->system);
    text_printf(&heading, "#include \"%s.h\"\n",
                options->exported  ? "ham_export"
                : options->for_run ? "ham"
                                   : options->prefix);
    const emitted_file file =
        unit_finish(&unit, arena_printf(unit.memory, "%s.c", options->prefix), &heading);
    text_clear(&heading);
    return file;
}

emitted_files emit_model(const hybrid_system *system, const emit_options *options, crowd_obstacle *obstacle)
{
    emitted_files files = {0};
    emitted_file as_crowd;
    *obstacle = (crowd_obstacle){0};
    if (!options->crowds && system->surfaces.count > system->state.count)
        obstacle->why = "only `run` and `sweep` make one, by the default method and with no sensitivities";
    if (options->crowds && emit_crowd(&as_crowd, system, options, obstacle)) {
        LIST_PUSH(system->memory, files, as_crowd);
        return files;
    }
    if (system->surfaces.count > LIMIT_FOLLOWED)
        return files;
    const plan *model = plan_create(system);
    table_sizes sizes;
    LIST_PUSH(system->memory, files, emit_source(model, options, &sizes));
    if (options->for_run)
        return files;
    LIST_PUSH(system->memory, files, emit_header(model, options, sizes));
    LIST_PUSH(system->memory, files, emit_check(model, options, sizes.plain.order));
    if (options->python)
        LIST_PUSH(system->memory, files, emit_python(model, options));
    return files;
}

emitted_files emit_runtime(arena *memory, bool single)
{
    emitted_files files = {0};
    for (const embedded_file *original = embedded_runtime; original->name; original++) {
        emitted_file file = {.name = original->name};
        if (single && strcmp(original->name, "ham.h") == 0)
            text_append(&file.contents, "/* This copy of the runtime computes in float. */\n"
                                        "#ifndef HAM_FLOAT\n#define HAM_FLOAT\n#endif\n\n");
        text_append(&file.contents, (const char *)original->bytes);
        LIST_PUSH(memory, files, file);
    }
    return files;
}

void emitted_files_clear(emitted_files *files)
{
    LIST_EACH (emitted_file, file, *files)
        text_clear(&file->contents);
    files->count = 0;
}
