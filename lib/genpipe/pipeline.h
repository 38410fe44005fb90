/* Pipelines. One is a generator that plans its stages at the first pull, puts in those that were
 * left out, and yields from the last. Building one runs nothing. */
#ifndef GENPIPE_PIPELINE_H
#define GENPIPE_PIPELINE_H

#include "stage.h"

GP_DECLARATIONS_BEGIN

/* From the command's own text, with shell-like quoting, or from its arguments less the program's
 * name. Options such as --threads come first. The words are copied. */
GP_API gp_gen *gp_pipeline(const char *text);
GP_API gp_gen *gp_pipeline_argv(int argc, const char *const *argv);

/* The same, after an input, which they take over: a pipeline, or any generator of records or of
 * bytes. Options alone, as in "--threads 1", set those of the whole chain. */
GP_API gp_gen *gp_pipe(gp_gen *input, const char *text);
GP_API gp_gen *gp_pipe_argv(gp_gen *input, int argc, const char *const *argv);

/* Makes a stage of your own known by name to the whole chain, and returns that. The descriptor is
 * borrowed for as long as the pipeline lives. */
GP_API gp_gen *gp_register(gp_gen *pipeline, const gp_stage *stage);

/* Declares `record` and runs the loop for each one. Afterwards, check gp_error_of(g). */
#define GP_FOR_EACH_RECORD(record, g) for (const gp_record *record; ((record) = gp_next_record(g));)

/* The next record, borrowed until the next pull. NULL at the end, and if g fails, as it does by
 * yielding anything else. */
GP_API const gp_record *gp_next_record(gp_gen *g);

/* Pulls it to its end. A pipeline that has not started runs as the command would: what no stage
 * writes goes to descriptor 1, past stdio's buffer. The items of any other generator are dropped.
 * The caller keeps its reference. As with any write, a pipe with no reader raises SIGPIPE unless
 * the program ignores that. */
GP_API gp_status gp_run(gp_gen *pipeline);

/* What gp_run would do, as lines of text that the pipeline owns. Reads no input. NULL if the
 * pipeline is wrong, which has then failed. */
GP_API const char *gp_explain(gp_gen *pipeline);

/* Makes the pipeline fail soon with ECANCELED, even if it is waiting for input. Safe in a signal
 * handler and from any thread, for as long as the caller holds a reference. */
GP_API void gp_cancel(gp_gen *pipeline);

/* The columns of its records, known once it has yielded one or ended, and owned by it. Else NULL.
 */
GP_API const gp_schema *gp_schema_of(gp_gen *pipeline);

/* How many bad records --on-error skip has left out. */
GP_API uint64_t gp_skipped(gp_gen *pipeline);

/* Once it has ended: what may be a mistake though it is no error, such as a key that no record had.
 * The pipeline owns the text. NULL past the last. */
GP_API const char *gp_warning(gp_gen *pipeline, size_t index);

/* The built-in stages, and the options of a whole pipeline. Static; NULL past the last. */
GP_API const gp_stage *gp_builtin_stage(size_t index);
GP_API const gp_option *gp_pipeline_options(void);

GP_API const char *gp_version(void);

GP_DECLARATIONS_END

#endif
