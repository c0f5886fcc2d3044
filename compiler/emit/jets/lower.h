/* From expressions to series. */
#ifndef EMIT_JETS_LOWER_H
#define EMIT_JETS_LOWER_H

#include "emit/jets/series.h"
#include "expr/walk.h"

/* A pole or an exponent, and the node that has it. */
typedef struct {
    series series;
    bool is_exponent;
    const expr *owner;
} hazard;

typedef struct {
    series_algebra algebra;
    expr_pool *pool;
    expr_map done;  /* a series for each node; for a solution, an array of them */
    expr_map users; /* of each factor, from factors_index */
    expr_list roots;
    LIST(hazard) hazards;
} lowering;

/* `roots` are the expressions that will be asked for. */
lowering lowering_create(value_graph *graph, expr_pool *pool, expr_list roots, bool single);
void lowering_clear(lowering *pass);

void lower_define(lowering *pass, const expr *symbol, series meaning);
series lower(lowering *pass, const expr *node);

/* Rewrites the hazards of all that was lowered, so that one in a branch that is not taken is 0. */
void lower_guard_hazards(lowering *pass);

/* The unknowns of an implicit block (block.c). */
series *lower_solution(lowering *pass, const expr *solution);

#endif
