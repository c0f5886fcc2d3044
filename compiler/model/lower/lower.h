/* Lowering: from the syntax tree to a hybrid system. Private to model/.
 *
 * The first pass unrolls the loops and declares every name, in the order written. A name stands for an entry,
 * which keeps its text and scope and is lowered when it is first needed. The later passes each take the
 * statements of one kind, in the order that the mechanics needs them (load.c). So a `force` may stand below a
 * claim about rate(), and yet every name is declared before its use.
 *
 * A function that returns NULL or false has logged an error, or depends on something that has. */
#ifndef MODEL_LOWER_LOWER_H
#define MODEL_LOWER_LOWER_H

#include "base/intern.h"
#include "model/lower/shaped.h"
#include "model/places.h"
#include "model/quote.h"
#include "syntax/limits.h"
#include "syntax/tree.h"

typedef struct entry entry;

/* An index, an argument, or a name that is declared inside a loop. */
typedef struct local {
    const char *name;
    const expr *index; /* an index has this value; anything else is an entry */
    entry *bound;
    const struct local *outer;
} local;

typedef struct {
    const local *locals;
    int horizon; /* entries before this position are visible */
} scope;

/* Where an expression is used, which after(), reaction(), `rising` and derivatives depend on. From 0 up, it
 * is the surface of a claim's `on`. In an open claim, a rate that may jump is an unknown. */
enum { CONTEXT_ANY = -6, CONTEXT_OUTPUT, CONTEXT_GUARD, CONTEXT_PLAIN, CONTEXT_CLAIM, CONTEXT_OPEN_CLAIM };

typedef enum { ENTRY_UNSEEN, ENTRY_BUSY, ENTRY_DONE } entry_progress;

/* The part that a member of a table takes of a value that was written for many. See shares.c. */
typedef struct {
    entry *whole;
    shape shape; /* that the whole must have */
    int place;
    bool may_repeat; /* a scalar will do as well, and each member takes all of it */
    entry *table;    /* for -D: the shape and the place are those in this table, */
    int fixed;       /* once so many indices are fixed */
} share;

struct entry {
    const char *name; /* in full: L[1,2] */
    span where;
    statement_kind origin;
    int position;
    int rank;              /* a table has indices, and its members have the values */
    entry *first, *last;   /* a table's members */
    entry *next;           /* member of the same table */
    struct grid *grid;     /* of a table, once it has been used as a vector or a matrix */
    const expr *symbol;    /* of a parameter or a state variable */
    const node *body;      /* NULL for a symbol */
    const share *share;    /* of the body, or of a symbol's default; NULL if it takes all */
    const node *signature; /* V(u), for what takes arguments */
    scope scope;

    entry_progress progress;
    int context;         /* the value holds in this one only, unless it is CONTEXT_ANY */
    const shaped *value; /* NULL after an error */
    const expr *defined;
    const node *rough; /* this and the next are from its trail */
    bool reads_override;

    bool is_argument;   /* it lasts for one call */
    bool is_value_name; /* of a discrete variable's value */
    int highest_order;  /* of a function's derivatives that are in use */
    union {
        const expr_function *function;
        int index; /* of a surface or symmetry; -1 after an error */
    };
    long size; /* of a function: the nodes of its body and of its derivatives in use */
};

typedef struct {
    interner places;
    LIST(entry *) entries;
} name_table;

/* What lowering an expression finds out besides its value. */
typedef struct {
    int first_condition; /* its domain is lowering.conditions from here on */
    const node *rough;   /* a part that a flow or a surface may not have */
    bool reads_context;
    bool reads_override; /* a parameter that -D replaced */
} trail;

/* A statement, in one round of the loops around it. For a statement that declares, one of its entries. */
typedef struct {
    const statement *statement;
    scope scope;
    entry *declared;
    const node *value; /* what follows that entry's name: a value, a default, a start or a period */
} task;

typedef struct {
    const node *target, *value; /* of a -D */
    bool is_used;
} override;

typedef enum {
    STAGE_NAMES,
    STAGE_STATE,
    STAGE_BRACKET,
    STAGE_FLOW,
    STAGE_FRICTION,
    STAGE_SYMMETRIES,
    STAGE_IMPACTS
} stage;

