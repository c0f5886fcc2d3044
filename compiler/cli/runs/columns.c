/* Lists of columns, in the order of the rows that host/run.h fills. */
#include "cli/runs/columns.h"

#include "host/csv.h"
#include "model/quantity.h"

#include <stdlib.h>
#include <string.h>

void columns_add(arena *memory, column_list *list, const char *name, column_role role, span where)
{
    LIST_PUSH(memory, *list, (column){.name = name, .role = role, .where = where});
}

static void add_values(arena *memory, column_list *list, const hybrid_system *system, const char *prefix)
{
    LIST_EACH (const variable, each, system->state) {
        const char *name = arena_printf(memory, "%s%s", prefix, each->name);
        LIST_PUSH(memory, *list, (column){name, COLUMN_STATE, each->where, each, each->symbol});
    }
    LIST_EACH (const quantity, each, system->quantities) {
        const char *name = arena_printf(memory, "%s%s", prefix, each->term.name);
        const column_role role = each->kind == QUANTITY_OUTPUT ? COLUMN_OUTPUT : COLUMN_CONSERVED;
        LIST_PUSH(memory, *list, (column){name, role, each->term.where, NULL, each->term.formula.value});
    }
}

void columns_add_row(arena *memory, column_list *list, const hybrid_system *system)
{
    LIST_PUSH(memory, *list, (column){"t", COLUMN_TIME, .value = system->time});
    add_values(memory, list, system, "");
    LIST_EACH (const surface, each, system->surfaces)
        if (each->is_wall)
            columns_add(memory, list, arena_printf(memory, "lambda_%s", each->name), COLUMN_OTHER,
                        each->where);
    LIST_EACH (const friction, each, system->frictions)
        for (int i = 0; i < each->dimension; i++)
            columns_add(memory, list, each->force[i]->symbol->name, COLUMN_OTHER, each->where);
}

column_list columns_of_events(arena *memory, column_list row, const hybrid_system *system)
{
    static const char *const leading[] = {"t", "kind", "surface"};
    column_list list = {0};
    LIST_EACH (const column, each, row)
        if (each->role == COLUMN_VARIED)
            LIST_PUSH(memory, list, *each);
    for (int i = 0; i < COUNT_OF(leading); i++)
        columns_add(memory, &list, leading[i], COLUMN_OTHER, (span){0});
    add_values(memory, &list, system, "");
    add_values(memory, &list, system, "before_");
    return list;
}

/* Of two with one name, the one that the user chose the name of comes first. */
static int by_name(const void *a, const void *b)
{
    const column *first = a, *second = b;
    const int order = strcmp(first->name, second->name);
    const bool first_is_own = first->role != COLUMN_OTHER && first->role != COLUMN_VARIED;
    const bool second_is_own = second->role != COLUMN_OTHER && second->role != COLUMN_VARIED;
    return order != 0 ? order : second_is_own - first_is_own;
}

bool columns_are_distinct(invocation *call, column_list list, const char *table, const char *parts)
{
    column *sorted = arena_copy(call->memory, list.items, (size_t)list.count, sizeof *sorted);
    qsort(sorted, (size_t)list.count, sizeof *sorted, by_name);
    for (int i = 0; i + 1 < list.count; i++) {
        if (strcmp(sorted[i].name, sorted[i + 1].name) == 0) {
            diagnose(&call->report, SEVERITY_ERROR, sorted[i].where,
                     "%s would have two %s named '%s'; choose another name here", table, parts,
                     sorted[i].name);
            return false;
        }
    }
    return true;
}

void columns_write_header(column_list list, output *file)
{
    buffer header = {0};
    LIST_EACH (const column, each, list)
        csv_text(&header, each->name);
    csv_end_row(&header);
    csv_flush(&header, file, 1);
    free(header.bytes);
}
