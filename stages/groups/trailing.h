/* lag and moving_mean: the functions of `window` that keep a key's last few values. */
#ifndef GP_TRAILING_H
#define GP_TRAILING_H

#include "stages/groups/accumulator.h"

/* These only mark a measure: its state is a gp_trail. */
extern const gp_accumulator gp_lag_accumulator;
extern const gp_accumulator gp_moving_mean_accumulator;

typedef struct gp_trail {
    uint64_t seen;
    int64_t values; /* how many in the ring are not null */
    gp_sum sum;
    gp_kept_cell ring[]; /* one more than are asked for */
} gp_trail;

/* Takes the next sample, which may be null, and gives the function's value. GP_INVALID, with no
 * text, if memory ran out. */
gp_value gp_follow_trail(gp_trail *trail, size_t length, bool for_mean, gp_sample sample,
                         gp_buffer *texts);

#endif
