#include "stages/groups/pile.h"

/* Chunks double up to this, so a small pile wastes little and a large one has few. */
#define LARGE_CHUNK 4096

/* Its items follow, as the cells of a key do. It lies at any alignment. */
struct __attribute__((packed, may_alias)) chunk {
    uint64_t next;
    uint32_t length;
    uint32_t room;
};

static struct chunk *chunk_at(char *texts, uint64_t start)
{
    return (struct chunk *)(texts + start) - 1;
}

static GP_NOINLINE bool add_chunk(gp_pile *pile, size_t size, gp_buffer *texts)
{
    const size_t last_room = pile->last ? chunk_at(texts->data, pile->last)->room : 0;
    const size_t room = gp_max(size, gp_min(2 * last_room, LARGE_CHUNK));
    if (room > UINT32_MAX || !gp_buffer_reserve(texts, sizeof(struct chunk) + room)) {
        return false;
    }
    const uint64_t start = texts->length + sizeof(struct chunk);
    texts->length = start + room;
    *chunk_at(texts->data, start) = (struct chunk){.room = (uint32_t)room};
    if (pile->last) {
        chunk_at(texts->data, pile->last)->next = start;
    } else {
        pile->first = start;
    }
    pile->last = start;
    return true;
}

/* Where so many more bytes go, or NULL. */
GP_HOT_INLINE char *extend(gp_pile *pile, size_t size, gp_buffer *texts)
{
    const struct chunk *last = pile->last ? chunk_at(texts->data, pile->last) : NULL;
    if (!(last && size <= last->room - last->length) && !add_chunk(pile, size, texts)) {
        return NULL;
    }
    struct chunk *chunk = chunk_at(texts->data, pile->last);
    char *end = texts->data + pile->last + chunk->length;
    chunk->length += (uint32_t)size;
    return end;
}

bool gp_pile_add(gp_pile *pile, gp_value item, gp_buffer *texts)
{
    char *out = extend(pile, gp_key_cell_size(item), texts);
    if (out) {
        gp_write_key_cell(out, item);
        pile->count++;
    }
    return out != NULL;
}

bool gp_pile_merge(void *state, gp_buffer *texts, const void *other_state,
                   const gp_buffer *other_texts)
{
    gp_pile *pile = state;
    const gp_pile *other = other_state;
    for (gp_pile_cursor cursor = gp_pile_enter(other, other_texts); gp_pile_next_chunk(&cursor);) {
        char *out = extend(pile, cursor.rest.length, texts);
        if (!out) {
            return false;
        }
        gp_copy_short(out, cursor.rest.text, cursor.rest.length);
    }
    pile->count += other->count;
    return true;
}

bool gp_pile_next_chunk(gp_pile_cursor *cursor)
{
    if (cursor->next_chunk == 0) {
        return false;
    }
    const char *items = cursor->texts + cursor->next_chunk;
    const struct chunk *chunk = (const struct chunk *)items - 1;
    cursor->rest = gp_bytes(items, chunk->length);
    cursor->next_chunk = chunk->next;
    __builtin_prefetch(cursor->texts + chunk->next);
    return true;
}
