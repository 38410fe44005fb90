/* A lane holds one block, and its own copy of the stages that follow the parser. Any thread may run
 * it up to its first item; the consumer pulls the rest. */
#ifndef GP_LANE_H
#define GP_LANE_H

#include "lib/io/blocks.h"
#include "lib/pipeline/plan.h"

typedef struct gp_lane {
    gp_job job;
    gp_blocks *blocks;
    gp_block block;
    gp_gen *chain;  /* NULL if there are no steps */
    gp_value first; /* the chain's first item for this block */
    bool has_first;
    bool fresh; /* the chain has not begun this block */
    gp_buffer own_notices;
    gp_buffer *notices; /* where those of its bad records go */

    /* A scout is a lane that has a later input to itself. It goes from block to block with no
     * pause, so it gets far if its stages yield little, as `count` and `aggregate` do. */
    gp_reading *scouted;
    atomic_bool recalled;
} gp_lane;

/* Prepares a zeroed lane for g's parser and these steps. False if that has failed g. */
bool gp_lane_init(gp_gen *g, gp_lane *lane, gp_plan_step *steps, size_t count);

/* Its job must not be busy. */
void gp_lane_free(gp_lane *lane);

/* Makes it a scout, and sends it off. It takes over the input. */
void gp_send_scout(gp_lane *lane, gp_pool *pool, gp_reading *reading);

/* Stops it at the end of a block. The caller gets the input, to go on with. */
gp_reading *gp_recall_scout(gp_lane *lane, gp_pool *pool);

/* Once its job is done: yields what it made, for g's stage. */
gp_gen *gp_lane_output(gp_gen *g, gp_lane *lane);

#endif
