#include "coq/vocabulary.h"

#include "model/quantity.h"

#include <string.h>

/* Of an unfolded term. Beyond these, Coq takes minutes or runs out of stack. */
enum { MOST_NODES = 20000, MOST_DEPTH = 400 };

static void add_symbol(vocabulary *v, const expr *symbol, coq_terms *list)
{
    const coq_term *name = term_name(&v->pool, identifier_new(&v->names, "%s", symbol->symbol->name));
    expr_map_put(&v->terms, symbol, name);
    LIST_PUSH(v->memory, *list, name);
    if (symbol->content & HAS_MOTION)
        LIST_PUSH(v->memory, v->moving, name);
}

static void add_label(vocabulary *v, const term *named)
{
    const expr *value = named->formula.value;
    if (value->count && (value->content & HAS_SYMBOL) && !expr_map_get(&v->labelled, value))
        expr_map_put(&v->labelled, value, named);
}

void vocabulary_init(vocabulary *v, hybrid_system *system, bool has_time)
{
    arena *memory = arena_create();
    *v = (vocabulary){system, memory, {.memory = memory}, .names = identifiers_create(memory)};
    if (has_time)
        add_symbol(v, system->time, &v->point);
    LIST_EACH (const variable, each, system->state)
        add_symbol(v, each->symbol, &v->point);
    LIST_EACH (const parameter, each, system->parameters)
        add_symbol(v, each->symbol, &v->parameters);
    LIST_EACH (const quantity, each, system->quantities)
        add_label(v, &each->term);
    LIST_EACH (const term, each, system->abbreviations)
        add_label(v, each);
}

void vocabulary_clear(vocabulary *v)
{
    expr_map_clear(&v->terms);
    expr_map_clear(&v->labelled);
    arena_destroy(v->memory);
}

void *obstructed(vocabulary *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    v->obstacle = arena_vprintf(v->system->memory, format, arguments);
    va_end(arguments);
    return NULL;
}

const coq_term *within_limits(vocabulary *v, const coq_term *f)
{
    const coq_term *unfolded = f && f->depth <= MOST_DEPTH ? term_unfold(&v->pool, f) : f;
    if (unfolded && (unfolded->size > MOST_NODES || unfolded->depth > MOST_DEPTH))
        return obstructed(v, "its formulas are too large");
    return f;
}

/* ---- Definitions ---- */

static const coq_term *define(vocabulary *v, const char *name, const coq_term *body, const char *comment,
                              bool takes_point)
{
    if (!within_limits(v, body))
        return NULL;
    const char *key = arena_printf(v->memory, "%d %d %s", body->id, takes_point, name);
    const int place = intern(v->memory, &v->places, key, strlen(key));
    if (place == v->definitions.count) {
        definition *made = ARENA_NEW(v->memory, definition, 1);
        *made = (definition){identifier_new(&v->names, "%s", name), comment, .body = body};
        LIST_EACH (const coq_term *, each, v->point)
            if (takes_point || term_reads(body, each, 1))
                LIST_PUSH(v->memory, made->formals, *each);
        LIST_PUSH(v->memory, v->definitions, made);
    }
    definition *defined = v->definitions.items[place];
    return term_apply(&v->pool, defined, defined->formals.items);
}

const coq_term *define_part(vocabulary *v, const char *name, const coq_term *body, const char *comment)
{
    return define(v, name, body, comment, false);
}

const coq_term *define_quantity(vocabulary *v, const char *name, const expr *value)
{
    return define(v, name, translate_body(v, value), NULL, true);
}

const coq_term *define_named(vocabulary *v, const char *name, const expr *value)
{
    LIST_EACH (const quantity, each, v->system->quantities)
        if (each->term.formula.value == value && !strcmp(each->term.name, name))
            return define_quantity(v, name, value);
    return define_part(v, name, translate_body(v, value), NULL);
}

const coq_term *after_impact(vocabulary *v, const surface *on, const coq_term *f)
{
    const coq_term *unfolded = term_unfold(&v->pool, f);
    coq_terms from = {0}, to = {0};
    LIST_EACH (const assignment, entry, on->map) {
        const variable *moved = &v->system->state.items[entry->variable];
        const coq_term *before = translate(v, moved->symbol);
        const char *comment =
            arena_printf(v->memory, "%s after an impact on %s%s.", moved->name, on->name,
                         on->restitution.value ? ", which hamc derived by Newton's law" : "");
        const coq_term *image = define_part(v, arena_printf(v->memory, "%s_%s", on->name, moved->name),
                                            translate(v, entry->formula.value), comment);
        if (!image && term_reads(unfolded, &before, 1))
            return NULL;
        LIST_PUSH(v->memory, from, before);
        LIST_PUSH(v->memory, to, image ? image : before);
    }
    return within_limits(v, term_substitute(&v->pool, f, from.items, to.items, from.count));
}

void mark_used(const coq_term *f, term_map *seen)
{
    if (!term_map_add(seen, f))
        return;
    for (int i = 0; i < f->count; i++)
        mark_used(f->operands[i], seen);
    if (f->defined) {
        f->defined->is_used = true;
        mark_used(f->defined->body, seen);
    }
}
