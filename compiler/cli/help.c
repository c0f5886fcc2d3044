/* The text of --help, from the tables of commands and options. */
#include "cli/commands.h"

#include <string.h>

enum { HELP_COLUMN = 26, LINE_WIDTH = 100 };

/* Prints a label and, from HELP_COLUMN on, a text that is wrapped at spaces. */
static void print_entry(FILE *stream, const char *label, const char *value, const char *help)
{
    int column = fprintf(stream, "  %s%s%s ", label, value ? " " : "", value ? value : "");
    for (const char *word = help; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        if (column + length >= LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        column +=
            fprintf(stream, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
    }
    fputc('\n', stream);
}

static void print_common_options(FILE *stream)
{
    fputs("\nOptions of every command:\n", stream);
    for (const option *each = common_options; each->name; each++)
        print_entry(stream, each->name, each->value, each->help);
    fputs("\nNumbers may be expressions in the model's constants and parameters, such as 2*pi/Omega.\n",
          stream);
}

void help_overview(FILE *stream)
{
    fputs("hamc proves, compiles and runs models of mechanical systems with impacts.\n\n"
          "Usage: hamc COMMAND MODEL [OPTION]...\n\nCommands:\n",
          stream);
    for (const command *const *each = commands; *each; each++)
        print_entry(stream, (*each)->name, NULL, (*each)->summary);
    fputs("\nAbout hamc:\n", stream);
    for (const option *each = own_commands; each->name; each++)
        print_entry(stream, each->name, each->value, each->help);
    print_common_options(stream);
}

void help_command(arena *memory, const command *chosen)
{
    printf("Usage: hamc %s MODEL [OPTION]...\n\nhamc %s: %s\n", chosen->name, chosen->name, chosen->summary);
    const option_list own = command_options(memory, chosen, false);
    if (own.count > 0)
        puts("\nOptions:");
    for (int i = 0; i < own.count; i++)
        print_entry(stdout, own.items[i]->name, own.items[i]->value, own.items[i]->help);
    print_common_options(stdout);
    if (chosen->example)
        printf("\nExample:\n  %s\n", chosen->example);
}