struct lowering {
    hybrid_system *system;
    arena *memory;
    expr_pool *pool;
    message_log log;
    bool has_failed; /* through an error outside the log, such as one that the mechanics reported */
    bool has_halted; /* at a limit */

    name_table values, surfaces, symmetries;
    name_table doubtful;   /* all that a statement with an error may have meant to declare */
    LIST(entry *) entries; /* the names of `values` that have no index, in order */
    LIST(task) tasks;
    LIST(override) overrides;
    int position;
    long steps;
    int stated_entries; /* of vectors and matrices in claims and columns, beyond the first of each */
    int nodes_paid;     /* the size of the pool when steps were last spent */

    stage stage;   /* the last that is over */
    stage derived; /* the last that ended without errors */
    const expr *bracket_defined;
    expr_map decided;   /* constant conditions */
    expr_map located;   /* the operations among the system's origins */
    expr_map gradients; /* of the operands of brackets */

    /* The expression at hand. */
    scope scope;
    int context, depth;
    trail trail;
    expr_list conditions;
    bool may_postpone;     /* needing another context is no error */
    bool is_tentative;     /* any error but a limit postpones */
    bool is_postponed;     /* the attempt is being dropped, to be made again later */
    LIST(entry *) waiting; /* see lower_with_waiting */
    int waiting_depth;
    bool has_left_out_marks; /* of some derivative outside a claim */
    bool has_noted_momenta;  /* see motion.c */
    bool is_probing;         /* the value is not wanted, so only a cycle or a limit is an error */

    quoted_identity *quoted; /* see quote.c; NULL while the model is loaded */
};

/* ---- faults.c ---- */

/* Logs an error, with the values of the indices in scope. Returns NULL. */
PRINTF_LIKE(3) void *fail(lowering *l, span where, const char *format, ...);
PRINTF_LIKE(5)
void *fail_with_note(lowering *l, span where, span other, const char *note, const char *format, ...);
/* Logs that a limit is passed, as "`what` the limit of N", and halts. Returns false. */
bool exceed(lowering *l, span where, const char *what, long limit);
bool is_sound(const lowering *l);      /* no error so far */
const char *index_values(lowering *l); /* " (i = 1, j = 2)", or "" */

/* ---- budget.c ---- */

enum { BYTES_PER_STEP = 16 }; /* of text that is copied */
bool spend(lowering *l, span where, long steps);
/* A node that a derivative or a substitution builds takes longer than one that the text spells out. */
enum { STEPS_PER_NODE = 3, STEPS_PER_DERIVED_NODE = 7 };
/* For all the nodes that were built since steps were last spent. */
bool pay_for_derived(lowering *l, span where);
const expr *checked_derivative(lowering *l, span where, const expr *value);
int count_nodes(const expr *root);
long cost_of_pass(const expr *traversed); /* such as a derivative */
bool pay_for(lowering *l, span where, const expr *traversed);

/* ---- names.c ---- */

entry *table_find(const name_table *table, const char *name);
entry *table_add(lowering *l, name_table *table, const char *name, span where); /* one that it lacks */
entry *find_visible(lowering *l, const char *name);                             /* NULL for an index too */
const local *find_local(lowering *l, const char *name);
void *fail_unknown(lowering *l, const name_table *table, const node *name);
entry *find_entry(lowering *l, const node *name);
entry *find_member(lowering *l, const name_table *names, const entry *table, const char *name, span where);
/* The place of the surface or symmetry that a name or an indexed name stands for, or -1. */
int find_labelled(lowering *l, const name_table *table, const node *reference);
const entry *find_label(lowering *l, const name_table *table, const node *reference); /* a friction too */
bool is_reserved(const char *name);                                                   /* t and pi */
const char *describe_entry(const entry *named);                                       /* "a parameter" */
void doubt_names(lowering *l, span where);

/* ---- indices.c ---- */

/* What a statement defines: x, x', q[i in 1..N]', V(u). */
typedef struct {
    span where;
    const node *name;
    const node *indexed, *signature; /* optional */
    bool is_primed;
} target;

enum { TARGET_INDEXED = 1, TARGET_PRIMED = 2, TARGET_CALLED = 4 };

