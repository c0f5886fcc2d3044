/* The file of --inputs. Its header is the first row that, with some separator, holds nothing but names of the
 * model; that settles the separator, and whatever stands above is a title. Every row is checked before the
 * first run, and nothing is guessed: 1,234 is a decimal only if the rest of the file bears that out. */
#include "cli/inputs/inputs.h"

#include "cli/runs/columns.h"
#include "host/system/scratch.h"
#include "model/load.h"
#include "model/places.h"
#include "syntax/csv_reader.h"
#include "syntax/numeral.h"

#include <errno.h>
#include <string.h>

enum { MAX_QUOTED = 60 };

typedef struct {
    const expr *symbol; /* NULL if it has no name */
    bool is_passed_over;
} heading;

typedef struct {
    invocation *call;
    const char *path;
    csv_reader table;
    char separator;
    LIST(heading) columns;
    decimal_marks marks;
} reader;

static const expr *symbol_named(const reader *self, const char *cell)
{
    const hybrid_system *system = self->call->system;
    const char *name = model_plain_name(self->call->memory, cell);
    const int fixed = system_find_parameter(system, name), state = system_find_variable(system, name);
    if (fixed >= 0 || state >= 0)
        return fixed >= 0 ? system->parameters.items[fixed].symbol : system->state.items[state].symbol;
    /* As a sweep writes it. */
    return strncmp(name, VARIED_PREFIX, strlen(VARIED_PREFIX)) == 0
               ? symbol_named(self, name + strlen(VARIED_PREFIX))
               : NULL;
}

static bool names_nothing(const char *cell)
{
    return cell[0] == '#' || cell[0] == '\0';
}

/* How many of the cells are names; *unknown is the first that is none, or -1. */
static int count_names(reader *self, char separator, int *unknown)
{
    csv_reader_split(self->call->memory, &self->table, separator);
    int names = 0;
    *unknown = -1;
    for (int i = 0; i < self->table.cells.count; i++) {
        const char *cell = self->table.cells.items[i];
        if (names_nothing(cell))
            continue;
        if (symbol_named(self, cell))
            names++;
        else if (*unknown < 0)
            *unknown = i;
    }
    return names;
}

typedef struct {
    int score;
    cell_place unknown;
} near_header;

/* Is this row the header? If it is more like one than `best`, it takes that place. */
static bool try_header(reader *self, near_header *best)
{
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        int unknown = 0;
        const int names = count_names(self, *separator, &unknown);
        if (names > 0 && unknown < 0 && !(*separator == ' ' && csv_reader_is_comment(&self->table))) {
            self->separator = *separator;
            return true;
        }
        /* Words between blanks are more often a title than a header. */
        const int score = *separator == ' ' ? 0 : 2 * names + (self->table.cells.count > 1);
        const bool is_better =
            score > best->score || (score == best->score && best->unknown.row != self->table.number);
        if (unknown >= 0 && is_better && !csv_reader_is_comment(&self->table)) {
            const char *cell = arena_printf(self->call->memory, "%s", self->table.cells.items[unknown]);
            *best = (near_header){score, {self->table.number, unknown, cell}};
        }
    }
    return false;
}

static const char *describe(const reader *self, cell_place at)
{
    const expr *symbol = at.column < self->columns.count ? self->columns.items[at.column].symbol : NULL;
    return arena_printf(self->call->memory, "%s: row %ld, column %d%s%s%s", self->path, at.row, at.column + 1,
                        symbol ? " (" : "", symbol ? symbol->symbol->name : "", symbol ? ")" : "");
}

static bool reject_header(reader *self, const near_header *best)
{
    invocation *call = self->call;
    if (best->unknown.row == 0)
        return cli_error(call,
                         "%s has no header: a row that names parameters or state variables must come first",
                         self->path);
    LIST(const char *) names = {0};
    LIST_EACH (const parameter, each, call->system->parameters)
        LIST_PUSH(call->memory, names, each->name);
    LIST_EACH (const variable, each, call->system->state)
        LIST_PUSH(call->memory, names, each->name);
    cli_reject_name(call, describe(self, best->unknown), "parameter or state variable", best->unknown.text,
                    names.items, names.count);
    diagnose(&call->report, SEVERITY_NOTE, (span){0}, "a column whose heading starts with # is passed over");
    return false;
}

static bool is_numbers(const reader *self)
{
    const char *row = text_string(&self->table.row);
    return row[strspn(row, "0123456789+-.eE;\t,| \"")] == '\0' && strpbrk(row, "0123456789");
}

static bool reject_file(reader *self)
{
    return cli_error(self->call, "%s: row %ld: %s", self->path, self->table.number, self->table.fault);
}

