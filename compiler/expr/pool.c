/* The pool: an open-addressed table that holds one node for each distinct structure, and the leaves. */
#include "expr/intern.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1 << 10, HASH_MODULUS = 2147483647 };

/* The hash is here too, so that probing and growing do not have to visit the nodes. */
typedef struct {
    uint64_t hash;
    expr *node;
} pool_slot;

struct expr_pool {
    arena *memory;
    pool_slot *table;
    size_t capacity; /* a power of two */
    int count;
    size_t cells;
    const char *limit;
    const expr *undefined;
    const expr *units[3]; /* -1, 0 and 1, which nearly every operation asks for */
};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t hash_payload(const expr *head)
{
    uint64_t orders = 0;
    switch (head->kind) {
    case EXPR_NUMBER:
        return mix(mix(1, fmpz_fdiv_ui(fmpq_numref(&head->number), HASH_MODULUS)),
                   fmpz_fdiv_ui(fmpq_denref(&head->number), HASH_MODULUS));
    case EXPR_SYMBOL:
        return (uint64_t)head->id;
    case EXPR_CALL:
        return head->call;
    case EXPR_MATRIX:
    case EXPR_ENTRY:
        return (uint64_t)head->index;
    case EXPR_FUNCTION:
        memcpy(&orders, head->orders, sizeof orders);
        return orders;
    default:
        return 0;
    }
}

static bool same_payload(const expr *a, const expr *b)
{
    switch (a->kind) {
    case EXPR_NUMBER:
        return fmpq_equal(&a->number, &b->number);
    case EXPR_SYMBOL:
        return a->symbol == b->symbol;
    case EXPR_CALL:
        return a->call == b->call;
    case EXPR_MATRIX:
    case EXPR_ENTRY:
        return a->index == b->index;
    case EXPR_FUNCTION:
        return a->function == b->function && !memcmp(a->orders, b->orders, sizeof a->orders);
    default:
        return true;
    }
}

static bool matches(const expr *node, const expr *head, const expr *const *operands, int count)
{
    return node->kind == head->kind && node->count == count && same_payload(node, head) &&
           (!count || !memcmp(node->operands, operands, (size_t)count * sizeof *operands));
}

static unsigned own_content(const expr *head)
{
    switch (head->kind) {
    case EXPR_SYMBOL:
        return head->content;
    case EXPR_FUNCTION:
        return HAS_FUNCTION;
    case EXPR_SOLUTION:
        return HAS_SOLUTION;
    case EXPR_IF:
        return HAS_BRANCH;
    case EXPR_CALL:
        return head->call >= CALL_MOD ? HAS_SPECIAL : head->call >= CALL_ABS ? HAS_KINK : 0;
    default:
        return 0;
    }
}

static void grow_table(expr_pool *pool)
{
    const size_t capacity = 2 * pool->capacity;
    pool_slot *table = memory_allocate(capacity, sizeof *table);
    for (size_t i = 0; i < pool->capacity; i++) {
        if (!pool->table[i].node)
            continue;
        size_t slot = pool->table[i].hash & (capacity - 1);
        while (table[slot].node)
            slot = (slot + 1) & (capacity - 1);
        table[slot] = pool->table[i];
    }
    free(pool->table);
    pool->table = table;
    pool->capacity = capacity;
}

static const expr *past_limit(expr_pool *pool, const char *limit)
{
    pool->limit = limit;
    return pool->undefined;
}

static size_t number_bits(const fmpq_t value)
{
    return fmpz_bits(fmpq_numref(value)) + fmpz_bits(fmpq_denref(value));
}

static expr *new_node(expr_pool *pool, const expr *head, const expr *const *operands, int count)
{
    const size_t bytes = sizeof(expr) + (size_t)count * sizeof *operands;
    expr *node = arena_allocate(pool->memory, 1, bytes);
    memcpy(node, head, sizeof(expr));
    node->id = pool->count++;
    node->count = count;
    node->content = own_content(head);
    for (int i = 0; i < count; i++) {
        node->operands[i] = operands[i];
        node->content |= operands[i]->content;
    }
    if (node->content & HAS_SYMBOL && (expr_is_root(node) || expr_is_call(node, CALL_ATAN2)))
        node->content |= HAS_ROOT;
    pool->cells += bytes / sizeof(void *);
    if (head->kind == EXPR_NUMBER) {
        fmpq_init(&node->number);
        fmpq_set(&node->number, &head->number);
        pool->cells += number_bits(&node->number) / FLINT_BITS;
    }
    return node;
}

const expr *expr_intern(expr_pool *pool, const expr *head, const expr *const *operands, int count)
{
    uint64_t hash = mix(mix(0, head->kind), hash_payload(head));
    int depth = 0;
    for (int i = 0; i < count; i++) {
        if (operands[i]->kind == EXPR_UNDEFINED && (head->kind != EXPR_IF || i == 0))
            return pool->undefined;
        hash = mix(hash, (uint64_t)operands[i]->id);
        depth = operands[i]->depth >= depth ? operands[i]->depth + 1 : depth;
    }
    size_t slot = hash & (pool->capacity - 1);
    for (; pool->table[slot].node; slot = (slot + 1) & (pool->capacity - 1))
        if (pool->table[slot].hash == hash && matches(pool->table[slot].node, head, operands, count))
            return pool->table[slot].node;

    if (depth > EXPR_MAX_DEPTH)
        return past_limit(pool, "expressions may be at most 10000 operations deep");
    if (expr_pool_is_full(pool) && head->kind != EXPR_SYMBOL)
        return past_limit(pool, "a model's expressions may take at most 256 MiB");
    expr *node = new_node(pool, head, operands, count);
    pool->table[slot] = (pool_slot){hash, node};
    node->hash = hash;
    node->depth = depth;
    if ((size_t)pool->count > pool->capacity / 2)
        grow_table(pool);
    return node;
}

