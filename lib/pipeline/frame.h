/* The frame of a pipeline, which its builder and its body share. */
#ifndef GP_PIPELINE_FRAME_H
#define GP_PIPELINE_FRAME_H

#include "lib/pipeline/pipeline.h"

struct pipeline {
    gp_run_state *run;
    gp_request *first;
    gp_request *last;
    gp_flow reaches;     /* at least */
    gp_value first_item; /* of its input, if it has one */
    const gp_schema *input_schema;
    gp_plan plan;
    gp_buffer explanation;
};

extern const gp_generator *const gp_pipeline_generator;

/* NULL if g is anything else. */
static inline struct pipeline *gp_as_pipeline(gp_gen *g)
{
    return g && g->generator == gp_pipeline_generator ? (struct pipeline *)(void *)g->frame : NULL;
}

#endif
