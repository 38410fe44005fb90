/* The built-in stages, as functions. Each takes over its input, which may be any generator of
 * records or of bytes, and returns a pipeline. Strings are copied. Nothing is checked or run before
 * the first pull, so one look at gp_error_of, at the end, covers the whole chain.
 *
 * `options` is what the command line would have, with shell-like quoting, or NULL. Every other
 * string is one argument as it stands. */
#ifndef GENPIPE_STAGES_H
#define GENPIPE_STAGES_H

#include "pipeline.h"

#include <stdio.h>

GP_DECLARATIONS_BEGIN

/* ---- Sources. A name serves for messages, and its extension for the format. ---- */

GP_API gp_gen *gp_read(const char *path);
GP_API gp_gen *gp_read_paths(const char *const *paths, size_t count);

/* One share of them, from 1. In a file that this cuts, lines are not known: records count theirs
 * from the cut, starting at a multiple of 2^48. */
GP_API gp_gen *gp_read_part(const char *const *paths, size_t count, int part, int parts);

/* These borrow the descriptor, the file or the bytes until the pipeline ends, and close nothing. */
GP_API gp_gen *gp_read_fd(int descriptor, const char *name);
GP_API gp_gen *gp_read_file(FILE *file, const char *name);
GP_API gp_gen *gp_read_memory(const void *data, size_t size, const char *name);

/* A stop of INT64_MAX is no end. */
GP_API gp_gen *gp_range(int64_t start, int64_t stop);

/* ---- From bytes to records. Both are put in if they are left out. ---- */

GP_API gp_gen *gp_decompress(gp_gen *input);
GP_API gp_gen *gp_parse(gp_gen *input, const char *options);

/* ---- Record by record ---- */

GP_API gp_gen *gp_filter(gp_gen *input, const char *expression);
GP_API gp_gen *gp_search(gp_gen *input, const char *regex, const char *options);
GP_API gp_gen *gp_map(gp_gen *input, const char *assignments);
GP_API gp_gen *gp_map_each(gp_gen *input, const char *columns, const char *expression);
GP_API gp_gen *gp_select(gp_gen *input, const char *columns);
GP_API gp_gen *gp_drop(gp_gen *input, const char *columns);
GP_API gp_gen *gp_rename(gp_gen *input, const char *pairs);
GP_API gp_gen *gp_rename_each(gp_gen *input, const char *expression);
GP_API gp_gen *gp_unpivot(gp_gen *input, const char *columns, const char *options);
GP_API gp_gen *gp_fill_down(gp_gen *input, const char *columns); /* the stage `fill` */
GP_API gp_gen *gp_explode(gp_gen *input, const char *column, const char *options);
GP_API gp_gen *gp_flatten(gp_gen *input);
GP_API gp_gen *gp_head(gp_gen *input, int64_t count);
GP_API gp_gen *gp_skip(gp_gen *input, int64_t count);
GP_API gp_gen *gp_tee(gp_gen *input, const char *path);

/* ---- With callbacks ----
 * A callback gets g in order to call gp_reject, gp_fail or gp_textf. The context is borrowed until
 * the pipeline ends. */

typedef enum gp_threading {
    GP_SERIAL,  /* called on the caller's thread, in order, and only as records are needed */
    GP_PARALLEL /* safe to call on several threads at once, and ahead of need */
} gp_threading;

typedef bool gp_record_test(gp_gen *g, const gp_record *record, void *context);

/* Text in the value must be the record's, gp_textf's, or outlive the next call. After gp_reject or
 * gp_fail, return gp_invalid(). */
typedef gp_value gp_record_function(gp_gen *g, const gp_record *record, void *context);

GP_API gp_gen *gp_filter_with(gp_gen *input, gp_record_test *test, void *context,
                              gp_threading threading);
GP_API gp_gen *gp_map_with(gp_gen *input, const char *column, gp_record_function *compute,
                           void *context, gp_threading threading);

/* In a callback: a string that lasts until the next record. GP_INVALID if that has failed g. */
GP_API gp_value gp_textf(gp_gen *g, const char *format, ...) GP_PRINTF(2, 3);

/* ---- The whole stream ---- */

GP_API gp_gen *gp_count(gp_gen *input);
GP_API gp_gen *gp_list_columns(gp_gen *input); /* the stage `columns` */
GP_API gp_gen *gp_aggregate(gp_gen *input, const char *assignments, const char *options);
GP_API gp_gen *gp_freq(gp_gen *input, const char *columns);
GP_API gp_gen *gp_pivot(gp_gen *input, const char *column, const char *aggregate,
                        const char *options);
GP_API gp_gen *gp_window(gp_gen *input, const char *assignments, const char *options);
GP_API gp_gen *gp_join(gp_gen *input, const char *path, const char *options);

/* For these two, NULL is all the columns. */
GP_API gp_gen *gp_stats(gp_gen *input, const char *columns);
GP_API gp_gen *gp_uniq(gp_gen *input, const char *columns);

GP_API gp_gen *gp_sort(gp_gen *input, const char *keys);
GP_API gp_gen *gp_top(gp_gen *input, int64_t count, const char *keys, const char *options);
GP_API gp_gen *gp_tail(gp_gen *input, int64_t count);
GP_API gp_gen *gp_sample_records(gp_gen *input, int64_t count, const char *options);

/* ---- From records to bytes. Both are put in before a sink if they are left out. ---- */

GP_API gp_gen *gp_format(gp_gen *input, const char *options);
GP_API gp_gen *gp_compress(gp_gen *input, const char *options);

/* In place of gp_format. The chart is "bar", "line", or "hist", for which y is NULL. */
GP_API gp_gen *gp_plot(gp_gen *input, const char *chart, const char *x, const char *y,
                       const char *options);

/* ---- Sinks. They yield nothing: call gp_run. ---- */

GP_API gp_gen *gp_write(gp_gen *input, const char *path);
GP_API gp_gen *gp_split(gp_gen *input, const char *pattern, const char *options);

/* These borrow the descriptor or the file, and flush but do not close it. */
GP_API gp_gen *gp_write_fd(gp_gen *input, int descriptor);
GP_API gp_gen *gp_write_file(gp_gen *input, FILE *file);

/* Only at a clean end, sets *data to the bytes and a NUL, which the caller frees with free. */
GP_API gp_gen *gp_write_memory(gp_gen *input, char **data, size_t *size);

GP_DECLARATIONS_END

#endif