const expr *expr_intern_kind(expr_pool *pool, expr_kind kind, const expr *const *operands, int count)
{
    return expr_intern(pool, &(expr){.kind = kind}, operands, count);
}

expr_pool *expr_pool_create(void)
{
    expr_pool *pool = memory_allocate(1, sizeof *pool);
    pool->memory = arena_create();
    pool->capacity = FIRST_CAPACITY;
    pool->table = memory_allocate(pool->capacity, sizeof *pool->table);
    pool->undefined = expr_intern_kind(pool, EXPR_UNDEFINED, NULL, 0);
    /* These exist even in a full pool. */
    expr_truth(pool, true);
    expr_truth(pool, false);
    for (long value = -1; value <= 1; value++)
        pool->units[value + 1] = expr_ratio(pool, value, 1);
    return pool;
}

void expr_pool_destroy(expr_pool *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < pool->capacity; i++)
        if (pool->table[i].node && pool->table[i].node->kind == EXPR_NUMBER)
            fmpq_clear(&pool->table[i].node->number);
    free(pool->table);
    arena_destroy(pool->memory);
    free(pool);
}

arena *expr_pool_arena(expr_pool *pool)
{
    return pool->memory;
}

int expr_pool_count(const expr_pool *pool)
{
    return pool->count;
}

const char *expr_pool_limit(const expr_pool *pool)
{
    return pool->limit;
}

const expr *expr_undefined(expr_pool *pool)
{
    return pool->undefined;
}

bool expr_number_fits(const fmpq_t value)
{
    return number_bits(value) <= EXPR_MAX_NUMBER_BITS;
}

const expr *expr_number_too_large(expr_pool *pool)
{
    return past_limit(pool, "an exact number may have at most 1048576 bits, some 315000 digits");
}

const expr *expr_number(expr_pool *pool, const fmpq_t value)
{
    if (!expr_number_fits(value))
        return expr_number_too_large(pool);
    return expr_intern(pool, &(expr){.kind = EXPR_NUMBER, .number = *value}, NULL, 0);
}

const expr *expr_ratio(expr_pool *pool, long numerator, long denominator)
{
    if (!denominator)
        return pool->undefined;
    fmpq_t value;
    fmpq_init(value);
    fmpz_set_si(fmpq_numref(value), numerator);
    fmpz_set_si(fmpq_denref(value), denominator);
    fmpq_canonicalise(value);
    const expr *node = expr_number(pool, value);
    fmpq_clear(value);
    return node;
}

const expr *expr_integer(expr_pool *pool, long value)
{
    return value >= -1 && value <= 1 ? pool->units[value + 1] : expr_ratio(pool, value, 1);
}

const expr *expr_pi(expr_pool *pool)
{
    return expr_intern_kind(pool, EXPR_PI, NULL, 0);
}

const expr *expr_new_symbol(expr_pool *pool, const char *name, expr_content role)
{
    expr_symbol *symbol = ARENA_NEW(pool->memory, expr_symbol, 1);
    *symbol = (expr_symbol){.name = arena_string(pool->memory, name, strlen(name)), .index = -1};
    const expr head = {.kind = EXPR_SYMBOL, .id = pool->count, .content = role, .symbol = symbol};
    return expr_intern(pool, &head, NULL, 0);
}

bool expr_is_zero(const expr *node)
{
    return node->kind == EXPR_NUMBER && fmpq_is_zero(&node->number);
}

bool expr_is_one(const expr *node)
{
    return node->kind == EXPR_NUMBER && fmpq_is_one(&node->number);
}

bool expr_is_integer(const expr *node)
{
    return node->kind == EXPR_NUMBER && fmpz_is_one(fmpq_denref(&node->number));
}

bool expr_get_long(const expr *node, long *value)
{
    if (!expr_is_integer(node) || !fmpz_fits_si(fmpq_numref(&node->number)))
        return false;
    *value = fmpz_get_si(fmpq_numref(&node->number));
    return true;
}

bool expr_pool_is_full(const expr_pool *pool)
{
    return pool->cells > EXPR_MAX_CELLS;
}

bool expr_is_call(const expr *node, builtin call)
{
    return node->kind == EXPR_CALL && node->call == call;
}

bool expr_is_root(const expr *node)
{
    if (node->kind == EXPR_POWER)
        return node->operands[1]->kind == EXPR_NUMBER && !expr_is_integer(node->operands[1]);
    return expr_is_call(node, CALL_CBRT) || expr_is_call(node, CALL_ASIN) || expr_is_call(node, CALL_ACOS) ||
           expr_is_call(node, CALL_ACOSH);
}

bool expr_is_arithmetic(const expr *node)
{
    long exponent = 0;
    return node->kind == EXPR_SUM || node->kind == EXPR_PRODUCT ||
           (node->kind == EXPR_POWER && expr_get_long(node->operands[1], &exponent) && exponent > 0);
}

int expr_eager_count(const expr *node)
{
    return node->kind == EXPR_IF || node->kind == EXPR_AND || node->kind == EXPR_OR ? 1 : node->count;
}
