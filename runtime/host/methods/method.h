/* The ways of stepping that a run may use in place of the model's Taylor jets. */
#ifndef HOST_METHODS_METHOD_H
#define HOST_METHODS_METHOD_H

#include "ham.h"

#include <stdbool.h>

typedef enum {
    METHOD_TAYLOR,
    METHOD_SPLITTING, /* symplectic, with a fixed step, for a separable H */
    METHOD_GAUSS,     /* symplectic, with a fixed step, for any H */
    METHOD_EXPLICIT,  /* GSL's, with adaptive steps */
    METHOD_EXTRAPOLATED,
    METHOD_MULTISTEP,
} method_family;

typedef struct {
    const char *name;
    method_family family;
    int order;              /* of a method with a fixed step, else 0 */
    double least_tolerance; /* of one of GSL's: below it, rounding swamps the estimate of the error */
} method;

/* All of them, `taylor` first, up to one whose name is NULL. */
const method *method_list(void);
const method *method_named(const char *name); /* or NULL */
bool method_needs_jacobian(const method *kind);

/* All zeroes is `taylor`. */
typedef struct {
    const method *kind;
    double step;     /* positive, for a method with a fixed step */
    int coordinates; /* for a splitting: the state begins with this many, and then as many momenta */
} method_choice;

bool method_is_taylor(const method_choice *choice);

/* The working state of a method, for one run at a time. */
typedef struct method_run method_run;

method_run *method_run_create(const method_choice *choice, const ham_model *model);
void method_run_destroy(method_run *run);

/* Call after each ham_sim_start, before the first step. */
void method_run_attach(method_run *run, ham_sim *sim);
/* After a failure: what the method itself could not do, as a clause, or NULL. */
const char *method_run_trouble(const method_run *run);

#endif
