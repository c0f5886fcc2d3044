/* The runtime knows surfaces and assumptions by number; here they get their names and places back. */
#include "cli/outcome.h"

#include "explain/cause.h"
#include "host/digits.h"
#include "model/quantity.h"

static const char *function_noun(ham_function_kind kind)
{
    static const char *const nouns[] = {
        [HAM_SURFACE] = "surface",         [HAM_WALL] = "wall",
        [HAM_KINK] = "the kink of",        [HAM_BRANCH] = "the edge of",
        [HAM_CORNER] = "a corner of wall", [HAM_SLIP_ROW] = "friction",
        [HAM_FRICTION_BOUND] = "friction", [HAM_RANK_MONITOR] = "near a pole of",
    };
    return nouns[kind];
}

static const char *advice_for(ham_status status)
{
    if (status == HAM_E_ZENO)
        return "contact needs a wall, in a model with a kinetic energy";
    if (status == HAM_E_PAINLEVE)
        return "a rigid body would jam here; lower the friction, or give the contact a spring";
    if (status == HAM_E_GRAZING || status == HAM_E_JOINT)
        return "the motion itself goes on; only its derivatives end here";
    return NULL;
}

static span surface_place(const hybrid_system *system, int index)
{
    return index >= 0 && index < system->surfaces.count ? system->surfaces.items[index].where : (span){0};
}

static void append_blamed(text *message, const ham_model *model, const termination *end)
{
    for (int i = 0; i < end->blamed_count && i < MAX_BLAMED; i++) {
        const ham_event_function *blamed = &model->functions[end->blamed[i]];
        text_printf(message, "%s%s %s", i == 0 ? " (" : ", ", function_noun(blamed->kind), blamed->name);
    }
    if (end->blamed_count > MAX_BLAMED)
        text_printf(message, " and %d more", end->blamed_count - MAX_BLAMED);
    if (end->blamed_count > 0)
        text_append(message, ")");
}

/* The runtime names a kink after the first operation that has it, which may be one in a surface. */
static cause find_cause(const hybrid_system *system, const termination *end, const ham_point *last)
{
    if (last && end->status == HAM_E_STICKS)
        return cause_of_kink(system, end, last);
    if (last && end->status == HAM_E_UNRESOLVED)
        return cause_of_missing_normal(system, end, last);
    const bool is_singular =
        end->status == HAM_E_BLOW_UP || end->status == HAM_E_DOMAIN || end->status == HAM_E_START;
    const cause of_mode = last && (is_singular || end->status == HAM_E_MODE)
                              ? cause_of_invalid_mode(system, end, last)
                              : (cause){0};
    if (of_mode.words)
        return of_mode;
    return last && is_singular ? cause_of_singularity(system, end, last) : (cause){0};
}

/* This and the next return the place to point at. */
static span append_failure(text *message, const hybrid_system *system, const ham_model *model,
                           const termination *end, const ham_point *last)
{
    text_append(message, end->trouble[0] ? end->trouble : ham_status_text(end->status));
    const cause found = find_cause(system, end, last);
    const span surface_at = surface_place(system, end->blamed_count > 0 ? end->blamed[0] : -1);
    if (!found.words || surface_at.source)
        append_blamed(message, model, end);
    if (found.words)
        text_printf(message, end->status == HAM_E_STICKS ? " (the kink of %s)" : "; %s", found.words);
    const char *advice = advice_for(end->status);
    if (advice)
        text_printf(message, "; %s", advice);
    return found.words ? found.where : surface_at;
}

static span append_missing_value(text *message, const hybrid_system *system, const termination *end,
                                 const ham_point *last)
{
    const int place = end->column - 1 - system->state.count;
    const bool is_quantity = place >= 0 && place < system->quantities.count;
    const cause found = last && is_quantity ? cause_of_missing_value(system, end, last, place) : (cause){0};
    if (found.words) {
        text_printf(message, " has no finite value there (it leaves a function's domain); %s", found.words);
        return found.where;
    }
    text_append(message, " has no finite value there (it overflows, or leaves a function's domain)");
    return is_quantity ? system->quantities.items[place].term.where : (span){0};
}

