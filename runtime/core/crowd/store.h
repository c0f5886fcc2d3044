/* What a run keeps for a crowd of walls. ham_model.h says what a crowd is.
 *
 * The rest of the core never sees all those walls. It sees a model whose event functions are *slots*, each of
 * which holds a wall that the present step may come near. The others *sleep*: intervals have shown that their
 * gaps stay positive. That model's point has this struct in place of its modes, and its jets have it in place
 * of their series. */
#ifndef HAM_CROWD_STORE_H
#define HAM_CROWD_STORE_H

#include "event/functions.h"

typedef struct {
    int wall;
    const ham_wall_family *family;
    const int *inputs;
} ham_slot;

/* The walls that may close while the inputs stay in a box. Owner: cull.c. */
typedef struct {
    ham_interval *box;
    int *members;
    int count;                   /* negative while there is no box */
    int ends[HAM_MOST_FAMILIES]; /* of each family's members */
    ham_real duration;           /* for which the box is meant to last */
    ham_real work;               /* that has been spent on these members */
} ham_cull_level;

enum { HAM_CULL_LEVELS = 5 }; /* the first is that of one step, and the last has all walls */

typedef struct {
    const ham_crowd *crowd;
    int ncoordinate, ninput; /* the inputs are the coordinates, the time, then the constants */
    int capacity;            /* of slots */
    int length;              /* of a row of coefficients */

    /* Owner: crowd.c. */
    ham_model model;
    ham_contacts contacts;
    ham_slot *slots; /* `model` has their number, and `contacts` that of the first, which are no surfaces */
    ham_event_function *functions; /* of `model` */
    ham_real *constants;
    ham_real horizon; /* a duration */
    long chosen_in;   /* the count of steps when the slots were last chosen */
    int *wanted, *sources;
    void *moved; /* room for what one array holds of all slots */

    ham_cull_level levels[HAM_CULL_LEVELS];

    /* Owner: slots.c. The gradients of the slots' gaps hold at the inputs in `gradients_at`. */
    struct ham_crowd_forces {
        int has_gradients;
        ham_real *gradients, *gradients_at;
        ham_real *pushes; /* on the coordinates; all 0 between calls */
        ham_real *jumps;  /* room for what the motion's `respond` writes */
        ham_sized *accelerations;
    } * forces;

    /* Owner: series.c. */
    const ham_jets *jets; /* of the motion, whose series this is */
    int order;            /* of the rows that are handed out */
    ham_real *series, *noise;
    ham_real *gap_rows, *force_rows; /* by slot */
    ham_real *coordinate_rows, *value_rows, *residuals;
} ham_crowd_store;

static inline const ham_crowd_store *ham_crowd_at(const ham_point *at)
{
    return (const ham_crowd_store *)(const void *)at->mode;
}

static inline int ham_slot_count(const ham_crowd_store *store)
{
    return store->model.nfunction;
}

static inline const int *ham_member_inputs(const ham_wall_family *family, int member)
{
    return family->inputs + (long)(member - family->first) * (family->program.ninput + 1);
}

static inline ham_real ham_crowd_constant(const ham_crowd_store *store, int input)
{
    return store->constants[input - store->ncoordinate - 1];
}

HAM_INTERNAL long ham_crowd_store_size(const ham_model *model);
/* Sets every pointer of a store that begins at this place. */
HAM_INTERNAL ham_crowd_store *ham_crowd_store_attach(const ham_model *model, ham_real *place);
HAM_INTERNAL ham_slot ham_slot_for(const ham_crowd *crowd, int wall);

#endif
