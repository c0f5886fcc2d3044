/* The chain rule, forwards for one direction and backwards for a whole gradient. */
#include "expr/calculus.h"

#include <stdlib.h>

typedef struct {
    expr_pool *pool;
    expr_map *known; /* the derivatives so far, those of the symbols among them */
    unsigned roles;  /* of the symbols that vary */
} derivation;

static const expr *derive(const derivation *along, const expr *node);

static const expr *chain_rule(const derivation *along, const expr *node)
{
    const expr **terms = memory_allocate((size_t)node->count, sizeof *terms);
    int count = 0;
    for (int i = 0; i < node->count; i++) {
        const expr *inner = derive(along, node->operands[i]);
        if (!expr_is_zero(inner))
            terms[count++] = expr_mul(along->pool, expr_partial(along->pool, node, i), inner);
    }
    const expr *result = expr_sum(along->pool, terms, count);
    free(terms);
    return result;
}

/* A z = b gives A z' = b' - A' z. The result is the solution z', or 0. */
static const expr *derive_solution(const derivation *along, const expr *solution)
{
    const expr *matrix = solution->operands[0];
    const int size = solution->count - 1;
    const expr **z = memory_allocate(3 * (size_t)size, sizeof *z), **row = z + size, **right = row + size;
    expr_solve(along->pool, matrix, solution->operands + 1, z);
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++)
            row[j] = derive(along, matrix->operands[i * size + j]);
        const expr *pull = expr_dot(along->pool, row, z, size);
        right[i] = expr_sub(along->pool, derive(along, solution->operands[i + 1]), pull);
    }
    expr_solve(along->pool, matrix, right, z);
    const expr *result = z[0]->kind == EXPR_ENTRY ? z[0]->operands[0] : z[0];
    free(z);
    return result;
}

static const expr *derive_anew(const derivation *along, const expr *node)
{
    switch (node->kind) {
    case EXPR_SYMBOL:
        return expr_integer(along->pool, 0);
    case EXPR_IF: {
        const expr *then = derive(along, node->operands[1]);
        return expr_if(along->pool, node->operands[0], then, derive(along, node->operands[2]));
    }
    case EXPR_SOLUTION:
        return derive_solution(along, node);
    case EXPR_ENTRY: {
        const expr *solution = derive(along, node->operands[0]);
        return solution->kind == EXPR_SOLUTION ? expr_rebuild(along->pool, node, &solution) : solution;
    }
    default:
        return chain_rule(along, node);
    }
}

static const expr *derive(const derivation *along, const expr *node)
{
    if (!(node->content & along->roles))
        return node->kind == EXPR_UNDEFINED ? node : expr_integer(along->pool, 0);
    const expr *result = expr_map_get(along->known, node);
    if (!result) {
        result = derive_anew(along, node);
        expr_map_put(along->known, node, result);
    }
    return result;
}

const expr *expr_derive(expr_pool *pool, const expr *f, expr_map *field)
{
    return derive(&(derivation){pool, field, HAS_SYMBOL}, f);
}

static const expr *diff_with(expr_pool *pool, const expr *f, const expr *symbol, expr_map *known)
{
    expr_map_put(known, symbol, expr_integer(pool, 1));
    return derive(&(derivation){pool, known, symbol->content}, f);
}

const expr *expr_diff(expr_pool *pool, const expr *f, const expr *symbol)
{
    expr_map known = {0};
    const expr *result = diff_with(pool, f, symbol, &known);
    expr_map_clear(&known);
    return result;
}

/* The backward pass. Each node that depends on a wanted symbol collects the terms of df/dnode. */
typedef struct {
    expr_pool *pool;
    arena *scratch;
    expr_map terms;   /* node -> expr_list */
    expr_map forward; /* symbol -> expr_map of derivatives by it */
    LIST(expr_map *) forward_maps;
} adjoints;

static void add_term(adjoints *pass, const expr *node, const expr *term)
{
    expr_list *terms = expr_map_get(&pass->terms, node);
    LIST_PUSH(pass->scratch, *terms, term);
}

static const expr *adjoint(const adjoints *pass, const expr *node)
{
    const expr_list *terms = expr_map_get(&pass->terms, node);
    return terms ? expr_sum(pass->pool, terms->items, terms->count) : expr_integer(pass->pool, 0);
}

/* Branches are differentiated forwards, since 0 times the derivative of a branch not taken could be
 * undefined, and so are implicit blocks. */
static void pass_forwards(adjoints *pass, const expr *node, const expr *outer)
{
    const expr_list symbols = expr_symbols(pass->scratch, &node, 1, HAS_SYMBOL);
    LIST_EACH (const expr *, symbol, symbols) {
        if (!expr_map_get(&pass->terms, *symbol))
            continue;
        expr_map *known = expr_map_get(&pass->forward, *symbol);
        if (!known) {
            known = ARENA_NEW(pass->scratch, expr_map, 1);
            expr_map_put(&pass->forward, *symbol, known);
            LIST_PUSH(pass->scratch, pass->forward_maps, known);
        }
        add_term(pass, *symbol, expr_mul(pass->pool, outer, diff_with(pass->pool, node, *symbol, known)));
    }
}

static void pass_back(adjoints *pass, const expr *node)
{
    const expr *outer = adjoint(pass, node);
    if (expr_is_zero(outer))
        return;
    if (node->kind == EXPR_IF || node->kind == EXPR_ENTRY) {
        pass_forwards(pass, node, outer);
        return;
    }
    for (int i = 0; i < node->count; i++)
        if (expr_map_get(&pass->terms, node->operands[i]))
            add_term(pass, node->operands[i], expr_mul(pass->pool, outer, expr_partial(pass->pool, node, i)));
}

static void mark_dependents(adjoints *pass, expr_list nodes, const expr *const *symbols, int count)
{
    expr_map present = {0};
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_SYMBOL)
            expr_map_put(&present, *node, *node);
    for (int i = 0; i < count; i++)
        if (expr_map_get(&present, symbols[i]))
            expr_map_put(&pass->terms, symbols[i], ARENA_NEW(pass->scratch, expr_list, 1));
    expr_map_clear(&present);
    LIST_EACH (const expr *, node, nodes) {
        for (int i = 0; i < (*node)->count; i++) {
            if (expr_map_get(&pass->terms, (*node)->operands[i])) {
                expr_map_put(&pass->terms, *node, ARENA_NEW(pass->scratch, expr_list, 1));
                break;
            }
        }
    }
}

void expr_gradient(expr_pool *pool, const expr *f, const expr *const *symbols, int count,
                   const expr **partials)
{
    adjoints pass = {.pool = pool, .scratch = arena_create()};
    const expr_list nodes = expr_nodes(pass.scratch, &f, 1);
    mark_dependents(&pass, nodes, symbols, count);
    if (expr_map_get(&pass.terms, f))
        add_term(&pass, f, expr_integer(pool, 1));
    for (int i = nodes.count - 1; i >= 0; i--)
        if (nodes.items[i]->count)
            pass_back(&pass, nodes.items[i]);

    const expr *absent = f->kind == EXPR_UNDEFINED ? f : expr_integer(pool, 0);
    for (int i = 0; i < count; i++)
        partials[i] = expr_map_get(&pass.terms, symbols[i]) ? adjoint(&pass, symbols[i]) : absent;
    LIST_EACH (expr_map *, known, pass.forward_maps)
        expr_map_clear(*known);
    expr_map_clear(&pass.forward);
    expr_map_clear(&pass.terms);
    arena_destroy(pass.scratch);
}