typedef struct {
    const char *name; /* in full */
    scope scope;
    const share *share; /* see list_members */
} instance;

typedef struct {
    instance *items;
    int count, capacity;
    int rank; /* the number of indices in each name */
    bool has_failed;
} instance_list;

typedef struct {
    int count;
    long values[LIMIT_INDICES];
    const expr *varying[LIMIT_INDICES]; /* in place of a value, an index that reads discrete variables */
} subscripts;

bool read_target(lowering *l, const node *written, unsigned allowed, target *read);
/* A constant whole number; `what` is the subject of the error. */
bool lower_whole_number(lowering *l, const node *written, const char *what, long *value);
bool lower_range(lowering *l, const node *range, long *first, long *last);
/* Whether the range's filter, if it has one, lets the index in scope through. */
bool lower_filter(lowering *l, const node *range, bool *is_kept);
/* For q[1..3], that of a vector. It is a scalar's unless there are one or two ranges, and none has an index.
 */
shape shape_of_ranges(lowering *l, const target *written);
const node *with_joined_subscripts(lowering *l, const node *indexed); /* A[i][j] as A[i, j] */
bool lower_subscripts(lowering *l, const node *indexed, subscripts *at);
bool lower_varying_subscripts(lowering *l, const node *indexed, subscripts *at);
subscripts subscripts_in_name(const char *full_name);
bool may_bind(lowering *l, const char *name, span where);
/* Each way to fill in the subscripts, from `first` on. None after an error. */
instance_list expand_subscripts(lowering *l, const char *name, const node *first);
instance_list expand_target(lowering *l, const target *written);
/* The full name of table[subscripts]. */
enum { FULL_NAME_BYTES = LIMIT_NAME_BYTES + 16 * LIMIT_INDICES };
void spell_member(char out[FULL_NAME_BYTES], const char *name, const long *indices, int count);
bool member_name(lowering *l, const node *indexed, char name[FULL_NAME_BYTES]);
/* The same, but an index that reads a discrete variable gives false, and no error. */
bool constant_member_name(lowering *l, const node *indexed, char name[FULL_NAME_BYTES]);
/* The name with the indices of the loops around it, less the innermost `dropped`; NULL if there are too few.
 */
const char *name_in_loops(lowering *l, const char *name, int dropped);

/* ---- tables.c ---- */

/* The member that the first subscripts name. With too few of them, or with no table, it is `named` itself. */
entry *entry_at(lowering *l, entry *named, const subscripts *at, span where);
const shaped *subscripted_value(lowering *l, entry *named, const subscripts *at, span where);
/* Applies the subscripts from `first` on to a vector or a matrix. */
const shaped *pick(lowering *l, const shaped *value, const subscripts *at, int first, span where);
const shaped *lower_indexed(lowering *l, const node *written);
/* Sets the shape of the members that agree with this one in the first indices, and its place among them. */
bool place_in_slice(lowering *l, entry *table, const entry *member, int fixed, share *found);

/* ---- shares.c ---- */

/* The names that a definition declares, each with its share of the value. */
instance_list list_members(lowering *l, statement_kind kind, const target *read, const node *value);
scope scope_of_member(const lowering *l, const instance *member); /* the members of a table see each other */
const share *share_of_override(lowering *l, const override *given, entry *table, const entry *member);
const shaped *lower_share(lowering *l, const entry *member);

/* ---- values.c ---- */

/* Between these two, the domain and the other findings are kept apart from those of the whole. */
trail trail_begin(lowering *l);
const expr *trail_end(lowering *l, trail outer); /* the domain */
void require(lowering *l, const expr *condition);
const expr *take_conditions(lowering *l, int first); /* off the stack, as one */
const expr *conjunction(lowering *l, const expr **conditions, int count);

/* For what needs another context: drops the attempt, if it may be dropped. Returns whether it was. */
bool postpone(lowering *l);
bool settle_entry(lowering *l, entry *named, span use);
const shaped *entry_value(lowering *l, entry *named, span use); /* of one that is no table */
const shaped *lower_name(lowering *l, const node *name);

/* All the entries have one domain: that of the expression as it was written. */
typedef struct {
    const shaped *value;
    const expr *defined;
} shaped_formula;

