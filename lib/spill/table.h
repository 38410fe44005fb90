/* The one hash table: keys of bytes, each with a value of one fixed size, in order of arrival.
 * Nothing is removed. Threads may look things up together, as long as none adds. */
#ifndef GP_TABLE_H
#define GP_TABLE_H

#include "lib/gen/gen.h"
#include "lib/simd/short.h"

typedef struct gp_table {
    size_t value_size;
    size_t count;
    gp_buffer rows;  /* each a gp_table_row, its value, then its key */
    gp_buffer slots; /* of uint64_t: a row's offset + 1, under the top of its hash; or 0 */
    size_t mask;
} gp_table;

typedef struct gp_table_row {
    uint32_t hash;
    uint32_t key_length;
} gp_table_row;

#define GP_TABLE_OFFSET_BITS 40

/* Prepares a zeroed table, to be released when g ends. Values are aligned to eight bytes. */
bool gp_keep_table(gp_gen *g, gp_table *table, size_t value_size);

/* Under a secret that each run draws anew, so that keys cannot be made to collide. The same for all
 * the stages and threads of g's run. */
uint64_t gp_hash(const gp_gen *g, gp_value key);

/* Values move when a key is added. A place does not: it is the row's offset, and the first is 0. */
static inline void *gp_table_value(const gp_table *table, size_t place)
{
    return table->rows.data + place + sizeof(gp_table_row);
}

static inline gp_value gp_table_key(const gp_table *table, size_t place)
{
    const gp_table_row *row = (const gp_table_row *)(void *)(table->rows.data + place);
    return gp_bytes((const char *)(row + 1) + table->value_size, row->key_length);
}

/* As much of it as the table uses. */
static inline uint32_t gp_table_hash(const gp_table *table, size_t place)
{
    return ((const gp_table_row *)(void *)(table->rows.data + place))->hash;
}

static inline size_t gp_table_row_size(const gp_table *table, size_t key_length)
{
    return (sizeof(gp_table_row) + table->value_size + key_length + 7) & ~(size_t)7;
}

/* The place after this one: table->rows.length after the last. */
static inline size_t gp_table_next(const gp_table *table, size_t place)
{
    return place + gp_table_row_size(table, gp_table_key(table, place).length);
}

static inline uint64_t *gp_table_slot(const gp_table *table, uint64_t hash)
{
    return (uint64_t *)(void *)table->slots.data + (hash & table->mask);
}

static inline size_t gp_slot_place(uint64_t slot)
{
    return (slot & ((UINT64_C(1) << GP_TABLE_OFFSET_BITS) - 1)) - 1;
}

/* The key's place, or GP_NOT_FOUND. */
GP_HOT_INLINE size_t gp_table_find(const gp_table *table, gp_value key, uint64_t hash)
{
    for (uint64_t at = hash;; at++) {
        uint64_t slot = *gp_table_slot(table, at);
        if (slot == 0) {
            return GP_NOT_FOUND;
        }
        if (slot >> GP_TABLE_OFFSET_BITS == (uint32_t)hash >> 8) {
            gp_value found = gp_table_key(table, gp_slot_place(slot));
            if (found.length == key.length && gp_same_short(found.text, key.text, key.length)) {
                return gp_slot_place(slot);
            }
        }
    }
}

/* Adds a key that is not there, with a value of zeros. GP_NOT_FOUND if memory ran out. */
size_t gp_table_add(gp_table *table, gp_value key, uint64_t hash);

/* The same, for a table that is only gone through in order: the key may be there, and cannot be
 * found afterwards. */
GP_HOT_INLINE size_t gp_table_append(gp_table *table, gp_value key, uint64_t hash)
{
    const size_t place = table->rows.length;
    const size_t size = gp_table_row_size(table, key.length);
    if (!gp_buffer_reserve(&table->rows, size)) {
        return GP_NOT_FOUND;
    }
    gp_table_row *row = (gp_table_row *)(void *)gp_buffer_end(&table->rows);
    char *value = (char *)(row + 1);
    *row = (gp_table_row){(uint32_t)hash, key.length};
    for (size_t at = 0; at < table->value_size; at += GP_PADDING) {
        memset(value + at, 0, GP_PADDING);
    }
    gp_copy_short(value + table->value_size, key.text, key.length);
    table->rows.length += size;
    table->count++;
    return place;
}

/* Its start, middle and end, which is all of it if it is short. */
GP_HOT_INLINE void gp_prefetch_span(const char *start, size_t size)
{
    __builtin_prefetch(start);
    __builtin_prefetch(start + size / 2);
    __builtin_prefetch(start + size - 1);
}

/* In a large table a lookup waits for memory twice. With a batch of keys, call the first of these
 * well ahead, and the second half as far. */
static inline void gp_table_prefetch_slot(const gp_table *table, uint64_t hash)
{
    __builtin_prefetch(gp_table_slot(table, hash));
}

/* Returns the place that the key probably has, or GP_NOT_FOUND. */
static inline size_t gp_table_prefetch_row(const gp_table *table, uint64_t hash, size_t key_length)
{
    for (uint64_t at = hash, slot; (slot = *gp_table_slot(table, at)) != 0; at++) {
        if (slot >> GP_TABLE_OFFSET_BITS == (uint32_t)hash >> 8) {
            gp_prefetch_span(table->rows.data + gp_slot_place(slot),
                             gp_table_row_size(table, key_length));
            return gp_slot_place(slot);
        }
    }
    return GP_NOT_FOUND;
}

/* The most that it will hold once a key of that length has been added. */
size_t gp_table_memory_with(const gp_table *table, size_t key_length);

/* Both leave it empty and usable. The first keeps its memory. */
void gp_table_clear(gp_table *table);
bool gp_table_shrink(gp_table *table);

#endif
