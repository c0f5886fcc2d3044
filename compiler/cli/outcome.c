/* The runtime knows surfaces and assumptions by number; here they get their names and places back. */
#include "cli/outcome.h"

#include "host/digits.h"

static const char *watch_noun(ham_watch_kind kind)
{
    static const char *const nouns[] = {
        [HAM_WATCH_SURFACE] = "surface",     [HAM_WATCH_WALL] = "wall",
        [HAM_WATCH_KINK] = "the kink of",    [HAM_WATCH_EDGE] = "the edge of",
        [HAM_WATCH_PACE] = "near a pole of",
    };
    return nouns[kind];
}

static const char *advice_for(ham_status status)
{
    if (status == HAM_E_ZENO)
        return "contact needs a wall, in a model with a kinetic energy";
    if (status == HAM_E_GRAZING || status == HAM_E_JOINT)
        return "the motion itself goes on; only its derivatives end here";
    return NULL;
}

static span surface_place(const hybrid_system *system, int index)
{
    return index >= 0 && index < system->surfaces.count ? system->surfaces.items[index].where : (span){0};
}

static void append_cause(text *message, const ham_model *model, const ending *end)
{
    text_append(message, end->trouble[0] ? end->trouble : ham_status_text(end->status));
    for (int i = 0; i < end->blamed_count && i < MAX_BLAMED; i++) {
        const ham_watch *blamed = &model->watches[end->blamed[i]];
        text_printf(message, "%s%s %s", i == 0 ? " (" : ", ", watch_noun(blamed->kind), blamed->name);
    }
    if (end->blamed_count > MAX_BLAMED)
        text_printf(message, " and %d more", end->blamed_count - MAX_BLAMED);
    if (end->blamed_count > 0)
        text_append(message, ")");
    const char *advice = advice_for(end->status);
    if (advice)
        text_printf(message, "; %s", advice);
}

void cli_report_ending(invocation *call, severity level, const ham_model *model, const ending *end,
                       const char *column)
{
    text message = {0};
    text_printf(&message,
                "the run %s at t = %s: ", end->kind == ENDING_BAD_START ? "cannot start" : "stopped",
                digits_of(end->t).text);
    span where = surface_place(call->system, end->blamed_count > 0 ? end->blamed[0] : -1);
    if (end->status < 0) {
        append_cause(&message, model, end);
    } else {
        const int place = end->column - 1 - model->nstate;
        if (place >= 0 && place < call->system->quantities.count)
            where = call->system->quantities.items[place].term.where;
        text_printf(&message, "%s has no finite value there (it overflows, or leaves a function's domain)",
                    column);
    }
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
    if (flag == HAM_MET_BROKEN_GIVEN)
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

void cli_report_encounters(invocation *call, encounters met)
{
    for (int bit = 0; bit < MET_FLAGS; bit++)
        if (met.flags & 1U << bit)
            report_encounter(call, 1U << bit, met.where[bit]);
}
