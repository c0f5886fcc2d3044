/* A line on the terminal that says how far a long computation has come. */
#ifndef HOST_PROGRESS_H
#define HOST_PROGRESS_H

#include <stdbool.h>

typedef struct {
    bool is_wanted, is_shown;
    double began, due;
} progress;

/* Nothing is shown unless standard error is a terminal that the results do not go to. */
progress progress_begin(bool results_are_on_terminal);
/* Is it time for progress_show? That is a few times a second, once the work has proved to be long. */
bool progress_is_due(progress *line);
void progress_show(progress *line, double fraction, const char *position);
void progress_clear(progress *line); /* before any other message */

#endif
