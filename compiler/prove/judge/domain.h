/* A domain: the real points, in all symbols, at which a condition holds. The condition is any mix of `and`,
 * `or`, equations and inequalities. It should include where the formulas of a claim are defined as written,
 * and for a derivative of something with kinks, that the point is off them. */
#ifndef JUDGE_DOMAIN_H
#define JUDGE_DOMAIN_H

#include "expr/expr.h"

typedef struct domain domain;

/* A domain remembers its points and normal forms, so use one for many questions. */
domain *domain_create(expr_pool *pool, const expr *condition);
/* A new domain, independent of `wider` but with its preferences, on which `condition` holds too. */
domain *domain_narrow(const domain *wider, const expr *condition);
void domain_destroy(domain *where);

const expr *domain_condition(const domain *where);

/* Where to look for points first: a parameter's default, or the start. `value` may read symbols that were
 * preferred earlier. Points list their symbols in this order. Call it before asking anything. */
void domain_prefer(domain *where, const expr *symbol, const expr *value);

#endif
