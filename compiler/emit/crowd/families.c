/* The *shape* of a gap is the gap with a placeholder for each coordinate, for the time, and for each part
 * that is constant. Placeholders are handed out in the order of need, and equal expressions are one node. So
 * the walls of one `for` come to one shape, whatever their indices, masses and radii. */
#include "emit/crowd/families.h"

enum { MOST_NODES = 4 * HAM_MOST_GAP_VALUES };

typedef struct {
    const hybrid_system *system;
    wall_families *found;
    const expr *placeholders[2][HAM_MOST_GAP_INPUTS]; /* for what moves, and for constants */
    expr_map family_of, constant_of;

    /* Of the present wall. */
    expr_map shapes;
    int places[2][HAM_MOST_GAP_INPUTS], counts[2];
    bool has_failed;
} sorter;

static int constant_place(sorter *pass, const expr *constant)
{
    expr_list *constants = &pass->found->constants;
    if (expr_map_get_index(&pass->constant_of, constant) < 0) {
        expr_map_put_index(&pass->constant_of, constant, constants->count);
        LIST_PUSH(pass->system->memory, *constants, constant);
    }
    return pass->found->coordinate_count + 1 + expr_map_get_index(&pass->constant_of, constant);
}

static const expr *placeholder(sorter *pass, bool is_constant, int place)
{
    pass->has_failed |= pass->counts[0] + pass->counts[1] == HAM_MOST_GAP_INPUTS;
    if (pass->has_failed)
        return expr_undefined(pass->system->pool);
    pass->places[is_constant][pass->counts[is_constant]] = place;
    return pass->placeholders[is_constant][pass->counts[is_constant]++];
}

static const expr *shape_of(sorter *pass, const expr *node);

/* The constants of a sum or a product become one. A mere sign stays, since a difference is one operation. */
static const expr *shape_of_many(sorter *pass, const expr *node)
{
    expr_pool *pool = pass->system->pool;
    const expr *shapes[MOST_NODES + 1], *constants[MOST_NODES];
    int moving = 0, fixed = 0;
    for (int i = 0; i < node->count; i++)
        if (node->operands[i]->content & HAS_MOTION)
            shapes[moving++] = shape_of(pass, node->operands[i]);
        else
            constants[fixed++] = node->operands[i];
    const bool is_sum = node->kind == EXPR_SUM;
    const expr *constant = (is_sum ? expr_sum : expr_product)(pool, constants, fixed);
    const bool is_sign = !is_sum && constant == expr_integer(pool, -1);
    shapes[moving] =
        fixed == 0 || is_sign ? constant : placeholder(pass, true, constant_place(pass, constant));
    return (is_sum ? expr_sum : expr_product)(pool, shapes, moving + 1);
}

static const expr *shape_anew(sorter *pass, const expr *node)
{
    expr_pool *pool = pass->system->pool;
    if (node == pass->system->time)
        return placeholder(pass, false, pass->found->coordinate_count);
    if (node->kind == EXPR_SYMBOL && node->symbol->index < pass->found->coordinate_count)
        return placeholder(pass, false, node->symbol->index);
    if ((node->kind == EXPR_SUM || node->kind == EXPR_PRODUCT) && node->count <= MOST_NODES)
        return shape_of_many(pass, node);
    if (node->kind == EXPR_POWER && node->operands[1]->kind == EXPR_NUMBER)
        return expr_pow(pool, shape_of(pass, node->operands[0]), node->operands[1]);
    if (expr_is_call(node, CALL_SIN) || expr_is_call(node, CALL_COS))
        return expr_call1(pool, node->call, shape_of(pass, node->operands[0]));
    pass->has_failed = true;
    return node;
}

static const expr *shape_of(sorter *pass, const expr *node)
{
    const expr *shape = expr_map_get(&pass->shapes, node);
    pass->has_failed |= pass->shapes.count > MOST_NODES || node->depth > HAM_MOST_GAP_VALUES;
    if (shape || pass->has_failed)
        return shape ? shape : node;
    shape = shape_anew(pass, node);
    expr_map_put(&pass->shapes, node, shape);
    return shape;
}

/* NULL if it cannot be one. */
static wall_family *family_for(sorter *pass, const expr *shape)
{
    arena *memory = pass->system->memory;
    wall_families *found = pass->found;
    const int known = expr_map_get_index(&pass->family_of, shape);
    if (known >= 0) {
        wall_family *family = &found->families.items[known];
        const bool has_same_inputs = family->moving_count == pass->counts[0] &&
                                     family->inputs.count == pass->counts[0] + pass->counts[1];
        return has_same_inputs ? family : NULL;
    }
    wall_family family = {.gap = shape, .moving_count = pass->counts[0]};
    for (int kind = 0; kind < 2; kind++)
        for (int i = 0; i < pass->counts[kind]; i++)
            LIST_PUSH(memory, family.inputs, pass->placeholders[kind][i]);
    if (found->families.count == HAM_MOST_FAMILIES || !family_compile(&family, pass->system->pool))
        return NULL;
    expr_map_put_index(&pass->family_of, shape, found->families.count);
    LIST_PUSH(memory, found->families, family);
    return &found->families.items[found->families.count - 1];
}

static bool add_wall(sorter *pass, int wall)
{
    const surface *each = &pass->system->surfaces.items[wall];
    pass->counts[0] = pass->counts[1] = 0;
    const expr *shape = shape_of(pass, expr_inline_functions(pass->system->pool, each->level.value));
    expr_map_clear(&pass->shapes);
    wall_family *family = pass->has_failed ? NULL : family_for(pass, shape);
    if (!family)
        return false;
    LIST_PUSH(pass->system->memory, family->walls, wall);
    pass->found->map_count += !each->restitution.value;
    for (int kind = 0; kind < 2; kind++)
        for (int i = 0; i < pass->counts[kind]; i++)
            LIST_PUSH(pass->system->memory, family->places, pass->places[kind][i]);
    const int restitution = constant_place(
        pass, each->restitution.value ? each->restitution.value : expr_integer(pass->system->pool, 0));
    LIST_PUSH(pass->system->memory, family->places, restitution);
    return true;
}

const surface *families_find(wall_families *found, const hybrid_system *system)
{
    *found = (wall_families){0};
    LIST_EACH (const variable, each, system->state)
        found->coordinate_count += is_configuration(each);
    sorter pass = {.system = system, .found = found};
    for (int i = 0; i < HAM_MOST_GAP_INPUTS; i++) {
        pass.placeholders[0][i] =
            expr_new_symbol(system->pool, arena_printf(system->memory, "u%d", i), HAS_STATE);
        pass.placeholders[1][i] =
            expr_new_symbol(system->pool, arena_printf(system->memory, "c%d", i), HAS_PARAMETER);
    }
    int sorted = 0;
    while (sorted < system->surfaces.count && add_wall(&pass, sorted))
        sorted++;
    expr_map_clear(&pass.family_of);
    expr_map_clear(&pass.constant_of);
    return sorted < system->surfaces.count ? &system->surfaces.items[sorted] : NULL;
}
