/* The look of a picture. Ranges are set here, since gnuplot's own fail on a constant, and a user's text gets
 * into the script only through write_label, which lets nothing through that means anything to gnuplot. */
#include "host/plot/script.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

enum { MAX_LABEL = 80, MANY_IMPACTS = 60, MOST_IMPACTS_MARKED = 2000, MANY_ROWS = 5000 };
enum {
    WIDE_PIXELS = 960,
    SQUARE_PIXELS = 680,
    PANEL_PIXELS = 170,
    FRAME_PIXELS = 110,
    PIXELS_PER_INCH = 120
};
enum { TEXT_COLUMNS = 79, TEXT_PANEL_LINES = 9, TEXT_LINES = 24 };

static const double MARGIN = 0.04;          /* around the data, as a share of its extent */
static const double SMALLEST_EXTENT = 1e-9; /* relative to the values: less is drawn as a constant */
static const unsigned IMPACT_COLOUR = 0xC8372D;

unsigned plot_colour(long index)
{
    static const unsigned palette[] = {0x1F5FA8, 0xE08A1E, 0x1B9E77, 0x8456B0, 0xD1457F,
                                       0x3FA7D6, 0x8C6239, 0x7A9A1E, 0x444444, 0xC8372D};
    return palette[(size_t)index % (sizeof palette / sizeof *palette)];
}

static bool is_harmless(int32_t character)
{
    const utf8proc_category_t category = utf8proc_category(character);
    const bool is_letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MN;
    return is_letter || (character < 0x80 && (isdigit(character) || strchr(" _-+.,/=()[]", character)));
}

/* Within single quotes. A prime becomes the sign U+2032, which ends no string. */
static void write_label(FILE *script, const char *text)
{
    for (int i = 0; *text && i < MAX_LABEL; i++) {
        int32_t character;
        const utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &character);
        if (length > 0 && is_harmless(character))
            fwrite(text, 1, (size_t)length, script);
        else
            fputs(*text == '\'' ? "\xE2\x80\xB2" : " ", script);
        text += length > 0 ? length : 1;
    }
}

static void set_label(FILE *script, const char *what, const char *text, const char *suffix)
{
    fprintf(script, "set %s '", what);
    write_label(script, text);
    fprintf(script, "%s'\n", suffix);
}

static void label_axis(FILE *script, const char *what, const plot_series *series)
{
    set_label(script, what, series->name,
              series->is_drift     ? " drift"
              : series->period > 0 ? " (wrapped)"
                                   : "");
}

static int panel_count(const plot_design *design)
{
    return design->series[design->count - 1].panel + 1;
}

static int pixel_height(const plot_design *design)
{
    const int panels = panel_count(design);
    return design->is_timeline ? FRAME_PIXELS + PANEL_PIXELS * (panels < 2 ? 2 : panels) : SQUARE_PIXELS - 60;
}

static void write_terminal(FILE *script, const plot_design *design)
{
    const int width = design->is_map ? SQUARE_PIXELS : WIDE_PIXELS, height = pixel_height(design);
    const int text_lines = TEXT_LINES + TEXT_PANEL_LINES * (panel_count(design) - 1);
    fputs("set encoding utf8\nset terminal ", script);
    if (design->format == PLOT_PNG)
        fprintf(script, "pngcairo size %d,%d font 'sans,11'", width, height);
    else if (design->format == PLOT_SVG)
        fprintf(script, "svg size %d,%d dynamic background 'white' font 'sans-serif,14'", width, height);
    else if (design->format == PLOT_PDF)
        fprintf(script, "pdfcairo size %g,%g font 'sans,12'", (double)width / PIXELS_PER_INCH,
                (double)height / PIXELS_PER_INCH);
    else
        fprintf(script, "dumb nofeed size %d,%d", TEXT_COLUMNS, text_lines);
    fputs(" noenhanced\nset tics nomirror out scale 0.6\nset border 3 linecolor '#555555'\n", script);
    if (design->format != PLOT_TEXT)
        fputs("set grid back linetype 1 linewidth 0.6 linecolor '#E6E6E6'\n", script);
}

static void set_range(FILE *script, const char *axis, extent seen, double margin)
{
    const double size = fmax(fabs(seen.least), fabs(seen.most)), width = seen.most - seen.least;
    const double room = width > SMALLEST_EXTENT * size ? margin * width : size > 0 ? size / 10 : 1;
    fprintf(script, "set %srange [%.17e:%.17e]\n", axis, seen.least - room, seen.most + room);
    /* Enough digits to tell the ticks apart. */
    const int digits = 4 + (int)fmax(0, log10(size / (width + 2 * room)));
    fprintf(script, "set format %s '%%.%dg'\n", axis, digits < 6 ? 6 : digits);
}

/* About the same ink, however many dots there are. */
static double dot_size(const plot_design *design, long rows)
{
    const double size = fmin(fmax(28 / sqrt((double)rows), 0.12), 0.8);
    return design->format == PLOT_PNG ? size : size * 0.7;
}

