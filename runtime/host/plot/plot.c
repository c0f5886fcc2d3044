/* The numbers to be drawn stream into a script, as gnuplot's data blocks, and the commands follow once their
 * extent is known. gnuplot reads that script and writes to its standard output: it never sees a file name. */
#include "host/plot/script.h"

#include "host/digits.h"
#include "host/heap.h"
#include "host/process.h"
#include "host/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char GNUPLOT[] = "gnuplot";

struct plot {
    plot_design design;
    plot_summary data;
    FILE *script, *impacts;
    FILE *image, *messages; /* from gnuplot */
    long run;
    double first[PLOT_MAX_SERIES];
};

plot *plot_create(const plot_design *design)
{
    plot *picture = heap_allocate(1, sizeof *picture);
    picture->design = *design;
    for (int i = 0; i < design->count; i++)
        picture->data.extents[i] = (extent){INFINITY, -INFINITY};
    picture->script = scratch_file();
    picture->impacts = scratch_file();
    picture->image = scratch_file();
    picture->messages = scratch_file();
    if (!picture->script || !picture->impacts || !picture->image || !picture->messages) {
        plot_destroy(picture);
        return NULL;
    }
    fputs("$rows << END\n", picture->script);
    fputs("END\n$impacts << END\n", picture->impacts);
    return picture;
}

static void close_if_open(FILE *file)
{
    if (file)
        fclose(file);
}

void plot_destroy(plot *picture)
{
    if (!picture)
        return;
    close_if_open(picture->script);
    close_if_open(picture->impacts);
    close_if_open(picture->image);
    close_if_open(picture->messages);
    free(picture);
}

static void write_values(plot *picture, FILE *to, const double *row)
{
    for (int i = 0; i < picture->design.count; i++) {
        const plot_series *series = &picture->design.series[i];
        double value = row[series->column];
        if (picture->data.rows == 0)
            picture->first[i] = value;
        if (series->is_drift)
            value -= picture->first[i];
        if (series->period > 0)
            value = remainder(value, series->period);
        extent *seen = &picture->data.extents[i];
        *seen = (extent){fmin(seen->least, value), fmax(seen->most, value)};
        fputs(digits_of(value).text, to);
        fputc(' ', to);
    }
}

void plot_add_row(plot *picture, const double *row)
{
    write_values(picture, picture->script, row);
    fprintf(picture->script, "%u\n", plot_colour(picture->run));
    picture->data.rows++;
}

void plot_add_impact(plot *picture, const double *before, const double *after)
{
    if (picture->design.style != PLOT_CURVE)
        return;
    /* The curve runs right up to the impact, and begins anew after it. */
    plot_add_row(picture, before);
    fputc('\n', picture->script);
    plot_add_row(picture, after);
    write_values(picture, picture->impacts, before);
    write_values(picture, picture->impacts, after);
    fputc('\n', picture->impacts);
    picture->data.impacts++;
    for (int i = 0; i < picture->design.count; i++) {
        const int column = picture->design.series[i].column;
        picture->data.jumps[i] |= before[column] != after[column];
    }
}

void plot_next_run(plot *picture)
{
    picture->run += picture->data.rows > 0;
}

bool plot_is_possible(void)
{
    char path[PATH_MAX];
    return process_find(GNUPLOT, path);
}

static bool finish_script(plot *picture)
{
    if (fflush(picture->impacts) != 0 || ferror(picture->impacts))
        return false;
    rewind(picture->impacts);
    for (int c = 0; (c = getc(picture->impacts)) != EOF;)
        putc(c, picture->script);
    fputs("END\n", picture->script);
    plot_write_commands(picture->script, &picture->design, &picture->data);
    return fflush(picture->script) == 0 && !ferror(picture->script) &&
           lseek(fileno(picture->script), 0, SEEK_SET) == 0;
}

static void read_back(FILE *file, buffer *contents)
{
    char block[BUFSIZ];
    for (ssize_t length = 0;
         (length = pread(fileno(file), block, sizeof block, (off_t)contents->length)) > 0;)
        buffer_append(contents, block, (size_t)length);
}

plot_outcome plot_draw(plot *picture, output *file, buffer *complaint)
{
    if (picture->data.rows == 0)
        return PLOT_EMPTY;
    if (!finish_script(picture))
        return PLOT_NO_ROOM;
    /* Unless its standard input is named as a file, gnuplot reads it a byte at a time. */
    const char *const words[] = {GNUPLOT, "--default-settings", "/dev/stdin", NULL};
    const int status =
        process_run(words, fileno(picture->script), fileno(picture->image), fileno(picture->messages));
    /* The image passes through here because gnuplot does not notice a full disk. */
    buffer image = {0};
    read_back(picture->image, &image);
    const bool is_drawn = status == 0 && image.length > 0;
    if (is_drawn) {
        if (picture->design.format == PLOT_TEXT && image.bytes[image.length - 1] != '\n')
            buffer_append(&image, "\n", 1);
        csv_flush(&image, file, 1);
    } else {
        read_back(picture->messages, complaint);
        buffer_append(complaint, "", 1);
    }
    free(image.bytes);
    return is_drawn ? PLOT_DRAWN : PLOT_FAILED;
}
