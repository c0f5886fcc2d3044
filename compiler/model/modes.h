/* The values that discrete variables may take: those that have names, and those that keep each index inside
 * its table. A *rule* is a condition on the discrete variables and the parameters, named by a clause that
 * says how it is broken. */
#ifndef MODEL_MODES_H
#define MODEL_MODES_H

#include "model/system.h"

/* A table's entry at an index that reads discrete variables: if(is_inside, entry, undefined). */
typedef struct table_lookup {
    const char *name; /* up[gear] */
    const expr *value, *is_inside;
    span where;
} table_lookup;

/* The condition that the variable has one of its named values, under the name `phase in {flight, stance}`. */
term modes_named_values(const hybrid_system *system, const variable *named);

/* The rules under which evaluating the roots reads no table outside its range. */
term_list modes_rules_for(const hybrid_system *system, expr_list roots);
/* The rules of a run: those for the flow, the surfaces and the guards, and those of the named values. */
term_list modes_rules(const hybrid_system *system);
const expr *modes_all_hold(const hybrid_system *system, term_list rules);

/* The value, or none where its rules are broken. A comparison would otherwise hide a missing entry. */
const expr *modes_checked(const hybrid_system *system, const expr *value);

#endif
