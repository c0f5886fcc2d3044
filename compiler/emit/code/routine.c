/* Functions around straight-line programs: switches, the comment with the cost, and the opening lines, which
 * are chosen by the words that the body uses. */
#include "emit/code/routine.h"

#include "emit/spell.h"
#include "expr/calculus.h"
#include "expr/magnitude.h"

#include <string.h>

/* Optimisers take more than linear time over one stretch of code, and about linear time over the cases of a
 * switch. What is this long, even after rolling, belongs to a model whose steps cost far more. */
enum { MOST_OPTIMISED_STATEMENTS = 1500, MOST_OPTIMISED_IN_SWITCH = 20000 };

static void store(routine *function, place target, const expr *value)
{
    LIST_PUSH(function->unit->memory, function->pending, (result){target, value});
}

void routine_store(routine *function, const char *array, int index, const expr *value)
{
    store(function, (place){array, index, NULL}, value);
}

void routine_store_all(routine *function, const char *array, const expr *const *values, int count)
{
    for (int i = 0; i < count; i++)
        routine_store(function, array, i, values[i]);
}

void routine_store_map(routine *function, const char *array, const assignment_list *map)
{
    LIST_EACH (const assignment, entry, *map)
        routine_store(function, array, entry->variable, entry->formula.value);
}

void routine_store_pair(routine *function, const char *array, int index, const expr *value, const expr *size)
{
    store(function, (place){array, index, index == SCALAR ? "->value" : ".value"}, value);
    store(function, (place){array, index, index == SCALAR ? "->size" : ".size"}, size);
}

void routine_store_sized(routine *function, const char *array, int index, const expr *value)
{
    expr_pool *pool = function->unit->pool;
    value = expr_inline_functions(pool, value);
    routine_store_pair(function, array, index, value,
                       function->unit->options->single ? expr_magnitude_in_float(pool, value)
                                                       : expr_magnitude(pool, value));
}

void routine_return(routine *function, const expr *value)
{
    routine_store(function, "return", SCALAR, value);
}

static int work_of(const int *tally)
{
    int work = 0;
    for (op_kind kind = OP_ADD; kind < OP_KINDS; kind++)
        work += tally[kind];
    return work;
}

static void compute_pending(routine *function)
{
    if (function->pending.count == 0)
        return;
    const int indent = 1 + function->in_switch;
    program code = {.unit = function->unit, .memory = arena_create(), .results = function->pending};
    program_share(&code);
    program_order(&code);
    LIST_EACH (const char *, declaration, code.declarations)
        spell_line(&function->body, indent, "%s", *declaration);
    if (code.is_long)
        program_roll(&code, &function->body, indent);
    else
        program_print(&code, &function->body, indent);
    if (work_of(code.tally) > work_of(function->tally))
        memcpy(function->tally, code.tally, sizeof code.tally);
    arena_destroy(code.memory);
    function->pending.count = 0;
}

void routine_line(routine *function, const char *format, ...)
{
    compute_pending(function);
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(function->unit->memory, format, arguments);
    va_end(arguments);
    spell_line(&function->body, 1 + function->in_switch, "%s", line);
}

static void end_case(routine *function)
{
    const bool returns =
        function->pending.count == 1 && strcmp(function->pending.items->target.array, "return") == 0;
    compute_pending(function);
    text_append(&function->body, returns ? "    }\n" : "        break;\n    }\n");
}

void routine_case(routine *function, const char *selector, int number, const char *name)
{
    if (function->in_switch)
        end_case(function);
    else
        routine_line(function, "switch (%s) {", selector);
    function->in_switch = true;
    text_printf(&function->body, "    case %d: { ", number);
    spell_comment(&function->body, 0, "%.80s", name);
}

void routine_end_switch(routine *function)
{
    if (!function->in_switch)
        return;
    end_case(function);
    function->in_switch = false;
    routine_line(function, "}");
}

