/* Allocations that never move and are freed together. All zeros is an empty arena. */
#ifndef GP_ARENA_H
#define GP_ARENA_H

#include "lib/base/budget.h"

typedef struct gp_arena {
    struct gp_arena_chunk *chunks; /* the newest first */
    size_t used;                   /* of the newest */
    gp_budget *budget;
} gp_arena;

/* Aligned for any type, and not zeroed. */
void *gp_arena_take(gp_arena *arena, size_t size);
void *gp_arena_zeros(gp_arena *arena, size_t count, size_t size);

/* A NUL-terminated copy. */
char *gp_arena_copy(gp_arena *arena, const char *text, size_t length);

/* The slow half of gp_arena_reset. */
void gp_arena_rewind(gp_arena *arena);

/* Forgets every allocation but keeps a chunk, so that steady use allocates nothing. */
static inline void gp_arena_reset(gp_arena *arena)
{
    if (arena->used > 0) {
        gp_arena_rewind(arena);
    }
}

void gp_arena_free(gp_arena *arena);

#endif
