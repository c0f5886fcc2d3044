/* The program: it picks the command, runs it, and makes sure that what it printed has arrived. */
#include "cli/commands.h"

#include "model/load.h"

#include <errno.h>
#include <fcntl.h>
#include <flint/flint.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* The locale stays "C", which is what keeps decimal points out of its hands. */
static void prepare_process(void)
{
    /* If a standard stream is closed, the next file to be opened must not take its place. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then an error like a full disk */
    signal(SIGCHLD, SIG_DFL); /* if the parent ignores it, the compiler's status would be lost */
    gsl_set_error_handler_off();
}

static exit_status reject_command(invocation *call, const char *word)
{
    LIST(const char *) names = {0};
    for (const command *const *each = commands; *each; each++)
        LIST_PUSH(call->memory, names, (*each)->name);
    if (word[0] == '-')
        cli_error(call, "expected a command before '%s'; `hamc --help` lists them", word);
    else if (strstr(word, ".ham"))
        cli_error(call, "expected a command before the model, as in `hamc check %s`", word);
    else
        cli_reject_name(call, NULL, "command", word, names.items, names.count);
    return STATUS_BAD_INPUT;
}

static exit_status run_command_line(invocation *call, const char *name, char **words)
{
    const command *chosen = command_named(name);
    if (!chosen)
        return reject_command(call, name);
    if (!arguments_parse(call, chosen, words))
        return STATUS_BAD_INPUT;
    if (!option_text(call, "--help"))
        return chosen->run(call);
    help_command(call->memory, chosen);
    return STATUS_DONE;
}

static exit_status dispatch(invocation *call, char **words)
{
    const char *first = words[0];
    if (!first) {
        help_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        if (words[1])
            return run_command_line(call, words[1], (char *[]){"--help", NULL});
        help_overview(stdout);
    } else if (strcmp(first, "--version") == 0) {
        puts("hamc " HAMC_VERSION);
    } else if (strcmp(first, "manual") == 0) {
        manual_print(call->memory);
    } else if (strcmp(first, "completion") == 0) {
        return completion_print(call, words[1] ? words[1] : "") ? STATUS_DONE : STATUS_BAD_INPUT;
    } else {
        return run_command_line(call, first, words + 1);
    }
    return STATUS_DONE;
}

int main(int count, char **words)
{
    prepare_process();
    invocation call = {.memory = arena_create(), .report = {.stream = stderr}};
    exit_status status = dispatch(&call, words + (count > 0));
    errno = EIO; /* for an earlier failure whose reason is lost */
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_error(&call, "cannot write standard output: %s", strerror(errno));
        status = STATUS_ENVIRONMENT;
    }
    for (int i = 0; i < call.libraries.count; i++)
        library_close(call.libraries.items[i]);
    if (call.system)
        system_destroy(call.system);
    arena_destroy(call.memory);
    flint_cleanup_master();
    return (int)status;
}