void cli_report_termination(invocation *call, severity level, const ham_model *model, const termination *end,
                            const ham_point *last, const char *column)
{
    text message = {0};
    text_printf(&message, "the run %s at t = %s: %s",
                end->kind == TERMINATION_BAD_START ? "cannot start" : "stopped", digits_of(end->t).text,
                end->status < 0 ? "" : column);
    const span where = end->status < 0 ? append_failure(&message, call->system, model, end, last)
                                       : append_missing_value(&message, call->system, end, last);
    diagnose(&call->report, level, where, "%s", text_string(&message));
    text_clear(&message);
}

static void report_encounter(invocation *call, unsigned flag, int where)
{
    const hybrid_system *system = call->system;
    if (flag == HAM_MET_BROKEN_ASSUMPTION) {
        const bool is_known = where >= 0 && where < system->assumptions.count;
        diagnose(&call->report, SEVERITY_WARNING,
                 is_known ? system->assumptions.items[where].where : (span){0},
                 "the motion left the domain of this `assume`; the proofs do not hold outside it");
        return;
    }
    const span place = surface_place(system, where);
    const char *name = place.source ? system->surfaces.items[where].name : "a wall";
    if (flag == HAM_MET_START_ON_SURFACE && place.source && system->surfaces.items[where].has_when)
        diagnose(&call->report, SEVERITY_NOTE, (span){0},
                 "the run starts on the surface %s, whose map does not fire there, since its `when` fails",
                 name);
    else if (flag == HAM_MET_START_ON_SURFACE)
        diagnose(&call->report, SEVERITY_WARNING, place,
                 "the run starts on the surface %s, whose map does not fire there; "
                 "at the start, only a surface with a `when` that holds fires",
                 name);
    else if (flag == HAM_MET_ENERGY_GAIN)
        diagnose(&call->report, SEVERITY_WARNING, place,
                 "an impact on %s gained energy; with friction it can, unless all its coefficients of "
                 "restitution are equal (Kane's paradox)",
                 name);
    else if (flag == HAM_MET_AMBIGUITY)
        diagnose(&call->report, SEVERITY_WARNING, place,
                 "with friction, the contact forces at %s allowed several accelerations; the run kept its "
                 "regime where it could, and else opened the contact",
                 name);
    else if (flag == HAM_MET_BROKEN_GIVEN)
        diagnose(
            &call->report, SEVERITY_WARNING, place,
            "the `given` equations of %s did not hold at an impact; its map was applied all the same, but "
            "the proofs do not cover that",
            name);
    else
        diagnose(&call->report, SEVERITY_NOTE, (span){0},
                 "the motion met %s %s; claims cover only the free flow and one impact at a time",
                 flag == HAM_MET_CONTACT ? "lasting contact with" : "a joint impact at", name);
}

/* A reaction is made of the multipliers of an implicit block, which follow its accelerations. */
static bool reads_reaction(const hybrid_system *system, const surface *on)
{
    const expr_list nodes = expr_nodes(system->memory, (const expr *[]){on->level.value, on->guard.value}, 2);
    LIST_EACH (const expr *, node, nodes)
        if ((*node)->kind == EXPR_ENTRY && (*node)->index >= (*node)->operands[0]->operands[0]->index)
            return true;
    return false;
}

static void warn_of_reactions_in_contact(invocation *call)
{
    LIST_EACH (const surface, on, call->system->surfaces)
        if (reads_reaction(call->system, on))
            diagnose(&call->report, SEVERITY_WARNING, on->where,
                     "%s reads the reaction of free motion, which leaves out the force of a wall in contact; "
                     "to count that, write the contact as a constraint with 'when'",
                     on->name);
}

void cli_report_encounters(invocation *call, encounters met)
{
    for (int bit = 0; bit < MET_FLAGS; bit++)
        if (met.flags & 1U << bit)
            report_encounter(call, 1U << bit, met.where[bit]);
    if (met.flags & HAM_MET_CONTACT)
        warn_of_reactions_in_contact(call);
}
