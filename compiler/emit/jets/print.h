/* The C text of the jets: formulas (formula.c), statements (statement.c), the expansion (print.c) and the
 * table (jets.c). */
#ifndef EMIT_JETS_PRINT_H
#define EMIT_JETS_PRINT_H

#include "base/text.h"
#include "emit/jets/layout.h"
#include "emit/names.h"

typedef struct {
    const layout *storage;
    arena *memory;
    const char *name; /* of the ham_jets, and the prefix of all else */
    bool single;
    int order;
    bool exact;
    bool lanes; /* every value is a vector, with a lane for each run */

    /* Set by print_expand. */
    int last_turn;
    bool sums_in_registers; /* the one packed set is small enough for ham_filter_packed */
    bool is_unrolled;       /* the loops over vectors in a turn */

    text tables; /* of indices and numbers; they go before the function */
    interner table_texts;
    const char **variables; /* by id */
    const char **columns;   /* by column, the name of an unknown that is in no wide group; or NULL */
    name_set names;
    int variable_count[2]; /* of fixed values and of varying ones */
} printer;

printer printer_create(const layout *storage, const char *name, bool single);
/* Appends the tables that were defined for a text, and then that text. Clears both. */
void print_with_tables(printer *print, text *out, text *body);

const char *print_number(const printer *print, double number);
const char *print_place(const printer *print, place at);
const char *print_address(const printer *print, place at);

/* One value, as an operand. */
const char *print_scalar(const printer *print, const value *each);
const char *print_entry(const printer *print, const value *each); /* of an array, or an argument */
const char *print_run(const printer *print, place start);
/* The values from position i on, as an operand of a vector's operation. A scalar stays one unless `as_pack`.
 */
const char *print_vector(printer *print, value_list values, bool as_pack);

/* What computes a group's one member, or the vector of its members from position i on. */
const char *print_formula(printer *print, const group *members);

/* Defines a constant array, once for equal entries, and returns its name. Each entry ends in ", ". */
const char *print_table(printer *print, const char *purpose, const char *type, const char *entries);
const char *print_integers(printer *print, const char *purpose, const int *numbers, int count);

const char *print_type(const printer *print);
void print_transfer(printer *print, text *out, int indent, const transfer *copy);
void print_gathered_scalars(printer *print, text *out, bool varying);
void print_group(printer *print, text *out, int indent, const group *members);
void print_cauchy_products(printer *print, text *out, const group *cauchy_products);
void print_factors(printer *print, text *out, const group *packed, int number);
void print_packed(printer *print, text *out, const group *packed, int number);

bool print_uses_input(const printer *print, const char *name);
/* Appends NAME_expand, which refers to NAME_layout. */
void print_expand(printer *print, text *out);
/* Where a series has the factors of its unknowns of second order. */
int print_factors_start(const printer *print);
/* The reals of series that it uses, once it is printed. */
int print_series_size(const printer *print);
/* Appends NAME, a ham_lanes_formulas. Returns the entries that it uses from its first result on. */
int print_results(printer *print, text *out);

#endif
