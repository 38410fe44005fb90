/* A pile holds the values of one group for a function that needs them all. They are items of bytes,
 * never empty, in a chain of chunks in the buffer that many states share. All zeros is an empty
 * pile. Functions that return false have run out of memory. */
#ifndef GP_PILE_H
#define GP_PILE_H

#include "lib/record/keys.h"

typedef struct gp_pile {
    int64_t count;  /* with the items that it has let go */
    uint64_t first; /* where a chunk's items start, or 0 */
    uint64_t last;
} gp_pile;

bool gp_pile_add(gp_pile *pile, gp_value item, gp_buffer *texts);

/* For states that start with a pile. The other's items come after its own. */
bool gp_pile_merge(void *state, gp_buffer *texts, const void *other_state,
                   const gp_buffer *other_texts);

static inline void gp_pile_let_go(gp_pile *pile)
{
    *pile = (gp_pile){.count = pile->count};
}

/* Goes through the items in order. The texts must not move meanwhile. */
typedef struct gp_pile_cursor {
    const char *texts;
    uint64_t next_chunk;
    gp_value rest; /* of the chunk in hand */
    gp_value item;
} gp_pile_cursor;

static inline gp_pile_cursor gp_pile_enter(const gp_pile *pile, const gp_buffer *texts)
{
    return (gp_pile_cursor){.texts = texts->data, .next_chunk = pile->first};
}

bool gp_pile_next_chunk(gp_pile_cursor *cursor);

/* False after the last. */
static inline bool gp_pile_next(gp_pile_cursor *cursor)
{
    if (cursor->rest.length == 0 && !gp_pile_next_chunk(cursor)) {
        return false;
    }
    cursor->item = gp_take_key_cell(&cursor->rest);
    return true;
}

#endif
