#include "stages/codecs/ring.h"

#include <stdlib.h>

/* One to work on, and one that is being filled or taken. */
#define SLOTS_A_THREAD 2

bool gp_ring_init(gp_ring *ring, gp_means means, void (*convert)(void *slot), const void *owner)
{
    size_t size = means.pool ? SLOTS_A_THREAD * means.threads : 1;
    gp_ring_slot *slots = calloc(size, sizeof *slots);
    if (!slots) {
        return false;
    }
    for (gp_ring_slot *slot = slots; slot < slots + size; slot++) {
        slot->job.run = convert;
        slot->job.context = slot;
        slot->owner = owner;
        slot->in.budget = means.budget;
        slot->out.budget = means.budget;
    }
    *ring = (gp_ring){.pool = means.pool, .slots = slots, .size = size};
    return true;
}

static gp_ring_slot *oldest(const gp_ring *ring)
{
    return &ring->slots[ring->released % ring->size];
}

void gp_ring_submit(gp_ring *ring)
{
    gp_ring_slot *slot = gp_ring_newest(ring);
    ring->submitted++;
    if (ring->pool) {
        gp_pool_submit(ring->pool, &slot->job);
    } else {
        slot->job.run(slot);
    }
}

gp_ring_slot *gp_ring_await(gp_ring *ring)
{
    if (ring->pool) {
        gp_pool_wait(ring->pool, &oldest(ring)->job);
    }
    return oldest(ring);
}

void gp_ring_release(gp_ring *ring)
{
    gp_ring_slot *slot = oldest(ring);
    slot->in.length = 0;
    slot->out.length = 0;
    ring->released++;
}

void gp_ring_free(gp_ring *ring, void (*end)(void *state))
{
    while (!gp_ring_is_empty(ring)) {
        gp_ring_await(ring);
        gp_ring_release(ring);
    }
    for (size_t i = 0; i < ring->size; i++) {
        gp_ring_slot *slot = &ring->slots[i];
        if (slot->state) {
            end(slot->state);
        }
        gp_buffer_free(&slot->in);
        gp_buffer_free(&slot->out);
    }
    free(ring->slots);
    *ring = (gp_ring){0};
}
