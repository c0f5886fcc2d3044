/* hamc gen: proves the claims, then writes the model as C. */
#include "base/paths.h"
#include "cli/check.h"
#include "cli/cli.h"
#include "cli/export/fmu.h"
#include "cli/files.h"
#include "cli/float_range.h"
#include "cli/old_runtime.h"
#include "emit/spell.h"
#include "expr/record.h"

#include <dirent.h>
#include <string.h>

enum { LONGEST_NAME = 200 }; /* leaves room in a file's name */

static const option gen_options[] = {
    {"-o", "DIR", "write the files here (default: the current directory)"},
    {"--name", "NAME", "the prefix of the files and functions (default: the model's name)"},
    {"--standalone", NULL, "add the runtime's sources, so that `cc *.c -lm` is the whole build"},
    {"--runtime-only", NULL, "write just the runtime's sources; it takes no model"},
    {"--real", "TYPE", "compute in double (default) or float"},
    {"--sensitivity", NULL, "add derivatives of a run by its start and its parameters"},
    {"--python", NULL, "add NAME.py, a wrapper for NumPy; implies --standalone"},
    {"--fmu", "VERSION", "write NAME.fmu instead, for co-simulation by FMI 2 or 3"},
    {"--list", NULL, "print the names of the files, and neither check nor write anything"},
    {"--sources", NULL, "likewise, those of the files that are read: the model and its records"},
    {NULL, NULL, NULL},
};

static const char *output_directory(const invocation *call)
{
    const char *directory = option_text(call, "-o");
    return directory ? directory : ".";
}

static bool holds_float_model(invocation *call, const char *directory)
{
    DIR *listing = opendir(directory);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));) {
        const char *extension = strrchr(entry->d_name, '.');
        text header = {0};
        found = extension && strcmp(extension, ".h") == 0 &&
                path_read(&header, arena_printf(call->memory, "%s/%s", directory, entry->d_name)) &&
                emit_is_float_header(text_string(&header));
        text_clear(&header);
    }
    if (listing)
        closedir(listing);
    return found;
}

/* A runtime that is written by itself should suit the models that it joins. */
static bool read_real(invocation *call, bool has_model, bool *single)
{
    static const char *const types[] = {"double", "float"};
    const char *type = option_text(call, "--real");
    *single =
        type ? strcmp(type, "float") == 0 : !has_model && holds_float_model(call, output_directory(call));
    return !type || *single || strcmp(type, "double") == 0 ||
           cli_reject_name(call, "--real", "type", type, types, COUNT_OF(types));
}

static void warn_of_shadowed_header(invocation *call, const char *prefix)
{
    static const char *const headers[] = {"assert", "complex", "errno",  "features", "float",
                                          "limits", "math",    "signal", "stddef",   "stdint",
                                          "stdio",  "stdlib",  "string", "time"};
    for (int i = 0; i < COUNT_OF(headers); i++)
        if (strcmp(prefix, headers[i]) == 0)
            cli_warning(call,
                        "%s.h will hide C's own header wherever its folder is given to -I; choose another "
                        "name with --name",
                        prefix);
}

/* Python's keywords, and the modules that NAME.py imports. */
static void warn_of_module_name(invocation *call, const char *prefix)
{
    static const char taken[] =
        " False None True and as assert async await break class continue def del elif else except finally for"
        " from global if import in is lambda nonlocal not or pass raise return try while with yield"
        " ctypes enum hashlib numpy os pathlib platform random shlex signal subprocess tempfile typing ";
    if (strstr(taken, arena_printf(call->memory, " %s ", prefix)))
        cli_warning(call, "`import %s` will not work in Python; choose another name with --name", prefix);
}

static bool read_prefix(invocation *call, const char **prefix)
{
    const char *name = option_text(call, "--name");
    if (name && !*name)
        return cli_error(call, "--name is empty");
    *prefix = spell_prefix(call->memory, name ? name : call->system->name);
    warn_of_shadowed_header(call, *prefix);
    if (option_count(call, "--python") > 0)
        warn_of_module_name(call, *prefix);
    return strlen(*prefix) <= LONGEST_NAME ||
           cli_error(call, "the name is longer than %d characters; give a shorter one with --name",
                     LONGEST_NAME);
}

