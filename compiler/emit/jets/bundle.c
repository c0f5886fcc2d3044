#include "emit/jets/bundle.h"

#include "taylor/packed.h"

#include <stdlib.h>

enum {
    PRODUCTS_IN_A_VECTOR = 4, /* of the widest kind */
    MOST_BUNDLED = 8,
    /* So many chains of additions keep the arithmetic busy; more products join them only to share loads. */
    ENOUGH_CHAINS = 4,
    REGISTER_PAIRS = 14, /* of 16: a Cauchy product needs one, and so does an operand */
    WEIGHTED_SUMS = 3    /* one with weights needs so many */
};

/* The most operations of one order that follow each other on the way to an operand. `depths` is by id. */
static int deepest_operand(const value *each, const int *depths)
{
    int deepest = 0;
    for (int i = 0; i < each->count; i++)
        deepest = depths[each->operands[i]->id] > deepest ? depths[each->operands[i]->id] : deepest;
    return deepest;
}

typedef struct {
    value *product;
    int factors, depth;
} packable;

static int compare_packables(const void *left, const void *right)
{
    const packable *a = left, *b = right;
    if (a->factors != b->factors)
        return b->factors - a->factors;
    return a->depth != b->depth ? a->depth - b->depth : a->product->id - b->product->id;
}

/* The squares come last. */
static packable *sort_by_depth(const recurrence *program, value_list cauchy_products)
{
    arena *memory = program->graph->memory;
    int *depths = ARENA_NEW(memory, int, program->graph->values.count);
    LIST_EACH (value *const, each, program->values)
        if ((*each)->varies && (*each)->kind != VALUE_CAUCHY && (*each)->count > 0)
            depths[(*each)->id] = deepest_operand(*each, depths) + 1;
    packable *sorted = ARENA_NEW(memory, packable, cauchy_products.count + 1);
    for (int i = 0; i < cauchy_products.count; i++) {
        value *each = cauchy_products.items[i];
        sorted[i] = (packable){each, value_is_square(each) ? 1 : 2, deepest_operand(each, depths)};
    }
    qsort(sorted, (size_t)cauchy_products.count, sizeof *sorted, compare_packables);
    return sorted;
}

/* A vector waits for the last of its factors. So products whose factors are ready early lie together, and the
 * next order can start on those while this one still finishes. Squares are mostly early, so the products that
 * share a vector with them are the earliest. */
bundle_list bundle_for_packing(const recurrence *program, value_list cauchy_products)
{
    arena *memory = program->graph->memory;
    const packable *sorted = sort_by_depth(program, cauchy_products);
    int products = 0;
    while (products < cauchy_products.count && sorted[products].factors == 2)
        products++;
    const int with_squares = products < cauchy_products.count ? products % PRODUCTS_IN_A_VECTOR : 0;
    bundle_list packed_sets = {0};
    for (int i = 0, room = 0; i < cauchy_products.count; i++) {
        const packable *next = &sorted[i < products ? (i + with_squares) % products : i];
        if (i == 0 || room < next->factors) {
            LIST_PUSH(memory, packed_sets, (value_list){0});
            room = HAM_MOST_PACKED;
        }
        LIST_PUSH(memory, packed_sets.items[packed_sets.count - 1], next->product);
        room -= next->factors;
    }
    return packed_sets;
}

static bool reads(value_list cauchy_products, const value *operand)
{
    LIST_EACH (value *const, each, cauchy_products)
        if ((*each)->operands[0] == operand || (*each)->operands[1] == operand)
            return true;
    return false;
}

static int new_operands(value_list bundle, const value *cauchy)
{
    return !reads(bundle, cauchy->operands[0]) +
           (!value_is_square(cauchy) && !reads(bundle, cauchy->operands[1]));
}

static int sums_of(const value *cauchy)
{
    return cauchy->number != 0 ? WEIGHTED_SUMS : 1;
}

/* The halves of a weighted product are summed side by side. */
static int count_chains(value_list bundle)
{
    int chains = 0;
    LIST_EACH (value *const, each, bundle)
        chains += (*each)->number != 0 ? 2 : 1;
    return chains;
}

static bool shares_an_operand(value_list bundle, const value *cauchy)
{
    return reads(bundle, cauchy->operands[0]) || reads(bundle, cauchy->operands[1]);
}

/* The place of the Cauchy product that adds the fewest loads, or -1. Those that are taken are NULL. */
static int best_companion(value_list bundle, value_list cauchy_products)
{
    const bool has_enough = count_chains(bundle) >= ENOUGH_CHAINS;
    int best = -1, least = 0;
    for (int i = 0; i < cauchy_products.count; i++) {
        const value *each = cauchy_products.items[i];
        if (!each || (has_enough && !shares_an_operand(bundle, each)))
            continue;
        const int cost = shares_an_operand(bundle, each) ? new_operands(bundle, each) : 2;
        if (best < 0 || cost < least) {
            best = i;
            least = cost;
        }
    }
    return best;
}

static value_list take_bundle(arena *memory, value_list cauchy_products)
{
    value_list bundle = {0};
    for (int pairs = 0; bundle.count < MOST_BUNDLED;) {
        const int best = best_companion(bundle, cauchy_products);
        if (best < 0 || (pairs += sums_of(cauchy_products.items[best]) +
                                  new_operands(bundle, cauchy_products.items[best])) > REGISTER_PAIRS)
            break;
        LIST_PUSH(memory, bundle, cauchy_products.items[best]);
        cauchy_products.items[best] = NULL;
    }
    return bundle;
}

bundle_list bundle_by_operands(arena *memory, value_list cauchy_products)
{
    bundle_list bundles = {0};
    cauchy_products.items = arena_copy(memory, cauchy_products.items, (size_t)cauchy_products.count,
                                       sizeof *cauchy_products.items);
    for (int left = cauchy_products.count; left > 0; left -= bundles.items[bundles.count - 1].count) {
        const value_list bundle = take_bundle(memory, cauchy_products);
        LIST_PUSH(memory, bundles, bundle);
    }
    return bundles;
}
