/* The line is redrawn after a carriage return and wiped with spaces, which any terminal understands. */
#include "host/progress.h"

#include "host/clock.h"

#include <stdio.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.2;
enum { LINE_WIDTH = 72, BAR_WIDTH = 20, MINUTE = 60, HOUR = 3600, DAY = 86400 };

progress progress_begin(bool results_are_on_terminal)
{
    const double now = wall_seconds();
    return (progress){.is_wanted = isatty(STDERR_FILENO) && !results_are_on_terminal,
                      .began = now,
                      .due = now + QUIET_SECONDS};
}

bool progress_is_due(progress *line)
{
    const double now = wall_seconds();
    if (now < line->due)
        return false;
    line->due = now + REDRAW_SECONDS;
    return true;
}

void progress_show(progress *line, double fraction, const char *position)
{
    if (!line->is_wanted)
        return;
    char text[2 * LINE_WIDTH], estimate[LINE_WIDTH / 2] = "";
    if (fraction > 0) {
        const double left = (wall_seconds() - line->began) * (1 - fraction) / fraction;
        const double unit = left > 2 * DAY ? DAY : left > 2 * HOUR ? HOUR : left > 2 * MINUTE ? MINUTE : 1;
        const char *name = unit == DAY ? "days" : unit == HOUR ? "h" : unit == MINUTE ? "min" : "s";
        snprintf(estimate, sizeof estimate, ", %.0f %s left", left / unit, name);
    }
    snprintf(text, sizeof text, "[%-*.*s] %3d%%  %s%s", BAR_WIDTH, (int)(fraction * BAR_WIDTH),
             "####################", (int)(100 * fraction), position, estimate);
    fprintf(stderr, "\r%-*.*s", LINE_WIDTH, LINE_WIDTH, text);
    line->is_shown = true;
}

void progress_clear(progress *line)
{
    if (line->is_shown)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    line->is_shown = false;
}