static exit_status list_files(const emit_options *options, emitted_files runtime)
{
    if (options->prefix)
        printf("%1$s.h\n%1$s.c\n%1$s_check.c\n", options->prefix);
    if (options->prefix && options->python)
        printf("%s.py\n", options->prefix);
    LIST_EACH (const emitted_file, file, runtime)
        puts(file->name);
    return STATUS_DONE;
}

static exit_status list_sources(const hybrid_system *system)
{
    puts(system->source->path);
    LIST_EACH (const expr_record *, each, system->records)
        if ((*each)->path)
            puts((*each)->path);
    return STATUS_DONE;
}

static exit_status add_model(invocation *call, const emit_options *options, emitted_files *files)
{
    const exit_status verdict = cli_require_claims(call);
    if (verdict != STATUS_DONE)
        return verdict;
    if (options->single && !float_range_check(call))
        return STATUS_BAD_INPUT;
    emitted_files model;
    if (!cli_emit(call, call->system, options, &model))
        return STATUS_BAD_INPUT;
    LIST_EACH (const emitted_file, file, model)
        LIST_PUSH(call->memory, *files, *file);
    const char *limit = expr_pool_limit(call->system->pool);
    if (!limit)
        return STATUS_DONE;
    cli_error(call, "the model's derivatives exceed a limit: %s", limit);
    return STATUS_BAD_INPUT;
}

/* `files` holds the runtime, if that is wanted. */
static exit_status write_files(invocation *call, const emit_options *options, emitted_files *files)
{
    const bool has_runtime = files->count > 0;
    exit_status status = options->prefix ? add_model(call, options, files) : STATUS_DONE;
    if (status == STATUS_DONE)
        status = cli_write_files(call, output_directory(call), files);
    if (status == STATUS_DONE && has_runtime)
        status = old_runtime_remove(call, output_directory(call));
    else if (status == STATUS_DONE)
        old_runtime_warn(call, output_directory(call));
    return status;
}

static bool read_fmu_version(invocation *call, bool single, int *version)
{
    static const char *const others[] = {"--runtime-only", "--sensitivity", "--python"};
    const char *given = option_text(call, "--fmu");
    *version = given ? given[0] - '0' : 0;
    if (!given)
        return true;
    if ((*version != 2 && *version != 3) || (given[1] && strcmp(given + 1, ".0") != 0))
        return cli_error(call, "--fmu takes the version of the FMI standard, 2 or 3");
    for (int i = 0; i < COUNT_OF(others); i++)
        if (option_count(call, others[i]) > 0)
            return cli_error(call, "--fmu cannot be combined with %s", others[i]);
    return !single || cli_error(call, "an FMU computes in double; leave out --real");
}

static exit_status generate(invocation *call)
{
    emit_options options = {.variations = option_count(call, "--sensitivity") > 0,
                            .python = option_count(call, "--python") > 0};
    const bool has_model = option_count(call, "--runtime-only") == 0;
    int fmu_version = 0;
    if (!read_real(call, has_model, &options.single) ||
        !read_fmu_version(call, options.single, &fmu_version) ||
        (has_model && !(cli_load_model(call) && read_prefix(call, &options.prefix))))
        return STATUS_BAD_INPUT;
    if (option_count(call, "--sources") > 0)
        return has_model ? list_sources(call->system) : STATUS_DONE;
    if (fmu_version && option_count(call, "--list") > 0) {
        printf("%s.fmu\n", options.prefix);
        return STATUS_DONE;
    }
    if (fmu_version)
        return cli_write_fmu(call, fmu_version, options.prefix, output_directory(call));
    if (has_model && option_count(call, "--set") > 0)
        cli_warning(call, "--set does not change the generated C; set parameters from C, or fix one with -D");

    const bool has_runtime = !has_model || options.python || option_count(call, "--standalone") > 0;
    emitted_files files = has_runtime ? emit_runtime(call->memory, options.single) : (emitted_files){0};
    const exit_status status =
        option_count(call, "--list") ? list_files(&options, files) : write_files(call, &options, &files);
    emitted_files_clear(&files);
    return status;
}

const command gen_command = {
    .name = "gen",
    .summary = "check the claims, then write the model as C",
    .options = {gen_options, proof_options},
    .run = generate,
    .example = "hamc gen pendulum.ham -o generated --standalone",
};