formula formula_at(shaped_formula whole, int place);
formula scalar_formula(lowering *l, shaped_formula whole, span where);

typedef enum { WANT_NUMBER, WANT_SMOOTH, WANT_CONDITION } wanted;
/* A whole expression of a statement, with its domain. */
formula lower_formula(lowering *l, const node *written, wanted kind);
shaped_formula lower_shaped_formula(lowering *l, const node *written, wanted kind);
shaped_formula lower_difference(lowering *l, const node *left, const node *right, wanted kind);
shaped_formula entry_formula(lowering *l, entry *named, wanted kind);
formula default_formula(lowering *l, const task *declaration); /* of a parameter or a discrete variable */
/* Whether the value reads only symbols with these roles; `what` is the subject of the error. */
bool check_roles(lowering *l, const expr *value, unsigned roles, span where, const char *what);
const node *without_groups(const node *written);
bool is_equation(const node *written);

/* ---- arithmetic.c, conditions.c, calls.c, builtins.c, derivatives.c, motion.c: one node ---- */

typedef const shaped *node_lowering(lowering *l, const node *written);

const shaped *lower_any(lowering *l, const node *written);
const shaped *lower_shaped(lowering *l, const node *written); /* anything but a condition */
const expr *lower_number(lowering *l, const node *written);
const expr *lower_condition(lowering *l, const node *written);
/* The value, unless it is past a limit. */
const expr *checked(lowering *l, span where, const expr *value);
/* Adds to the domain. If the condition is plainly false, it is an error with this reason. */
bool demand(lowering *l, const expr *condition, span where, const char *reason);
bool demand_nonzero(lowering *l, span where, const expr *value, const char *reason);
const expr *reciprocal(lowering *l, span where, const expr *divisor, const char *reason);
const expr *combine(lowering *l, span where, bool is_sum, expr_list *operands);
void operands_push(expr_list *operands, const expr *operand); /* on the heap, until `combine` */
const expr *raise_to(lowering *l, const node *written, const expr *base, const expr *exponent);

/* Folds a condition on constants, such as pi < 4, where that can be proved. */
const expr *decide_constants(lowering *l, const expr *condition);
bool is_plainly_zero(lowering *l, const expr *value); /* with each quaternion of unit length */
node_lowering lower_comparison, lower_connective, lower_if, lower_call;
/* The body of what has arguments, with an entry for each of them. */
const shaped *lower_body(lowering *l, const entry *named, entry *arguments);
entry formal_entry(lowering *l, const expr *symbol);

bool check_arity(lowering *l, const node *call, const char *name, int least, int most);
bool lower_arguments(lowering *l, const node *call, const expr **arguments);
const expr *square_root(lowering *l, const node *call, const expr *u);
bool is_builtin(const char *name);
node_lowering call_builtin;
int builtin_names(const char **names); /* at most MAX_BUILTIN_NAMES */
enum { MAX_BUILTIN_NAMES = 80 };

node_lowering lower_diff, lower_grad, lower_rate, lower_after, lower_energy, lower_momentum, lower_reaction;
node_lowering lower_prime, lower_bracket, lower_direction;
bool has_bracket(lowering *l, span where); /* else it reports why not */
const shaped *velocity_of(lowering *l, const node *written, const shaped *f);
/* The symbols that an operator such as diff() is by. */
const shaped *lower_variables(lowering *l, const node *written, const char *operator_name);

/* ---- matrix_functions.c, coefficients.c ---- */

node_lowering lower_dot, lower_cross, lower_norm, lower_outer, lower_hat, lower_diag, lower_eye;
node_lowering lower_transpose, lower_trace, lower_det, lower_inv, lower_solve, lower_coeff;

/* ---- modes.c ---- */

void name_values(lowering *l, variable *named, const node *names);
void assume_named_values(lowering *l);
/* The `when` of a force or constraint; EXPR_TRUE if `written` is NULL. */
formula lower_mode_condition(lowering *l, const node *written);
/* The value while the condition holds, and else 0. */
formula while_holding(lowering *l, formula condition, formula value);

/* ---- records.c ---- */

/* `table` is the path or the matrix, and the interpolation may follow it. */
void define_record(lowering *l, entry *named, const node *table);

/* ---- lookups.c ---- */

