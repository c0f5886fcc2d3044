/* Searches of the graph, depth first. */
#include "expr/walk.h"

#include <stdlib.h>

typedef struct {
    arena *memory;
    expr_map seen;
    expr_list found;
    unsigned roles;
} search;

static void list_nodes(search *walk, const expr *node)
{
    if (!node || !expr_map_add(&walk->seen, node))
        return;
    for (int i = 0; i < node->count; i++)
        list_nodes(walk, node->operands[i]);
    LIST_PUSH(walk->memory, walk->found, node);
}

expr_list expr_nodes(arena *memory, const expr *const *roots, int count)
{
    search walk = {.memory = memory};
    for (int i = 0; i < count; i++)
        list_nodes(&walk, roots[i]);
    expr_map_clear(&walk.seen);
    return walk.found;
}

static void list_symbols(search *walk, const expr *node)
{
    if (!node || !(node->content & walk->roles) || !expr_map_add(&walk->seen, node))
        return;
    if (node->kind == EXPR_SYMBOL)
        LIST_PUSH(walk->memory, walk->found, node);
    for (int i = 0; i < node->count; i++)
        list_symbols(walk, node->operands[i]);
}

static int by_age(const void *a, const void *b)
{
    return (*(const expr *const *)a)->id - (*(const expr *const *)b)->id;
}

void expr_sort_by_age(const expr **nodes, int count)
{
    if (count > 1)
        qsort(nodes, (size_t)count, sizeof *nodes, by_age);
}

expr_list expr_symbols(arena *memory, const expr *const *roots, int count, unsigned roles)
{
    search walk = {.memory = memory, .roles = roles};
    for (int i = 0; i < count; i++)
        list_symbols(&walk, roots[i]);
    expr_map_clear(&walk.seen);
    expr_sort_by_age(walk.found.items, walk.found.count);
    return walk.found;
}

static void list_conjuncts(search *walk, const expr *node)
{
    if (node->kind == EXPR_TRUE || !expr_map_add(&walk->seen, node))
        return;
    if (node->kind != EXPR_AND) {
        LIST_PUSH(walk->memory, walk->found, node);
        return;
    }
    list_conjuncts(walk, node->operands[0]);
    list_conjuncts(walk, node->operands[1]);
}

expr_list expr_conjuncts(arena *memory, const expr *condition)
{
    search walk = {.memory = memory};
    list_conjuncts(&walk, condition);
    expr_map_clear(&walk.seen);
    return walk.found;
}

static bool reaches(const expr *from, const expr *node, expr_map *seen)
{
    if (from == node)
        return true;
    if (from->id < node->id || (node->content & ~from->content) || !expr_map_add(seen, from))
        return false;
    for (int i = 0; i < from->count; i++)
        if (reaches(from->operands[i], node, seen))
            return true;
    return false;
}

bool expr_contains(const expr *root, const expr *node)
{
    expr_map seen = {0};
    const bool found = reaches(root, node, &seen);
    expr_map_clear(&seen);
    return found;
}