static void draw_series(FILE *script, const plot_design *design, const plot_summary *data, int i, int place)
{
    const bool is_text = design->format == PLOT_TEXT;
    const bool is_dense =
        data->rows > MANY_ROWS || data->impacts > MANY_IMPACTS || design->series[i].is_drift;
    fprintf(script, "$rows using 1:%d", i + 1);
    if (design->style == PLOT_ORBITS)
        fprintf(script, ":%d", design->count + 1);
    if (design->style == PLOT_CURVE)
        fprintf(script, " with lines linewidth %g", is_dense ? 0.8 : 1.6);
    else if (is_text)
        fprintf(script, " with points pointtype '%c'", ".+x#"[place % 4]);
    else
        fprintf(script, " with points pointtype 7 pointsize %g linewidth 0.3", dot_size(design, data->rows));
    if (design->style == PLOT_ORBITS)
        fputs(" linecolor rgb variable", script);
    else if (!is_text)
        fprintf(script, " linecolor '#%06X'", plot_colour(place));
    fputs(" title '", script);
    write_label(script, design->series[i].name);
    fputs("', ", script);
}

/* A dashed line for each jump, and a dot where the motion goes on. */
static void draw_impacts(FILE *script, const plot_design *design, const plot_summary *data, int i)
{
    const int x_after = design->count + 1, y_after = design->count + i + 1;
    if (data->impacts == 0 || data->impacts > MOST_IMPACTS_MARKED)
        return;
    if (design->format == PLOT_TEXT) {
        fprintf(script, "$impacts using %d:%d with points pointtype 'o' notitle, ", x_after, y_after);
        return;
    }
    if (data->jumps[0] || data->jumps[i])
        fprintf(script,
                "$impacts using 1:%d:($%d-$1):($%d-$%d) with vectors nohead dashtype (4,4) linewidth 0.8 "
                "linecolor '#60%06X' notitle, ",
                i + 1, x_after, y_after, i + 1, IMPACT_COLOUR);
    if (!design->series[i].is_drift)
        fprintf(script,
                "$impacts using %d:%d with points pointtype 7 pointsize %g linecolor '#%06X' notitle, ",
                x_after, y_after, data->impacts > MANY_IMPACTS ? 0.35 : 0.6, IMPACT_COLOUR);
}

/* Draws the series from `first` up to `end`, which share a panel. */
static void draw_panel(FILE *script, const plot_design *design, const plot_summary *data, int first, int end)
{
    extent seen = data->extents[first];
    for (int i = first; i < end; i++)
        seen = (extent){fmin(seen.least, data->extents[i].least), fmax(seen.most, data->extents[i].most)};
    set_range(script, "y", seen, MARGIN);
    if (end - first == 1) {
        label_axis(script, "ylabel", &design->series[first]);
        fputs("unset key\n", script);
    } else {
        set_label(script, "ylabel", design->series[first].is_drift ? "drift" : "value", "");
        fputs("set key at graph 1,1 left top Left reverse samplen 1.5\n", script);
        if (design->format == PLOT_TEXT || !design->is_timeline)
            fputs("set key outside right top\n", script);
    }
    fputs("plot ", script);
    for (int i = first; i < end; i++) {
        draw_series(script, design, data, i, i - first);
        draw_impacts(script, design, data, i);
    }
    fputs("NaN notitle\n", script);
}

static bool has_key(const plot_design *design)
{
    return design->count - 1 > panel_count(design);
}

/* Panels of one width, with the horizontal axis labelled under the last alone. */
static void place_panel(FILE *script, const plot_design *design, int panel)
{
    const double height = pixel_height(design), top = 1 - 45 / height, bottom = 65 / height,
                 gap = 22 / height;
    const double each = (top - bottom + gap) / panel_count(design);
    fprintf(script, "set lmargin at screen 0.13\nset rmargin at screen %g\n", has_key(design) ? 0.85 : 0.97);
    fprintf(script, "set tmargin at screen %g\nset bmargin at screen %g\n", top - panel * each,
            top - (panel + 1) * each + gap);
}

void plot_write_commands(FILE *script, const plot_design *design, const plot_summary *data)
{
    const int panels = panel_count(design);
    write_terminal(script, design);
    set_label(script, "title", design->title, "");
    if (design->is_map && design->format != PLOT_TEXT)
        fputs("set size ratio -1\n", script);
    if (panels > 1)
        fprintf(script, "set multiplot layout %d,1\n", panels);
    for (int panel = 0, first = 1, end = 1; panel < panels; panel++, first = end) {
        while (end < design->count && design->series[end].panel == panel)
            end++;
        set_range(script, "x", data->extents[0], design->is_timeline ? 0 : MARGIN / 2);
        if (panel == panels - 1)
            label_axis(script, "xlabel", &design->series[0]);
        else
            fputs("set format x ''\n", script);
        if (design->is_timeline)
            place_panel(script, design, panel);
        draw_panel(script, design, data, first, end);
        fputs("unset title\n", script);
    }
    if (panels > 1)
        fputs("unset multiplot\n", script);
}