static void take_header(reader *self, sweep_inputs *inputs)
{
    for (int i = 0; i < self->table.cells.count; i++) {
        const char *cell = self->table.cells.items[i];
        /* An unnamed first column is the row numbers that pandas and R write. */
        const heading taken = {names_nothing(cell) ? NULL : symbol_named(self, cell),
                               cell[0] == '#' || (cell[0] == '\0' && i == 0)};
        LIST_PUSH(self->call->memory, self->columns, taken);
        if (taken.symbol)
            LIST_PUSH(self->call->memory, inputs->varied, (varied_value){.symbol = taken.symbol});
    }
}

static bool find_header(reader *self)
{
    near_header best = {0};
    /* One row of digits may be a date or a year in the title; two are data. */
    for (int numeric = 0;
         numeric < 2 && self->table.number < CSV_MAX_TITLE_ROWS && csv_reader_next_row(&self->table);) {
        if (is_numbers(self))
            numeric++;
        else if (!csv_reader_is_blank(&self->table) && try_header(self, &best))
            return true;
    }
    return self->table.fault ? reject_file(self) : reject_header(self, &best);
}

static bool read_value_name(const hybrid_system *system, const expr *symbol, const char *name, double *value)
{
    const variable *named =
        symbol->content & HAS_DISCRETE ? &system->state.items[symbol->symbol->index] : NULL;
    for (int i = 0; named && i < named->value_names.count; i++)
        if (strcmp(named->value_names.items[i], name) == 0) {
            *value = i;
            return true;
        }
    return false;
}

static bool read_cell(reader *self, int place, FILE *values)
{
    const cell_place at = {self->table.number, place,
                           place < self->table.cells.count ? self->table.cells.items[place] : ""};
    const heading above = place < self->columns.count ? self->columns.items[place] : (heading){0};
    if (!above.symbol)
        return above.is_passed_over || at.text[0] == '\0' ||
               cli_error(self->call, "%s: '%.*s' stands under no heading%s", describe(self, at), MAX_QUOTED,
                         at.text,
                         self->separator == ',' ? "; with decimal commas, separate the cells by semicolons"
                                                : "");
    numeral number;
    if (at.text[0] == '\0')
        return cli_error(self->call, "%s: the cell is empty", describe(self, at));
    if (numeral_read(at.text, &number))
        decimal_marks_note(self->call->memory, &self->marks, &number, at);
    else if (!read_value_name(self->call->system, above.symbol, at.text, &number.value))
        return cli_error(self->call, "%s: '%.*s' is not a finite number", describe(self, at), MAX_QUOTED,
                         at.text);
    fwrite(&number.value, sizeof number.value, 1, values);
    return true;
}

static bool read_rows(reader *self, sweep_inputs *inputs)
{
    while (csv_reader_next_row(&self->table)) {
        if (csv_reader_is_blank(&self->table) ||
            (csv_reader_is_comment(&self->table) && !self->columns.items[0].is_passed_over))
            continue;
        csv_reader_split(self->call->memory, &self->table, self->separator);
        for (int i = 0; i < self->columns.count || i < self->table.cells.count; i++)
            if (!read_cell(self, i, inputs->table))
                return false;
        inputs->runs++;
    }
    if (self->table.fault)
        return reject_file(self);
    return inputs->runs > 0 || cli_error(self->call, "%s has no rows below its header", self->path);
}

static bool settle_doubts(reader *self)
{
    cell_place at;
    const char *doubt = decimal_marks_doubt(self->call->memory, &self->marks,
                                            self->separator == ';' && self->columns.count > 1, &at);
    return !doubt || cli_error(self->call, "%s: %s", describe(self, at), doubt);
}

static bool read_table(reader *self, sweep_inputs *inputs)
{
    if (!find_header(self))
        return false;
    take_header(self, inputs);
    return read_rows(self, inputs) && settle_doubts(self);
}

static exit_status reject_scratch(invocation *call)
{
    cli_error(call, "cannot keep the inputs in %s: %s (TMPDIR moves it)", scratch_directory(),
              strerror(errno));
    return STATUS_ENVIRONMENT;
}

exit_status inputs_read_table(invocation *call, const char *path, sweep_inputs *inputs)
{
    if (!(inputs->table = scratch_file()))
        return reject_scratch(call);
    const bool is_standard = strcmp(path, "-") == 0;
    FILE *stream = is_standard ? stdin : fopen(path, "rb");
    if (!stream) {
        cli_error(call, "cannot read %s: %s", path, strerror(errno));
        return STATUS_BAD_INPUT;
    }
    reader self = {
        .call = call, .path = is_standard ? "standard input" : path, .table = csv_reader_open(stream)};
    const bool is_valid = read_table(&self, inputs);
    csv_reader_close(&self.table);
    if (!is_standard)
        fclose(stream);
    if (!is_valid)
        return STATUS_BAD_INPUT;
    return fflush(inputs->table) == 0 && !ferror(inputs->table) ? STATUS_DONE : reject_scratch(call);
}
