/* A load is entries in memory, in the order of their arrival, and an index that can be sorted. */
#ifndef GP_LOAD_H
#define GP_LOAD_H

#include "lib/spill/radix.h"

typedef struct gp_load {
    gp_buffer entries;
    gp_buffer index; /* of gp_ranked */
} gp_load;

static inline gp_ranked *gp_load_index(const gp_load *load)
{
    return (gp_ranked *)(void *)load->index.data;
}

static inline size_t gp_load_count(const gp_load *load)
{
    return load->index.length / sizeof(gp_ranked);
}

#endif
