/* count_distinct. An item is the value's text. */
#include "stages/groups/accumulator.h"

#define ITEMS_AHEAD 32
#define MOST_SLOTS_AN_ITEM 256

/* The most that a table takes for a key, beyond the key itself and its slack. */
#define TABLE_OVERHEAD 56

struct distinct {
    gp_pile pile;
    int64_t distinct;
    gp_kept_cell last;
};

static gp_value describe_text(const gp_sample *sample, gp_buffer *room)
{
    if (gp_has_text(sample->cell)) {
        return sample->cell;
    }
    gp_spelling spelling;
    gp_value text = gp_value_text(sample->cell, &spelling);
    return gp_buffer_append(room, text.text, text.length) ? gp_bytes(room->data, room->length)
                                                          : gp_invalid();
}

static gp_value recall_text(gp_value item, gp_buffer *room)
{
    (void)room;
    return item;
}

static bool review_text(void *state, gp_value item, double parameter, gp_buffer *texts)
{
    (void)parameter;
    struct distinct *seen = state;
    if (seen->distinct > 0 && gp_same_text(item, gp_cell_kept(&seen->last, texts))) {
        return true;
    }
    seen->distinct++;
    return gp_keep_cell(&seen->last, item, texts);
}

/* Fills the table with the items whose hashes give them to that pass. */
static bool gather(gp_pile_cursor cursor, uint64_t pass, uint64_t passes, gp_workspace *workspace)
{
    gp_table *table = &workspace->table;
    gp_value items[ITEMS_AHEAD];
    uint64_t hashes[ITEMS_AHEAD];
    for (size_t count = ITEMS_AHEAD; count == ITEMS_AHEAD;) {
        for (count = 0; count < ITEMS_AHEAD && gp_pile_next(&cursor);) {
            items[count] = cursor.item;
            hashes[count] = gp_hash(workspace->g, cursor.item);
            gp_table_prefetch_slot(table, hashes[count]);
            count += ((hashes[count] >> 32) * passes) >> 32 == pass;
        }
        for (size_t i = 0; i < count; i++) {
            if (gp_table_find(table, items[i], hashes[i]) == GP_NOT_FOUND &&
                gp_table_add(table, items[i], hashes[i]) == GP_NOT_FOUND) {
                return false;
            }
        }
    }
    return true;
}

/* Were all the items different, one table might not fit: so each pass counts a share of them. */
static bool review_texts(void *state, double parameter, gp_buffer *texts, gp_workspace *workspace)
{
    (void)parameter;
    struct distinct *seen = state;
    const gp_pile_cursor start = gp_pile_enter(&seen->pile, texts);
    uint64_t needed = (uint64_t)seen->pile.count * TABLE_OVERHEAD;
    for (gp_pile_cursor cursor = start; gp_pile_next_chunk(&cursor);) {
        needed += cursor.rest.length + cursor.rest.length / 8;
    }
    const uint64_t passes = needed / workspace->allowance + 1;
    gp_table *table = &workspace->table;
    for (uint64_t pass = 0; pass < passes; pass++) {
        if (!gather(start, pass, passes, workspace)) {
            return false;
        }
        seen->distinct += (int64_t)table->count;
        gp_table_clear(table);
    }
    /* Else every small group after a large one would have all those slots to clear. */
    return table->mask / MOST_SLOTS_AN_ITEM <= (uint64_t)seen->pile.count || gp_table_shrink(table);
}

static gp_value finish_distinct(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    (void)room;
    return gp_int(((const struct distinct *)state)->distinct);
}

const gp_accumulator gp_count_distinct_accumulator = {
    .state_size = sizeof(struct distinct),
    .counts = true,
    .merge = gp_pile_merge,
    .finish = finish_distinct,
    .describe = describe_text,
    .review_pile = review_texts,
    .review = review_text,
    .recall = recall_text,
    .ignores_repeats = true,
};
