/* Long programs as loops. Statements of one stage do not depend on one another, so those that differ only in
 * their indices and numbers can run in one loop. What differs is a multiple of the counter where it can be,
 * and is read from a table otherwise. A compiler's work then grows with the number of shapes in a model, and
 * hardly with the number of its particles. */
#include "base/intern.h"
#include "emit/code/program.h"
#include "emit/spell.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_LOOP = 4,
    SHORTEST_STRETCH = 16, /* of regular indices that gets a loop of its own, without tables... */
    MOST_STRETCHES = 8     /* ...if it is also this share of its shape's statements */
};

typedef struct {
    const statement *line;
    const char *pattern;
    int shape; /* numbers the patterns, in order of appearance */
    blank_list blanks;
} member;

typedef struct {
    arena *memory;
    const char *real;
    const member *members;
    int count;
    text tables;
} loop;

static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    if (a->line->stage != b->line->stage)
        return a->line->stage - b->line->stage;
    if (a->shape != b->shape)
        return a->shape - b->shape;
    return (a->line > b->line) - (a->line < b->line);
}

static member *sort_by_shape(const program *code)
{
    member *members = ARENA_NEW(code->memory, member, code->statements.count);
    interner shapes = {0};
    for (int i = 0; i < code->statements.count; i++) {
        text pattern = {0};
        members[i].line = &code->statements.items[i];
        statement_print(code, members[i].line, &pattern, &members[i].blanks);
        members[i].pattern = text_finish(&pattern, code->memory);
        members[i].shape = intern(code->memory, &shapes, members[i].pattern, strlen(members[i].pattern));
    }
    qsort(members, (size_t)code->statements.count, sizeof *members, compare_members);
    return members;
}

static const char *blank_text(arena *memory, const blank *part)
{
    return part->place ? arena_printf(memory, "%d", part->place->index) : part->literal;
}

static int index_step(const member *from, int which)
{
    return from[1].blanks.items[which].place->index - from[0].blanks.items[which].place->index;
}

/* For how many of the members does this blank stay the same literal, or go on in equal steps? */
static int regular_length(const member *members, int count, int which)
{
    const blank *first = &members[0].blanks.items[which];
    int length = 1;
    while (length < count &&
           (first->place ? index_step(members + length - 1, which) == index_step(members, which)
                         : strcmp(members[length].blanks.items[which].literal, first->literal) == 0))
        length++;
    return length;
}

static void print_progression(text *out, int start, int step)
{
    if (start != 0 || step <= 0)
        text_printf(out, "%d%s", start, step > 0 ? " + " : step < 0 ? " - " : "");
    if (abs(step) > 1)
        text_printf(out, "%d * ", abs(step));
    text_append(out, step ? "i" : "");
}

static void print_table(loop *run, int which, const char *name, int indent)
{
    text entries = {0};
    for (int turn = 0; turn < run->count; turn++)
        text_printf(&entries, "%s%s", turn ? ", " : "",
                    blank_text(run->memory, &run->members[turn].blanks.items[which]));
    const char *type = run->members[0].blanks.items[which].place ? "int" : run->real;
    spell_line(&run->tables, indent, "static const %s %s[] = {%s};", type, name, text_string(&entries));
    text_clear(&entries);
}

static void fill_blank(loop *run, int which, text *out, int indent)
{
    const blank *first = &run->members[0].blanks.items[which];
    if (regular_length(run->members, run->count, which) < run->count) {
        const char *name = arena_printf(run->memory, "%s_%d", first->place ? "index" : "number", which);
        print_table(run, which, name, indent);
        text_printf(out, "%s[i]", name);
    } else if (first->place && run->count > 1) {
        print_progression(out, first->place->index, index_step(run->members, which));
    } else {
        text_append(out, blank_text(run->memory, first));
    }
}

static void print_loop(loop run, text *out, int indent)
{
    text body = {0};
    int which = 0;
    for (const char *c = run.members[0].pattern; *c; c++) {
        if (*c == *BLANK)
            fill_blank(&run, which++, &body, indent + 1);
        else
            text_append_bytes(&body, c, 1);
    }
    const bool has_tables = run.tables.length > 0;
    if (run.count > 1)
        spell_line(out, indent, "for (int i = 0; i < %d; i++)%s", run.count, has_tables ? " {" : "");
    text_append(out, text_string(&run.tables));
    spell_line(out, indent + (run.count > 1), "%s", text_string(&body));
    if (has_tables)
        spell_line(out, indent, "}");
    text_clear(&body);
    text_clear(&run.tables);
}

static void print_members(const program *code, const member *members, int count, text *out, int indent)
{
    const int turns = count < SHORTEST_LOOP ? 1 : count;
    for (int first = 0; first < count; first += turns)
        print_loop((loop){code->memory, code->unit->real, members + first, turns, {0}}, out, indent);
}

/* The ends of a lattice are special, and would otherwise force tables on all of it. */
static void print_shape(const program *code, const member *members, int count, text *out, int indent)
{
    int printed = 0;
    for (int first = 0; first < count; first++) {
        int length = count - first;
        for (int which = 0; which < members->blanks.count; which++)
            if (members->blanks.items[which].place)
                length = regular_length(members + first, length, which);
        if (length >= SHORTEST_STRETCH && length >= count / MOST_STRETCHES) {
            print_members(code, members + printed, first - printed, out, indent);
            print_members(code, members + first, length, out, indent);
            printed = first + length;
            first = printed - 1;
        } else if (length > 2) {
            first += length - 2;
        }
    }
    print_members(code, members + printed, count - printed, out, indent);
}

/* In the order of the loops, so that each fills consecutive places. Returns their number. */
static int place_temporaries(const member *members, int count)
{
    int placed = 0;
    for (int i = 0; i < count; i++) {
        place *target = members[i].line->target;
        if (target && target->index == UNPLACED)
            target->index = placed++;
    }
    return placed;
}

void program_roll(program *code, text *out, int indent)
{
    const int count = code->statements.count;
    const member *members = sort_by_shape(code);
    const int temporaries = place_temporaries(members, count);
    if (temporaries > 0)
        spell_line(out, indent, "%s w[%d] = {0};", code->unit->real, temporaries);
    for (int first = 0, length = 0; first < count; first += length) {
        length = 1;
        while (first + length < count && members[first + length].shape == members[first].shape &&
               members[first + length].line->stage == members[first].line->stage)
            length++;
        print_shape(code, members + first, length, out, indent);
    }
}
