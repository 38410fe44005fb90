#include "lib/base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CHUNK (2 * GP_KIB)
#define LARGEST_CHUNK (256 * GP_KIB)

struct gp_arena_chunk {
    struct gp_arena_chunk *older;
    size_t size;
    alignas(max_align_t) char data[];
};

static bool add_chunk(gp_arena *arena, size_t needed)
{
    size_t usual = arena->chunks ? gp_min(2 * arena->chunks->size, LARGEST_CHUNK) : FIRST_CHUNK;
    size_t size = gp_max(usual, needed);
    if (!gp_budget_take(arena->budget, size)) {
        return false;
    }
    struct gp_arena_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk) {
        gp_budget_return(arena->budget, size);
        return false;
    }
    chunk->older = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    arena->used = 0;
    return true;
}

void *gp_arena_take(gp_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    bool fits = arena->chunks && size <= arena->chunks->size - arena->used;
    if (!fits && !add_chunk(arena, size)) {
        return NULL;
    }
    void *memory = arena->chunks->data + arena->used;
    arena->used += size;
    return memory;
}

void *gp_arena_zeros(gp_arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        return NULL;
    }
    void *memory = gp_arena_take(arena, total);
    return memory ? memset(memory, 0, total) : NULL;
}

char *gp_arena_copy(gp_arena *arena, const char *text, size_t length)
{
    char *copy = gp_arena_take(arena, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

static void free_chunks(gp_arena *arena, struct gp_arena_chunk **first)
{
    while (*first) {
        struct gp_arena_chunk *chunk = *first;
        *first = chunk->older;
        gp_budget_return(arena->budget, chunk->size);
        free(chunk);
    }
    arena->used = 0;
}

void gp_arena_rewind(gp_arena *arena)
{
    bool keep_newest = arena->chunks->size <= LARGEST_CHUNK;
    free_chunks(arena, keep_newest ? &arena->chunks->older : &arena->chunks);
}

void gp_arena_free(gp_arena *arena)
{
    free_chunks(arena, &arena->chunks);
}
