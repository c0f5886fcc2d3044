/* From a system to C. */
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "base/text.h"
#include "emit/plan.h"
#include "model/start.h"

/* What a page or an FMU needs beside the table NAME_model. */
typedef struct {
    const start_plan *start;
    const char *const *column_names;
    int column_count;
    bool with_drawing;
} export_options;

typedef struct {
    const char *prefix; /* a C identifier: the NAME of NAME_rhs */
    bool single;        /* float instead of double */
    bool for_run;    /* for `hamc run`: only the table NAME_model, in one file that includes the runtime's */
    bool variations; /* ham_model.variations */
    bool jacobian;   /* ham_model.jacobian */
    bool features;   /* ham_model.features */
    bool lanes;      /* jets for many runs at once */
    bool crowds;     /* with for_run: many walls may become a ham_crowd */
    bool python;     /* NAME.py too */
    const export_options *exported; /* optional, with for_run */
} emit_options;

typedef struct {
    const char *name;
    text contents;
} emitted_file;

typedef LIST(emitted_file) emitted_files;

/* What keeps a model from being a crowd. */
typedef struct {
    span where;
    const char *why; /* NULL if it is one, or would gain nothing by it */
} crowd_obstacle;

/* The model's files; with for_run, just one. There are none if it has more than LIMIT_FOLLOWED surfaces and
 * is no crowd. The text depends on nothing but the arguments. */
emitted_files emit_model(const hybrid_system *system, const emit_options *options, crowd_obstacle *obstacle);

/* The sources and headers of runtime/core, which are built into the compiler. */
emitted_files emit_runtime(arena *memory, bool single);

/* Is this the text of a NAME.h that computes in float? */
bool emit_is_float_header(const char *header);

void emitted_files_clear(emitted_files *files);

#endif
