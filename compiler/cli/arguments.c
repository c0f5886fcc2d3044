/* From the words of a command line to arguments. An option's value is the next word, even if that starts with
 * a minus sign, or is attached: --to=5, -DN=3, -oFILE. Abbreviations are not accepted, so that a new option
 * never breaks a script. */
#include "cli/commands.h"
#include "syntax/nearest.h"

#include <string.h>

static const option *find_option(option_list known, const char *name)
{
    for (int i = 0; i < known.count; i++)
        if (strcmp(known.items[i]->name, name) == 0)
            return known.items[i];
    return NULL;
}

/* The commands that do take the option, as "run, sweep". */
static const char *commands_with(arena *memory, const char *name)
{
    text names = {0};
    for (const command *const *each = commands; *each; each++)
        if (find_option(command_options(memory, *each, false), name))
            text_printf(&names, "%s%s", names.length ? ", " : "", (*each)->name);
    return text_finish(&names, memory);
}

static const char *likely_option(arena *memory, option_list known, const char *word)
{
    const char *doubled = arena_printf(memory, "-%.*s", (int)strcspn(word, "="), word);
    if (find_option(known, doubled))
        return doubled;
    const char **names = ARENA_NEW(memory, const char *, known.count);
    for (int i = 0; i < known.count; i++)
        names[i] = known.items[i]->name;
    return word[1] == '-' ? nearest_name(doubled + 1, names, known.count) : NULL;
}

static bool reject_option(invocation *call, option_list known, const char *name, const char *word)
{
    const char *owners = commands_with(call->memory, name);
    const char *likely = likely_option(call->memory, known, word);
    if (owners[0])
        return cli_error(call, "'%s' is not an option of %s; it belongs to %s", name, call->command_name,
                         owners);
    const int length = (int)strcspn(word, "=");
    if (likely)
        return cli_error(call, "unknown option '%.*s'; did you mean '%s'?", length, word, likely);
    return cli_error(call, "unknown option '%.*s'; `hamc %s --help` lists the options", length, word,
                     call->command_name);
}

/* Reads the option at *cursor, and leaves the cursor on its last word. */
static bool take_option(invocation *call, option_list known, char ***cursor)
{
    const char *word = strcmp(**cursor, "-h") == 0 ? "--help" : **cursor;
    const size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *name = arena_string(call->memory, word, length);
    const option *found = find_option(known, name);
    if (!found)
        return reject_option(call, known, name, word);

    const char *value = word + length + (word[length] == '=');
    const bool is_attached = word[length] != '\0';
    if (!found->value && is_attached)
        return cli_error(call, "%s takes no value", name);
    if (found->value && !is_attached) {
        const char *next = (*cursor)[1];
        value = next && !find_option(known, next) ? *++*cursor : "";
    }
    if (found->value && value[0] == '\0')
        return cli_error(call, "%s needs a value: %s %s", name, name, found->value);
    LIST_PUSH(call->memory, call->arguments, (argument){found, value});
    return true;
}

static bool take_model(invocation *call, const char *word)
{
    if (!call->model_path) {
        call->model_path = word;
        return true;
    }
    const char *hint = strchr(word, '=') ? "each NAME=EXPR needs an option of its own, such as --set"
                                         : "a value with spaces needs quotes";
    return cli_error(call, "unexpected '%s' after the model '%s' (%s takes one model; %s)", word,
                     call->model_path, call->command_name, hint);
}

bool arguments_parse(invocation *call, const command *chosen, char **words)
{
    const option_list known = command_options(call->memory, chosen, true);
    call->command_name = chosen->name;
    bool options_ended = false;
    for (char **cursor = words; *cursor; cursor++) {
        const bool is_option = !options_ended && (*cursor)[0] == '-' && (*cursor)[1] != '\0';
        if (is_option && strcmp(*cursor, "--") == 0)
            options_ended = true;
        else if (!(is_option ? take_option(call, known, &cursor) : take_model(call, *cursor)))
            return false;
    }
    return true;
}
