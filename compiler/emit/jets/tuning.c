#include "emit/jets/tuning.h"

#include "taylor/packed.h"

enum {
    HIGH_ORDER = 2 * HAM_TAPS,
    MIDDLE_ORDER = 32,
    LATTICE_ORDER = 30,
    LOW_ORDER = 26,
    LANE_ORDER = 24,
    SMALL_LANE_ORDER = 28,
    LINEAR_ORDER = 20,
    SINGLE_ORDER = 10,

    FEW_VECTORS = 2, /* of Cauchy products */
    SEVERAL_VECTORS = 4,
    SOME_VECTORS = 8,
    NARROW_COLUMNS = 12,
    CACHED_IN_LANES = 48, /* columns */
    WIDEST_IN_LANES = 2000,
    HALF_CAUCHY_COST = 12 /* in operands, at a middling order */
};

/* Lanes need eight times the cache, which costs about as much as vectors that are this full. */
#define FULL_ENOUGH 0.8

int tuning_exact_degree(bool single)
{
    return single ? SINGLE_ORDER : LINEAR_ORDER;
}

static int count_halves(const recurrence *program)
{
    int halves = 0;
    LIST_EACH (value *const, each, program->values)
        if ((*each)->kind == VALUE_CAUCHY)
            halves += value_is_square(*each) ? 1 : 2;
    return halves;
}

/* A proof costs more than a count, so only a form that would be used is proved. */
static void try_instead(recurrence *best, const ode *equations, bool single, expr_map *proved)
{
    const recurrence other = recurrence_create(equations, single);
    if (count_halves(&other) < count_halves(best) && ode_prove(equations, proved))
        *best = other;
}

recurrence tuning_cheapest_recurrence(ode_list forms, bool single)
{
    const ode *written = forms.items[0], *simplest = forms.items[forms.count - 1];
    recurrence best = recurrence_create(written, single);
    if (best.cauchy_count == 0)
        return best;
    const ode *in_velocities = ode_in_velocities(simplest);
    const ode_list in_momenta = ode_in_momenta(simplest);
    if (in_velocities)
        LIST_PUSH(written->memory, forms, in_velocities);
    LIST_EACH (const ode *, each, in_momenta)
        LIST_PUSH(written->memory, forms, *each);
    expr_map proved = {0};
    LIST_EACH (const ode *, each, forms) {
        const ode *regrouped = ode_regroup(*each);
        if (*each != written)
            try_instead(&best, *each, single, &proved);
        if (!ode_is_same(regrouped, *each))
            try_instead(&best, regrouped, single, &proved);
    }
    const ode *divided = ode_divide_by_roots(best.equations);
    if (!ode_is_same(divided, best.equations))
        try_instead(&best, divided, single, &proved);
    expr_map_clear(&proved);
    return best;
}

static bool packs_weights(grouping groups)
{
    LIST_EACH (group *const, packed, groups.packed_sets)
        LIST_EACH (value *const, each, (*packed)->members)
            if ((*each)->number != 0)
                return true;
    return false;
}

/* Like powers, as of the pairs of a cluster, can be weighted. A packed set cannot. */
grouping tuning_groups(recurrence *program, bool single)
{
    const grouping plain = group_values(program, false);
    if (single || !program->misses_weights || plain.cauchy_products.count == 0)
        return plain;
    const recurrence weighted = recurrence_with_weights(program);
    if (count_halves(&weighted) >= count_halves(program))
        return plain;
    const grouping groups = group_values(&weighted, false);
    if (packs_weights(groups))
        return plain;
    *program = weighted;
    return groups;
}

/* A step of order p is about 2^(-55/p) of the radius of convergence. Its cost is p times a part that waits on
 * the order before and a part that grows with p, for each vector of Cauchy products; so few Cauchy products
 * want a high order. */
static int even_order(const layout *storage, bool in_lanes)
{
    const int vectors = storage->cauchy_count / storage->pack;
    if (in_lanes)
        return vectors <= SEVERAL_VECTORS ? SMALL_LANE_ORDER
               : vectors <= SOME_VECTORS  ? LOW_ORDER
                                          : LANE_ORDER;
    if (vectors > SOME_VECTORS)
        return LOW_ORDER;
    if (storage->groups.cauchy_products.count > 0)
        return LATTICE_ORDER;
    return vectors <= FEW_VECTORS ? HIGH_ORDER : MIDDLE_ORDER;
}

int tuning_order(const layout *storage, bool single, bool in_lanes)
{
    if (single)
        return SINGLE_ORDER;
    if (storage->cauchy_count == 0)
        return LINEAR_ORDER;
    /* Orders are convolved in pairs, 2 and 3, 4 and 5, and so on. The unknowns need the products up to one
     * order below their own, and other rows up to theirs. The last pair should not be half wasted. */
    const int order = even_order(storage, in_lanes);
    return order < HIGH_ORDER && recurrence_needs_last_order(storage->program, in_lanes) ? order + 1 : order;
}

typedef struct {
    double used, offered; /* lanes, weighted by cost */
} occupancy;

static void occupy(occupancy *total, const layout *storage, group_list groups)
{
    LIST_EACH (group *const, each, groups) {
        const value *first = (*each)->members.items[0];
        const int cost = first->kind == VALUE_CAUCHY ? HALF_CAUCHY_COST * (value_is_square(first) ? 1 : 2)
                         : first->varies             ? first->count
                                                     : 0;
        total->used += cost * (*each)->members.count;
        total->offered += cost * layout_padded(storage, (*each)->members.count);
    }
}

/* A lattice fills its vectors with a single run. */
bool tuning_prefers_lanes(const layout *storage)
{
    if (storage->stride <= CACHED_IN_LANES)
        return true;
    occupancy total = {0};
    occupy(&total, storage, storage->groups.operations);
    occupy(&total, storage, storage->groups.cauchy_products);
    occupy(&total, storage, storage->groups.packed_sets);
    return storage->stride <= WIDEST_IN_LANES && total.used < FULL_ENOUGH * total.offered;
}

/* On many processors the widest vectors take twice as long as narrow ones, full or not. */
bool tuning_prefers_narrow(const layout *storage)
{
    return storage->groups.cauchy_products.count == 0 && count_halves(storage->program) <= NARROW_COLUMNS &&
           storage->role_end[ROLE_EXPONENT] <= NARROW_COLUMNS;
}
