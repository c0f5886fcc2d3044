/* Traversal and rewriting. Every function here visits a shared node once. */
#ifndef EXPR_WALK_H
#define EXPR_WALK_H

#include "expr/map.h"

/* Every node under the roots, once, operands before their users. NULL roots are passed over. */
expr_list expr_nodes(arena *memory, const expr *const *roots, int count);
void expr_sort_by_age(const expr **nodes, int count); /* into their order of creation */
/* The symbols under the roots that have one of `roles`, in order of creation. */
expr_list expr_symbols(arena *memory, const expr *const *roots, int count, unsigned roles);
/* The distinct conditions whose conjunction this is, left to right; none for EXPR_TRUE. */
expr_list expr_conjuncts(arena *memory, const expr *condition);
bool expr_contains(const expr *root, const expr *node);
/* Maps each node to the condition that its value is needed: `if`, `and` and `or` read only what they must. */
expr_map expr_uses(expr_pool *pool, const expr *const *roots, int count);

/* Replaces, all at once, each node that is a key of `replacements` by its value. The map also remembers the
 * work done, so pass the same one for many roots, and add no keys after the first use. */
const expr *expr_replace(expr_pool *pool, const expr *root, expr_map *replacements);
const expr *expr_substitute(expr_pool *pool, const expr *root, const expr *const *from, const expr *const *to,
                            int count);

/* Rewrites bottom-up the nodes that hold any of `content`: `rule` gets each with its operands already
 * rewritten, and returns what stands for it. `done` remembers the work across calls. */
typedef const expr *expr_rule(void *context, const expr *node);
const expr *expr_rewrite(expr_pool *pool, const expr *root, unsigned content, expr_rule *rule, void *context,
                         expr_map *done);
const expr *expr_rewrite_once(expr_pool *pool, const expr *root, unsigned content, expr_rule *rule,
                              void *context);

/* Puts each arbitrary function's body, differentiated as needed, in its place. The only functions left are
 * the readers of records. */
const expr *expr_inline_functions(expr_pool *pool, const expr *root);

#endif
