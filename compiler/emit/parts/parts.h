/* The parts of the generated files, as emit.c puts them together. Those that take a unit append to it. */
#ifndef EMIT_PARTS_PARTS_H
#define EMIT_PARTS_PARTS_H

#include "emit/code/routine.h"
#include "emit/jets.h"

typedef struct {
    int order, size;
} series_size;

/* The greatest among a model's jets, without a tangent and with one. */
typedef struct {
    series_size plain, tangent;
    emitted_jets free, contact;
} table_sizes;

/* table.c: NAME_model and all that it points to. */
table_sizes write_table(c_unit *unit, const plan *model);
/* The same as the static table `motion`. `shared` gets those of its entries that hold for any walls. */
table_sizes write_motion_table(c_unit *unit, const plan *model, text *shared);
/* The flags of an event function, as C. `on` is its surface, or NULL. */
const char *function_flags(c_unit *unit, const event_function *function, const surface *on);

/* interface.c: the public functions. */
void write_equations(c_unit *unit);
void write_runs(c_unit *unit);

/* start.c */
void write_start(c_unit *unit);
void write_start_tangent(c_unit *unit);
/* Leaves in `function` a body that fills `state`, from `t` and `par`. */
void fill_start(routine *function, const start_with_unknowns *start);

/* export.c */
void write_export(c_unit *unit);

/* formulas.c: the entries of NAME_integrals, or else of NAME_outputs; and of NAME_defaults. */
term_list public_quantities(const hybrid_system *system, bool outputs);
const expr **default_values(const hybrid_system *system);
/* The Poisson bracket of two functions, given their gradients. */
const expr *bracket_of_gradients(const hybrid_system *system, const expr *const *df, const expr *const *dg);

/* header.c */
void write_heading(text *out, const hybrid_system *system);
emitted_file emit_header(const plan *model, const emit_options *options, table_sizes sizes);

/* python.c */
emitted_file emit_python(const plan *model, const emit_options *options);

/* conditions.c: each returns the name of its function, or NULL if the model needs none. */
const char *write_schedule(c_unit *unit);
const char *write_nearest_knot(c_unit *unit, const plan *model);
const char *write_guard(c_unit *unit, const hybrid_system *system,
                        const event_function *planned); /* by surface; needed only for walls with a guard */
const char *write_given(c_unit *unit);
const char *write_has_valid_mode(c_unit *unit);
const char *write_broken_assumption(c_unit *unit);
const char *write_broken_invariant(c_unit *unit, const plan *model);

/* scales.c: likewise. */
const char *write_force_scales(c_unit *unit, const plan *model);
const char *write_log_divisors(c_unit *unit, const plan *model);

/* features.c: returns the address of the table, or NULL if the flow is a polynomial or as tame. */
const char *write_features(c_unit *unit, const plan *model);

/* friction.c: each returns the address of its table, or NULL without friction. */
bool are_all_walls_rough(const plan *model); /* and is there friction at all? Corners count as walls. */
const char *write_frictions(c_unit *unit, const plan *model);
const char *write_friction_variations(c_unit *unit, const plan *model);

/* derivatives.c */
expr_map tangent_field(c_unit *unit, bool moves_parameters); /* that is read from the ham_tangent `along` */
const expr *derive_tangent(const c_unit *unit, const expr *f, expr_map *field);
const char *write_value_tangent(c_unit *unit, const plan *model);
const char *write_rate_tangent(c_unit *unit, const plan *model);
const char *write_map_tangent(c_unit *unit, const plan *model);
/* Leaves in `function` a body that fills `dfdx`. */
void fill_jacobian(routine *function, const expr *const *flow);
/* Stores the partial derivatives that are not 0, from array[first] on. */
void store_gradient(routine *function, const char *array, int first, const expr *f);
const char *write_table_jacobian(c_unit *unit, const plan *model);

#endif
