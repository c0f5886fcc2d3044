/* Puts the generated files together from their parts. */
#include "emit/emit.h"

#include "emit/embedded.h"
#include "emit/parts/parts.h"
#include "emit/spell.h"

#include <string.h>

emitted_files emit_model(const hybrid_system *system, const emit_options *options)
{
    emitted_files files = {0};
    c_unit unit = unit_create(system, options);
    write_table(&unit, plan_create(system));
    text heading = {0};
    text_append(&heading, "#include \"ham.h\"\n");
    LIST_PUSH(system->memory, files,
              unit_finish(&unit, arena_printf(system->memory, "%s.c", options->prefix), &heading));
    text_clear(&heading);
    return files;
}

emitted_files emit_runtime(arena *memory, bool single)
{
    emitted_files files = {0};
    for (const embedded_file *original = embedded_runtime; original->name; original++) {
        emitted_file file = {.name = original->name};
        if (single && strcmp(original->name, "ham_real.h") == 0)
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
