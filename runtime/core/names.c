/* Words for statuses and events. */
#include "ham.h"

const char *ham_status_text(ham_status status)
{
    switch (status) {
    case HAM_OK:
        return "arrived";
    case HAM_EVENT:
        return "stopped at an event";
    case HAM_PAUSED:
        return "the steps are used up";
    case HAM_NEEDS_SERIES:
        return "waiting for a series";
    case HAM_E_STOPPED:
        return "a map stopped the run";
    case HAM_E_START:
        return "the state or the parameters are outside the model's domain";
    case HAM_E_BLOW_UP:
        return "blow-up: the solution or its derivatives grow without bound";
    case HAM_E_DOMAIN:
        return "the motion leaves the domain of a function";
    case HAM_E_ZENO:
        return "impacts accumulate (Zeno), with no contact law to go on";
    case HAM_E_STICKS:
        return "the motion would stick to a kink: its crossings accumulate, or the jump of the flow gives "
               "no unique way to slide along it";
    case HAM_E_MAP:
        return "a map breaks a constraint, passes a wall or leaves its own wall closing, "
               "or a wall jumps past the state";
    case HAM_E_BACKWARD:
        return "a map or a wall was reached backwards in time";
    case HAM_E_RANK:
        return "the mass matrix or the constraints lose rank, or no force can keep the constraints";
    case HAM_E_UNRESOLVED:
        return "a crossing, an impact or a contact could not be resolved";
    case HAM_E_GRAZING:
        return "a grazing impact has no Jacobian";
    case HAM_E_JOINT:
        return "a joint impact has no Jacobian, nor have contacts that give way together";
    case HAM_E_SQUEEZED:
        return "impacts accumulate (Zeno) between walls that close in on a body that cannot give way";
    case HAM_E_MODE:
        return "a map gives a discrete variable a value that the model does not provide for";
    case HAM_E_PAINLEVE:
        return "Painleve's paradox: no contact forces obey Coulomb's law of friction";
    case HAM_E_FRICTION:
        return "a bound of friction is negative, or the static one is less than the kinetic one";
    case HAM_E_STIFF:
        return "a root drains its own argument so fast that the steps get nowhere";
    case HAM_E_STALLED:
        return "with friction, the steps have become too short to get anywhere";
    }
    return "unknown status";
}

const char *ham_event_name(ham_event_kind kind)
{
    static const char names[][8] = {"impact", "cross", "contact", "liftoff", "zeno",
                                    "stop",   "stick", "slip",    "tick"};
    return names[kind];
}
