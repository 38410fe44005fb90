/* join, in parts: the right side, which is read first; the pairing of records, by table or, where
 * the right side does not fit, by sorting both; and the making of one record from a pair. */
#ifndef GP_JOIN_H
#define GP_JOIN_H

#include "lib/pipeline/plan.h"
#include "lib/record/keys.h"
#include "lib/record/overlay.h"
#include "lib/record/packed.h"
#include "lib/spill/sorter.h"
#include "lib/spill/table.h"
#include "stages/formats/format.h"

typedef enum gp_join_kind {
    GP_JOIN_INNER,
    GP_JOIN_LEFT,
    GP_JOIN_FULL,
    GP_JOIN_SEMI,
    GP_JOIN_ANTI
} gp_join_kind;

/* In `rows`, each of these is followed by an entry: a key, then a number and a packed record. */
typedef struct gp_right_row {
    uint64_t next; /* the offset of the next row with that key, or 0 */
    uint64_t matched;
} gp_right_row;

typedef struct gp_right_rows {
    uint64_t first;
    uint64_t last;
} gp_right_rows;

/* The frame of a generator that never runs: the copies of the stage share it by reference. */
typedef struct gp_right_side {
    gp_plan plan;
    const gp_schema *schema;
    size_t key_count;
    gp_table table; /* of gp_right_rows */
    gp_buffer rows;
    bool spilled; /* then all the entries are in the sorter */
    gp_sorter sorter;
} gp_right_side;

/* Reads the whole file, for g's stage. NULL if that has failed g. */
gp_gen *gp_read_right_side(gp_gen *g, const char *path, const gp_parse_options *options,
                           gp_words on, gp_join_kind kind);

static inline gp_right_side *gp_right_side_of(gp_gen *holder)
{
    return (gp_right_side *)(void *)holder->frame;
}

static inline const char *gp_right_entry(const gp_right_side *right, size_t offset)
{
    return right->rows.data + offset + sizeof(gp_right_row);
}

static inline size_t gp_next_right_offset(const gp_right_side *right, size_t offset)
{
    return (offset + sizeof(gp_right_row) + gp_entry_size(gp_right_entry(right, offset)) + 7) &
           ~(size_t)7;
}

static inline const char *gp_packed_in(const char *entry)
{
    return gp_entry_payload(entry).text + sizeof(uint64_t);
}

/* Appends such an entry. False if memory ran out. */
bool gp_append_join_entry(gp_buffer *out, const gp_columns *on, uint64_t number, gp_packer *packer,
                          const gp_record *record);

/* A key with an empty cell matches nothing. */
bool gp_key_can_match(gp_value key);

/* Two records that join. Either may be NULL. */
typedef struct gp_pair {
    const gp_record *left;
    const gp_record *right;
} gp_pair;

/* What the pairing needs. */
typedef struct gp_joining {
    gp_join_kind kind;
    gp_right_side *right;
    const gp_schema *left_schema;
    gp_columns left_on;
    gp_pair pair; /* set before each yield */
} gp_joining;

/* These pull from g's input, and yield null for each pair, in the order of the output. */
gp_gen *gp_pairs_by_table(gp_gen *g, gp_joining *joining);
gp_gen *gp_pairs_by_sorting(gp_gen *g, gp_joining *joining);

static inline bool gp_keeps_unmatched_left(gp_join_kind kind)
{
    return kind != GP_JOIN_INNER && kind != GP_JOIN_SEMI;
}

static inline bool gp_only_filters(gp_join_kind kind)
{
    return kind == GP_JOIN_SEMI || kind == GP_JOIN_ANTI;
}

#endif
