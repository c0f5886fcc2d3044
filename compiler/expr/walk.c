#include "expr/walk.h"

#include "expr/calculus.h"

#include <stdlib.h>

enum { FIRST_MAP_CAPACITY = 16 };

struct expr_map_slot {
    const expr *key;
    union {
        const void *value;
        int index;
    };
};

/* The key's slot, or the empty one where it would go. The map has a capacity. */
static struct expr_map_slot *find_slot(const expr_map *map, const expr *key)
{
    const uint64_t mask = (uint64_t)map->capacity - 1;
    uint64_t at = key->hash & mask;
    while (map->slots[at].key && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static const struct expr_map_slot *filled_slot(const expr_map *map, const expr *key)
{
    const struct expr_map_slot *slot = map->capacity ? find_slot(map, key) : NULL;
    return slot && slot->key ? slot : NULL;
}

static struct expr_map_slot *claim_slot(expr_map *map, const expr *key)
{
    if (2 * map->count >= map->capacity) {
        const expr_map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : FIRST_MAP_CAPACITY;
        map->slots = memory_allocate((size_t)map->capacity, sizeof *map->slots);
        for (int i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *find_slot(map, old.slots[i].key) = old.slots[i];
        free(old.slots);
    }
    struct expr_map_slot *slot = find_slot(map, key);
    map->count += !slot->key;
    slot->key = key;
    return slot;
}

void *expr_map_get(const expr_map *map, const expr *key)
{
    const struct expr_map_slot *slot = filled_slot(map, key);
    return slot ? (void *)slot->value : NULL;
}

void expr_map_put(expr_map *map, const expr *key, const void *value)
{
    claim_slot(map, key)->value = value;
}

int expr_map_get_index(const expr_map *map, const expr *key)
{
    const struct expr_map_slot *slot = filled_slot(map, key);
    return slot ? slot->index : -1;
}

void expr_map_put_index(expr_map *map, const expr *key, int index)
{
    claim_slot(map, key)->index = index;
}

void expr_map_clear(expr_map *map)
{
    free(map->slots);
    *map = (expr_map){0};
}

typedef struct {
    arena *memory;
    expr_map seen;
    expr_list found;
    unsigned roles;
} search;

static bool first_visit(expr_map *seen, const expr *node)
{
    const int before = seen->count;
    claim_slot(seen, node);
    return seen->count > before;
}

static void list_nodes(search *walk, const expr *node)
{
    if (!node || !first_visit(&walk->seen, node))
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
    if (!node || !(node->content & walk->roles) || !first_visit(&walk->seen, node))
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

expr_list expr_symbols(arena *memory, const expr *const *roots, int count, unsigned roles)
{
    search walk = {.memory = memory, .roles = roles};
    for (int i = 0; i < count; i++)
        list_symbols(&walk, roots[i]);
    expr_map_clear(&walk.seen);
    if (walk.found.count)
        qsort(walk.found.items, (size_t)walk.found.count, sizeof *walk.found.items, by_age);
    return walk.found;
}

static void list_conjuncts(search *walk, const expr *node)
{
    if (node->kind == EXPR_TRUE || !first_visit(&walk->seen, node))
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
    if (from->id < node->id || (node->content & ~from->content) || !first_visit(seen, from))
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

/* With no rule, every node is visited, and only what `done` holds at the start changes. */
typedef struct {
    expr_pool *pool;
    unsigned content;
    expr_rule *rule;
    void *context;
    expr_map *done;
} rewriter;

static const expr *rewrite(const rewriter *pass, const expr *node)
{
    if (pass->rule && !(node->content & pass->content))
        return node;
    const expr *result = expr_map_get(pass->done, node);
    if (result)
        return result;
    const expr **operands = memory_allocate((size_t)node->count, sizeof *operands);
    for (int i = 0; i < node->count; i++)
        operands[i] = rewrite(pass, node->operands[i]);
    result = expr_rebuild(pass->pool, node, operands);
    free(operands);
    if (pass->rule)
        result = pass->rule(pass->context, result);
    expr_map_put(pass->done, node, result);
    return result;
}

const expr *expr_rewrite(expr_pool *pool, const expr *root, unsigned content, expr_rule *rule, void *context,
                         expr_map *done)
{
    return rewrite(&(rewriter){pool, content, rule, context, done}, root);
}

const expr *expr_replace(expr_pool *pool, const expr *root, expr_map *replacements)
{
    return rewrite(&(rewriter){.pool = pool, .done = replacements}, root);
}

const expr *expr_substitute(expr_pool *pool, const expr *root, const expr *const *from, const expr *const *to,
                            int count)
{
    expr_map replacements = {0};
    for (int i = 0; i < count; i++)
        expr_map_put(&replacements, from[i], to[i]);
    const expr *result = expr_replace(pool, root, &replacements);
    expr_map_clear(&replacements);
    return result;
}

static const expr *inline_one(void *pool, const expr *node)
{
    if (node->kind != EXPR_FUNCTION)
        return node;
    const expr_function *function = node->function;
    const expr *body = expr_inline_functions(pool, function->body);
    for (int i = 0; i < function->arity; i++)
        for (int order = 0; order < node->orders[i]; order++)
            body = expr_diff(pool, body, function->formals[i]);
    return expr_substitute(pool, body, function->formals, node->operands, function->arity);
}

const expr *expr_inline_functions(expr_pool *pool, const expr *root)
{
    expr_map done = {0};
    const expr *result = expr_rewrite(pool, root, HAS_FUNCTION, inline_one, pool, &done);
    expr_map_clear(&done);
    return result;
}
