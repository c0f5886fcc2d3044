/* The table of commands, and all that is made from it: the reading of a command line, the help, the manual
 * page and the shells' completion. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/cli.h"

extern const command *const commands[]; /* ends with NULL */
extern const option common_options[];
extern const option own_commands[]; /* those that are about hamc itself, and take no model */

typedef LIST(const option *) option_list;

const command *command_named(const char *name); /* or NULL */
option_list command_options(arena *memory, const command *chosen, bool with_common);

/* Fills in the call's model path and arguments from the words after the command's name. */
bool arguments_parse(invocation *call, const command *chosen, char **words);

void help_overview(FILE *stream);
void help_command(arena *memory, const command *chosen);
void manual_print(arena *memory);
bool completion_print(invocation *call, const char *shell);

#endif
