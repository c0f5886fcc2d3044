/* A product begins with the pair of factors that most other products have too. Each further factor is the one
 * that most of those still share. */
#include "emit/jets/factors.h"

#include <stdlib.h>

expr_map factors_index(arena *memory, expr_list roots)
{
    expr_map index = {0};
    const expr_list nodes = expr_nodes(memory, roots.items, roots.count);
    LIST_EACH (const expr *, node, nodes)
        for (int i = 0; (*node)->kind == EXPR_PRODUCT && i < (*node)->count; i++) {
            expr_list *users = expr_map_get(&index, (*node)->operands[i]);
            if (!users) {
                users = ARENA_NEW(memory, expr_list, 1);
                expr_map_put(&index, (*node)->operands[i], users);
            }
            LIST_PUSH(memory, *users, *node);
        }
    return index;
}

const expr *factor_divisor(const expr *factor)
{
    long power = 0;
    const bool divides =
        factor->kind == EXPR_POWER && expr_get_long(factor->operands[1], &power) && power == -1;
    return divides ? factor->operands[0] : NULL;
}

/* A divisor from roots.c is not 0 within a step, so it need not wait. */
bool factor_divides_last(const expr *factor)
{
    const expr *divisor = factor_divisor(factor);
    return divisor && !(divisor->kind == EXPR_IF && divisor->operands[1]->kind == EXPR_POWER &&
                        expr_is_root(divisor->operands[1]));
}

typedef struct {
    const expr *node;
    expr_list users;
} ranked_factor;

static bool can_be_shared(const ranked_factor *factor)
{
    return (factor->node->content & (HAS_MOTION | HAS_AUXILIARY)) && !factor_divides_last(factor->node);
}

/* Those that can be shared come first, and the commonest first among them. */
static int compare_factors(const void *left, const void *right)
{
    const ranked_factor *a = left, *b = right;
    if (can_be_shared(a) != can_be_shared(b))
        return can_be_shared(b) - can_be_shared(a);
    if (a->users.count != b->users.count)
        return b->users.count - a->users.count;
    const int by_kind = !factor_divisor(b->node) - !factor_divisor(a->node);
    return by_kind ? by_kind : a->node->id - b->node->id;
}

static bool has_all(const expr *product, const ranked_factor *factors, int count)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < product->count; k++)
            found += product->operands[k] == factors[i].node;
    return found == count;
}

/* How many products have the first `count` factors. */
static int count_sharers(const ranked_factor *factors, int count)
{
    expr_list fewest = factors[0].users;
    for (int i = 1; i < count; i++)
        fewest = factors[i].users.count < fewest.count ? factors[i].users : fewest;
    int sharers = 0;
    LIST_EACH (const expr *, product, fewest)
        sharers += has_all(*product, factors, count);
    return sharers;
}

/* The others keep their order. */
static void move_forward(ranked_factor *factors, int from, int to)
{
    const ranked_factor moved = factors[from];
    for (; from > to; from--)
        factors[from] = factors[from - 1];
    factors[to] = moved;
}

/* Returns how many products share the pair that it puts first. A divisor needs something to divide. */
static int choose_pair(ranked_factor *factors, int count)
{
    int first = 0, second = 1, most = 0;
    for (int i = 0; i < count; i++)
        for (int k = i + 1; k < count; k++) {
            const ranked_factor pair[] = {factors[i], factors[k]};
            const int sharers =
                factor_divisor(pair[0].node) && factor_divisor(pair[1].node) ? 0 : count_sharers(pair, 2);
            if (sharers > most) {
                most = sharers;
                first = i;
                second = k;
            }
        }
    move_forward(factors, first, 0);
    move_forward(factors, second, 1);
    if (factor_divisor(factors[0].node))
        move_forward(factors, 1, 0);
    return most;
}

/* Returns how many products share the factors up to the one that it puts at `place`. */
static int choose_next(ranked_factor *factors, int count, int place)
{
    const ranked_factor kept = factors[place];
    int best = place, most = 0;
    for (int i = place; i < count; i++) {
        factors[place] = i == place ? kept : factors[i];
        const int sharers = count_sharers(factors, place + 1);
        if (sharers > most) {
            most = sharers;
            best = i;
        }
    }
    factors[place] = kept;
    move_forward(factors, best, place);
    return most;
}

expr_list factors_in_order(arena *memory, const expr_map *index, const expr *product)
{
    ranked_factor *factors = ARENA_NEW(memory, ranked_factor, product->count);
    int shared = 0;
    for (int i = 0; i < product->count; i++) {
        const expr_list *users = expr_map_get(index, product->operands[i]);
        factors[i] = (ranked_factor){product->operands[i], users ? *users : (expr_list){0}};
        shared += can_be_shared(&factors[i]);
    }
    qsort(factors, (size_t)product->count, sizeof *factors, compare_factors);
    int sharers = shared > 1 ? choose_pair(factors, shared) : 0;
    for (int place = 2; place < shared && sharers > 1; place++)
        sharers = choose_next(factors, shared, place);
    expr_list ordered = {0};
    for (int i = 0; i < product->count; i++)
        LIST_PUSH(memory, ordered, factors[i].node);
    return ordered;
}
