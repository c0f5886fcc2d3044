/* Private to the plan: the hidden surfaces of a flow. */
#ifndef EMIT_PLAN_KINKS_H
#define EMIT_PLAN_KINKS_H

#include "emit/plan.h"

/* All zeroes but `model` is a new one. The kinks are found in order, inner ones first. */
typedef struct {
    plan *model;
    LIST(watch) kinks;
    expr_map places; /* a kink's level -> its place */
    expr_map done;
} smoother;

/* f with functions inlined and kinks replaced by modes, which are added to the plan. */
const expr *smoothed(smoother *pass, const expr *f);
void smoother_clear(smoother *pass);

/* Adds a watch for each edge of a domain that a series of these smooth expressions could pass unharmed. */
void plan_add_edges(plan *model, const expr *const *roots, int count);

/* The text of a node, cut short, to name a hidden watch by. */
const char *plan_name_of(const plan *model, const expr *node);

#endif
