/* Building pipelines. As everywhere, a function takes over the generator that it is given, and
 * NULL is one that ran out of memory. */
#ifndef GP_PIPELINE_H
#define GP_PIPELINE_H

#include "lib/genpipe/pipeline.h"
#include "lib/pipeline/plan.h"

/* One with no stages and no input. */
gp_gen *gp_pipeline_new(gp_registry *registry);

/* A pipeline to which stages can be added: the input itself if it is one that has not started,
 * else a new one that pulls from it. */
gp_gen *gp_pipeline_over(gp_gen *input, gp_registry *registry);

/* These return the pipeline, which fails at its first pull if they could not add to it. They copy
 * what they are given. */
gp_gen *gp_pipeline_add_words(gp_gen *pipeline, gp_words words);
gp_gen *gp_pipeline_add_text(gp_gen *pipeline, const char *text);

/* One stage, whose arguments are the `options`, which are split, then the `values`, which are not
 * and are never taken for options. Any of the frame, the options and the values may be missing. */
gp_gen *gp_pipeline_add_stage(gp_gen *pipeline, const gp_stage *stage, const void *frame,
                              const char *options, gp_words values);

gp_gen *gp_pipeline_register(gp_gen *pipeline, const gp_stage *stage);

#endif