/* A *candidate*: constant subscripts that an index on discrete variables may come to, and the condition that
 * it does. */
typedef struct {
    subscripts at;
    const expr *is_picked;
} index_choice;

typedef LIST(index_choice) index_choices;

bool any_varies(const subscripts *at);
/* For the subscripts that the table itself takes. None after an error. */
index_choices list_candidates(lowering *l, const entry *table, const subscripts *at, span where);
/* The formula, with no value where no candidate is picked. */
formula within_candidates(lowering *l, index_choices candidates, formula value, span where);
/* Like subscripted_value and pick, for subscripts that may vary. */
const shaped *look_up(lowering *l, entry *named, const subscripts *at, span where);
const shaped *look_up_in_value(lowering *l, const shaped *value, const subscripts *at, int first, span where);

/* ---- origins.c ---- */

/* Records where the operation that gave this value was written. Returns the value, which may be NULL. */
const expr *locate(lowering *l, origin_kind kind, span where, const expr *value);
/* Records the system's origins from `first` on once more, with a value in the place of a symbol. */
void locate_substituted(lowering *l, int first, const expr *symbol, const expr *value);

/* ---- quote.c ---- */

/* A symbol for the node if it is a name or an operator, and else what `plainly` makes of it. */
const shaped *lower_quoting(lowering *l, const node *written, node_lowering *plainly);

/* ---- kinks.c ---- */

/* Whether a derivative gets its marks here. If not, whatever holds it is lowered again for a claim. */
bool takes_marks(lowering *l);
/* Starts the second lowering of what a run reads by its formula, and a proof relies on. Returns whether one
 * is needed, in which case the caller restores CONTEXT_PLAIN. */
bool begin_marking(lowering *l);
bool has_marks(lowering *l, const expr *defined); /* which may be NULL */
/* The marks in a domain, as a condition, with the part of that domain on which the prover must judge them. */
formula marks_of(lowering *l, const expr *marked);
/* For the derivative of f by one symbol, or by all that moves if `by` is NULL. */
void require_off_kinks(lowering *l, span where, const expr *f, const expr *by);
/* An open claim is given up if it asks how f depends on anything, and f may hold an unknown rate. */
void require_known(lowering *l, const expr *f);
/* Returns the rates of f, or the reactions if f is NULL. Their conditions begin at `first`. */
const shaped *marked_readings(lowering *l, span where, int first, const shaped *f, const shaped *rates);

/* ---- The passes, in order ---- */

void declare_statements(lowering *l, const statement *first);
void define_function(lowering *l, entry *named);
const override *find_override(lowering *l, const target *written, const char *full_name);
bool is_overridden(const lowering *l, const target *written); /* in any of its members */
void check_overrides(lowering *l);
void check_unused_body(lowering *l, const entry *named);
void arrange_state(lowering *l);
void lower_parameters(lowering *l);
void lower_dynamics(lowering *l);
void lower_constraints(lowering *l, expr_list *domain);
void lower_symmetries(lowering *l, diagnostics *report);
void lower_assumptions(lowering *l);
void lower_start(lowering *l);
void lower_frictions(lowering *l);
void lower_surfaces(lowering *l);
void lower_claims(lowering *l);
void lower_figures(lowering *l);
/* The two sides of an identity, in one shape. */
bool lower_sides(lowering *l, const node *equation, shaped_formula sides[2]);

/* Runs over the tasks, each in its scope. */
#define EACH_TASK(each, l) \
    for (const task *each = next_task(l, NULL); each; each = next_task(l, each)) /* NOLINT */
const task *next_task(lowering *l, const task *previous);

/* ---- assignments.c ---- */

/* What a statement gives its targets. A jump is the value after an impact. */
typedef enum { ASSIGN_VALUE, ASSIGN_JUMP, ASSIGN_RATE, ASSIGN_FORCE } assigning;

/* Adds what one definition assigns. A variable that `given` has seen is an error; with no `given`, it is not.
 */
void lower_assignments(lowering *l, const node *definition, assigning how, wanted kind, expr_map *given,
                       assignment_list *list);
/* The symbols of the state variables that a target stands for. */
const shaped *find_variables(lowering *l, const target *written, const subscripts *at, assigning how);

#endif
