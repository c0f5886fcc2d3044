/* What every command shares: its description, its arguments and the loaded model. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cache/library.h"
#include "host/status.h"
#include "model/start.h"

/* A table of these ends with a NULL name. -D, --set, --json and --help belong to every command. */
typedef struct {
    const char *name;  /* "--to" */
    const char *value; /* "T", or NULL for a flag */
    const char *help;
} option;

/* An option as it was given. A flag's value is "". */
typedef struct argument {
    const option *option;
    const char *value;
} argument;

typedef struct invocation {
    arena *memory;
    diagnostics report;
    const char *model_path; /* NULL if none was given */
    hybrid_system *system;  /* once loaded */
    LIST(argument) arguments;
    LIST(setting) settings;   /* of --set, once the model is loaded */
    const start_plan *start;  /* with those settings */
    const char *command_name; /* for messages */
    LIST(library) libraries;  /* the compiled models that are loaded */
} invocation;

typedef struct {
    const char *name;
    const char *summary;
    const option *options[4]; /* tables, so that commands can share one */
    exit_status (*run)(invocation *call);
    const char *example; /* a whole command line, for the help and the manual page; optional */
} command;

extern const command check_command, gen_command, run_command, show_command, find_command, actions_command,
    lyapunov_command, orbit_command, sweep_command, page_command;

/* Messages about no place in the model. cli_error returns false. */
PRINTF_LIKE(2) bool cli_error(invocation *call, const char *format, ...);
PRINTF_LIKE(2) void cli_warning(invocation *call, const char *format, ...);
/* Says that `name`, given at `place` (an option, or NULL), is no such `kind`, and what may be meant. */
bool cli_reject_name(invocation *call, const char *place, const char *kind, const char *name,
                     const char *const *known, int count);

/* Loads the model, with -D and --set. Every function here that returns false has reported why. */
bool cli_load_model(invocation *call);

int option_count(const invocation *call, const char *name);
const char *option_nth(const invocation *call, const char *name, int n);
const char *option_text(const invocation *call, const char *name); /* the last given, or NULL */
/* These leave *value alone if the option is absent. Values are expressions in constants and parameters. */
bool option_real(invocation *call, const char *name, double *value);
bool option_integer(invocation *call, const char *name, long least, long *value);
bool option_surface(invocation *call, const char *name, int *value);
/* The expression of a text in an option's value, in constants and parameters; NULL after an error. */
const expr *option_expression(invocation *call, const char *name, const char *value);
/* Its value, which is finite, with the parameters as --set leaves them. */
bool option_evaluate(invocation *call, const char *name, const char *value, double *result);
/* Splits NAME=VALUE. `form` is how the option should look, for the message. */
bool option_split(invocation *call, const char *name, const char *form, const char *value, const char **left,
                  const char **right);

/* The parameters and the state at time t, checked, in the invocation's arena. */
bool cli_start(invocation *call, double t, double **par, double **x);

/* Compiles a system, or finds it in the cache, and loads it. `variant` tells apart the systems that are
 * derived from one model text: "" for the model itself. Any failure has been reported. */
exit_status cli_compile(invocation *call, const hybrid_system *system, const char *variant,
                        emit_options options, const ham_model **model);
/* emit_model, with a message if it gives no files, or slow ones. */
bool cli_emit(invocation *call, const hybrid_system *system, const emit_options *options,
              emitted_files *files);

/* Writes the files into the directory, which is made if need be: all of them whole, or none. */
exit_status cli_write_files(invocation *call, const char *directory, const emitted_files *files);

#endif