static bool is_word_character(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Is the word a variable in this code, rather than a member or a part of a comment? */
static bool mentions(const char *code, const char *word)
{
    const size_t length = strlen(word);
    for (const char *c = code; *c; c++) {
        if (c[0] == '/' && c[1] == '*')
            c = strstr(c, "*/");
        else if (*c == *word && strncmp(c, word, length) == 0 && !is_word_character(c[length]) &&
                 (c == code || !(is_word_character(c[-1]) || c[-1] == '.' || c[-1] == '>')))
            return true;
    }
    return false;
}

static void print_conversions(const routine *function, const char *signature, text *out)
{
    static const char *const arrays[][2] = {{"state", "x"}, {"par", "par"}, {"mode", "mode"}};
    const char *body = text_string(&function->body), *real = function->unit->real;
    if (!mentions(signature, "at")) {
        if (mentions(body, "at"))
            spell_line(out, 1, "const ham_point point = {%s%s.par = par}, *const at = &point;",
                       mentions(signature, "t") ? ".t = t, " : "",
                       mentions(signature, "state") ? ".x = state, " : "");
        return;
    }
    if (mentions(body, "t"))
        spell_line(out, 1, "const %s t = at->t;", real);
    for (int i = 0; i < COUNT_OF(arrays); i++)
        if (mentions(body, arrays[i][0]))
            spell_line(out, 1, "const %s *%s = at->%s;", real, arrays[i][0], arrays[i][1]);
}

/* Each parameter's name ends at a comma or at the closing bracket. */
static void print_unused(const routine *function, const char *signature, text *opening)
{
    text unused = {0};
    for (const char *end = strpbrk(signature, ",)"); end; end = strpbrk(end + 1, ",)")) {
        const char *start = end;
        while (is_word_character(start[-1]))
            start--;
        const char *name = arena_string(function->unit->memory, start, (size_t)(end - start));
        if (!mentions(text_string(opening), name) && !mentions(text_string(&function->body), name))
            text_printf(&unused, "%s(void)%s", unused.length ? ", " : "", name);
    }
    if (unused.length > 0)
        spell_line(opening, 1, "%s;", text_string(&unused));
    text_clear(&unused);
}

static const char *describe_cost(const routine *function, bool has_cases)
{
    const int *tally = function->tally;
    const struct {
        int count;
        const char *noun;
    } parts[] = {{tally[OP_ADD] + tally[OP_SUBTRACT], "addition"},
                 {tally[OP_MULTIPLY], "multiplication"},
                 {tally[OP_DIVIDE], "division"},
                 {tally[OP_CALL], "call"},
                 {tally[OP_FACTOR], "factoring"},
                 {tally[OP_SOLVE], "solve"}};
    text cost = {0};
    const char *before = has_cases ? " Cost at most: " : " Cost: ";
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count > 0)
            text_printf(&cost, "%s%d %s%s", cost.length ? ", " : before, parts[i].count, parts[i].noun,
                        parts[i].count > 1 ? "s" : "");
    text_append(&cost, cost.length ? "." : "");
    return text_finish(&cost, function->unit->memory);
}

static int count_statements(const text *body)
{
    int count = 0;
    for (size_t i = 0; i < body->length; i++)
        count += body->characters[i] == ';';
    return count;
}

void routine_finish(routine *function, const char *comment, const char *signature, ...)
{
    c_unit *unit = function->unit;
    routine_end_switch(function);
    compute_pending(function);
    va_list arguments;
    va_start(arguments, signature);
    signature = arena_vprintf(unit->memory, signature, arguments);
    va_end(arguments);

    text opening = {0};
    print_conversions(function, signature, &opening);
    print_unused(function, signature, &opening);
    text_append(&unit->out, "\n");
    const bool has_cases = mentions(text_string(&function->body), "switch");
    spell_comment(&unit->out, 0, "%s%s", comment, describe_cost(function, has_cases));
    if (count_statements(&function->body) >
        (has_cases ? MOST_OPTIMISED_IN_SWITCH : MOST_OPTIMISED_STATEMENTS)) {
        unit->needs_cold = true;
        text_append(&unit->out, "HAM_UNOPTIMISED\n");
    }
    spell_line(&unit->out, 0, "%s", signature);
    text_printf(&unit->out, "{\n%s%s}\n", text_string(&opening), text_string(&function->body));
    text_clear(&opening);
    text_clear(&function->body);
}

const char *routine_factoring(c_unit *unit, const expr *matrix)
{
    const char *name = expr_map_get(&unit->factorings, matrix);
    if (name)
        return name;
    name = arena_printf(unit->memory, "factor_%d", unit->factorings.count + 1);
    expr_map_put(&unit->factorings, matrix, name);

    routine function = {.unit = unit};
    routine_line(&function, "memset(block, 0, %d * sizeof *block);", matrix->count);
    for (int i = 0; i < matrix->count; i++)
        if (!expr_is_zero(matrix->operands[i]))
            routine_store(&function, "block", i, matrix->operands[i]);
    const int constraints = expr_matrix_size(matrix) - matrix->index;
    if (constraints > 0)
        routine_line(&function, "ham_kkt_factor(%d, %d, block);", matrix->index, constraints);
    else
        routine_line(&function, "ham_kkt_factor_mass(%d, block);", matrix->index);
    routine_finish(&function, "Fills in the matrix of an implicit block, and factors it.",
                   "static void %s(const ham_point *at, %s *block)", name, unit->real);
    return name;
}
