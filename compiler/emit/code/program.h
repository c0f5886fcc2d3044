/* Straight-line programs. Three steps make C of a list of results: `share` turns expressions into machine
 * operations, each computed once; `order` cuts those into statements; and `print` or, for a long program,
 * `roll` writes them. */
#ifndef EMIT_CODE_PROGRAM_H
#define EMIT_CODE_PROGRAM_H

#include "emit/code/unit.h"

typedef struct {
    place target; /* the scalar "return" returns the value */
    const expr *value;
} result;

typedef LIST(result) result_list;

typedef enum {
    OP_CONSTANT, /* `token` is the literal */
    OP_INPUT,
    OP_ENTRY, /* entry `index` of a solution */
    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_COMPARE, /* `token` is the operator, here and for OP_CONNECT */
    OP_CONNECT,
    OP_SELECT,
    OP_CALL,   /* `token` is the function */
    OP_TOTAL,  /* a long sum, which is added up term by term */
    OP_FACTOR, /* of the matrix `source`, by the function `token` */
    OP_SOLVE,  /* the operands are the factors and the right side */
    OP_KINDS
} op_kind;

typedef struct op {
    op_kind kind;
    const char *token;
    int index;
    const expr *source; /* a node that has this value, or NULL */
    int id;             /* greater than each operand's */
    int count;
    struct op **operands;

    /* Set by program_order. */
    int uses, size, stage;
    place home; /* no array: it is written out where it is used */
} op;

typedef struct {
    const char *call; /* a whole statement; else the next three make one */
    place *target;
    const char *verb; /* "=", "+=" or "-=" */
    const op *value;
    const char *type; /* if the statement declares its target */
    int stage;        /* it reads nothing that is written at this stage or later */
} statement;

typedef struct {
    c_unit *unit;
    arena *memory; /* lives as long as the program */
    result_list results;
    op **values; /* of the results */
    LIST(op *) ops;
    int tally[OP_KINDS]; /* the operations that are used */

    bool is_long; /* its temporaries are the array `w`, and their places are given out by program_roll */
    LIST(const char *) declarations;
    LIST(statement) statements;
} program;

void program_share(program *code);
void program_order(program *code);
void program_print(const program *code, text *out, int indent);
void program_roll(program *code, text *out, int indent);

/* The variable parts of a statement: each is a place or a literal. */
typedef struct {
    const place *place;
    const char *literal;
} blank;

typedef LIST(blank) blank_list;

#define BLANK "@"

/* Writes a statement. Given `blanks`, it lists them there and leaves a BLANK for each index and literal. */
void statement_print(const program *code, const statement *line, text *out, blank_list *blanks);

/* The name of the function that factors this matrix. It is written into the unit at its first use. */
const char *routine_factoring(c_unit *unit, const expr *matrix);

#endif
