/* Text fields of JSON objects. */
#include "prove/report/entries.h"

#include <string.h>

/* A file's name may be any bytes, and JSON holds only UTF-8. */
static json_t *json_from_bytes(const char *bytes)
{
    json_t *string = json_string(bytes);
    if (string)
        return string;
    arena *scratch = arena_create();
    char *plain = arena_string(scratch, bytes, strlen(bytes));
    for (char *each = plain; *each; each++)
        if (*each & 0x80)
            *each = '?';
    string = json_string(plain);
    arena_destroy(scratch);
    return string;
}

void entry_set(json_t *entry, const char *key, const char *value)
{
    if (value)
        json_object_set_new(entry, key, json_from_bytes(value));
}

const char *entry_text(const json_t *entry, const char *key)
{
    return json_string_value(json_object_get(entry, key));
}

bool entry_is(const json_t *entry, const char *key, const char *value)
{
    const char *found = entry_text(entry, key);
    return found && strcmp(found, value) == 0;
}
