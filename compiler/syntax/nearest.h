/* What a misspelt word was meant to be. */
#ifndef SYNTAX_NEAREST_H
#define SYNTAX_NEAREST_H

/* The candidate that `name` most likely misspells, or NULL. */
const char *nearest_name(const char *name, const char *const *candidates, int count);

#endif
