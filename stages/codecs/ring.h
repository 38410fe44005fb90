/* A few slots of bytes that are filled in order, converted on any thread, and taken in order. */
#ifndef GP_RING_H
#define GP_RING_H

#include "stages/codecs/codec.h"

typedef struct gp_ring_slot {
    gp_job job;
    const void *owner;
    void *state; /* the codec's, made when the slot is first used */
    gp_buffer in;
    gp_buffer out;
    gp_flush flush;     /* for an encoder */
    uint64_t members;   /* that a decoder has verified */
    bool out_of_memory; /* these two come after what is in `out` */
    const char *damage;
} gp_ring_slot;

typedef struct gp_ring {
    gp_pool *pool;
    gp_ring_slot *slots;
    size_t size;
    uint64_t submitted;
    uint64_t released;
} gp_ring;

/* `convert` is given a slot, and must wait for nothing. False if memory ran out. */
bool gp_ring_init(gp_ring *ring, gp_means means, void (*convert)(void *slot), const void *owner);

/* Waits for the jobs that are busy, then ends each slot's state. All zeros may be freed too. */
void gp_ring_free(gp_ring *ring, void (*end)(void *state));

static inline bool gp_ring_is_empty(const gp_ring *ring)
{
    return ring->submitted == ring->released;
}

static inline bool gp_ring_is_full(const gp_ring *ring)
{
    return ring->submitted - ring->released == ring->size;
}

/* The slot that is being filled, in a ring that is not full. */
static inline gp_ring_slot *gp_ring_newest(const gp_ring *ring)
{
    return &ring->slots[ring->submitted % ring->size];
}

void gp_ring_submit(gp_ring *ring);

/* Helps with the pool's jobs until the oldest slot is done. It is the caller's until released. */
gp_ring_slot *gp_ring_await(gp_ring *ring);
void gp_ring_release(gp_ring *ring);

#endif
