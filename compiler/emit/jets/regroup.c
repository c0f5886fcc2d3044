/* Rewrites that save products of series, each of which costs a convolution. A factor that several terms share
 * is taken out of them, the commonest first, as in Horner's rule. And a sum like r - 1 takes in a power of
 * the same root, since (r - 1)/r is 1 - 1/r. Either may spoil a product that another equation shares, so the
 * caller counts. */
#include "emit/jets/ode.h"

enum { LONGEST_REGROUPED = 200, MOVES = HAS_MOTION | HAS_AUXILIARY };

typedef struct {
    expr_pool *pool;
    arena *memory;
    expr_map done;
} regrouper;

/* A factor as base^exponent; what is no integer power is its own base. */
typedef struct {
    const expr *base;
    long exponent;
} integer_power;

static integer_power as_power(const expr *factor)
{
    integer_power power = {factor, 1};
    if (factor->kind == EXPR_POWER && expr_get_long(factor->operands[1], &power.exponent))
        power.base = factor->operands[0];
    return power;
}

static int moving_operands(const expr *node)
{
    int count = 0;
    for (int i = 0; i < node->count; i++)
        count += (node->operands[i]->content & MOVES) != 0;
    return count;
}

/* The exponent of the wanted base in a product of series, if it has the wanted sign; else 0. */
static long exponent_in(const expr *product, integer_power wanted)
{
    for (int i = 0; product->kind == EXPR_PRODUCT && i < product->count; i++) {
        const integer_power own = as_power(product->operands[i]);
        if (own.base == wanted.base && (own.exponent > 0) == (wanted.exponent > 0))
            return moving_operands(product) > 1 ? own.exponent : 0;
    }
    return 0;
}

/* Counts the terms that have a power of this base, and lowers the exponent to what they all have. */
static int count_sharers(expr_list terms, integer_power *shared)
{
    int count = 0;
    LIST_EACH (const expr *, each, terms) {
        const long exponent = exponent_in(*each, *shared);
        count += exponent != 0;
        if (exponent != 0 && (exponent > 0 ? exponent < shared->exponent : exponent > shared->exponent))
            shared->exponent = exponent;
    }
    return count;
}

/* The base is NULL if no factor is shared. */
static integer_power commonest_factor(expr_list terms)
{
    integer_power best = {0};
    int most = 1;
    LIST_EACH (const expr *, each, terms)
        for (int i = 0; (*each)->kind == EXPR_PRODUCT && i < (*each)->count; i++) {
            integer_power candidate = as_power((*each)->operands[i]);
            const int count = candidate.base->content & MOVES ? count_sharers(terms, &candidate) : 0;
            if (count > most) {
                most = count;
                best = candidate;
            }
        }
    return best;
}

static const expr *factor_sum(const regrouper *pass, expr_list terms)
{
    const integer_power shared = commonest_factor(terms);
    if (!shared.base)
        return expr_sum(pass->pool, terms.items, terms.count);
    const expr *factor = expr_powi(pass->pool, shared.base, shared.exponent);
    expr_list inside = {0}, outside = {0};
    LIST_EACH (const expr *, each, terms)
        if (exponent_in(*each, shared))
            LIST_PUSH(pass->memory, inside, expr_div(pass->pool, *each, factor));
        else
            LIST_PUSH(pass->memory, outside, *each);
    return expr_add(pass->pool, expr_mul(pass->pool, factor, factor_sum(pass, inside)),
                    factor_sum(pass, outside));
}

static bool has_power_of(const expr *node, const expr *base)
{
    for (int i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++)
        if (has_power_of(node->operands[i], base))
            return true;
    return node->kind == EXPR_POWER && node->operands[0] == base;
}

/* Can each term of the sum take in a power of the base without a further product of series? */
static bool can_absorb(const expr *sum, const expr *base)
{
    for (int i = 0; i < sum->count; i++)
        if ((sum->operands[i]->content & MOVES) && !has_power_of(sum->operands[i], base))
            return false;
    return true;
}

static const expr *assuming(const regrouper *pass, const expr *node, const expr *condition, bool holds)
{
    const expr *truth = expr_truth(pass->pool, holds);
    return expr_substitute(pass->pool, node, &condition, &truth, 1);
}

/* root*sum, multiplied out; or NULL if that saves no product. A root that may be held at its branch point is
 * a choice between the root and a constant. */
static const expr *absorbed(const regrouper *pass, const expr *root, const expr *sum)
{
    if (sum->kind != EXPR_SUM || moving_operands(sum) != 1)
        return NULL;
    if (root->kind == EXPR_IF && !((root->operands[0]->content | root->operands[2]->content) & HAS_MOTION)) {
        const expr *is_free = root->operands[0];
        const expr *product = absorbed(pass, root->operands[1], assuming(pass, sum, is_free, true));
        return product ? expr_if(pass->pool, is_free, product,
                                 expr_mul(pass->pool, root->operands[2], assuming(pass, sum, is_free, false)))
                       : NULL;
    }
    if (root->kind != EXPR_POWER || expr_is_integer(root->operands[1]) || !can_absorb(sum, root->operands[0]))
        return NULL;
    const expr **terms = ARENA_NEW(pass->memory, const expr *, sum->count);
    for (int k = 0; k < sum->count; k++)
        terms[k] = expr_mul(pass->pool, sum->operands[k], root);
    return expr_sum(pass->pool, terms, sum->count);
}

static const expr *absorb_root(const regrouper *pass, const expr *product)
{
    for (int i = 0; i < product->count; i++)
        for (int j = 0; j < product->count; j++) {
            const expr *both = absorbed(pass, product->operands[i], product->operands[j]);
            if (!both)
                continue;
            const expr **factors =
                arena_copy(pass->memory, product->operands, (size_t)product->count, sizeof *factors);
            factors[i] = expr_integer(pass->pool, 1);
            factors[j] = both;
            return expr_product(pass->pool, factors, product->count);
        }
    return product;
}

static const expr *regroup(void *context, const expr *node)
{
    if (node->count > LONGEST_REGROUPED)
        return node;
    if (node->kind == EXPR_SUM)
        return factor_sum(context, (expr_list){(const expr **)node->operands, node->count, 0});
    return node->kind == EXPR_PRODUCT ? absorb_root(context, node) : node;
}

static const expr *regroup_root(void *context, const expr *root)
{
    regrouper *pass = context;
    return expr_rewrite(pass->pool, root, MOVES, regroup, pass, &pass->done);
}

ode *ode_regroup(const ode *equations)
{
    regrouper pass = {.pool = equations->pool, .memory = equations->memory};
    ode *regrouped = ode_map(equations, regroup_root, &pass);
    expr_map_clear(&pass.done);
    return regrouped;
}
