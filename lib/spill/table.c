#include "lib/spill/table.h"

#include "lib/pipeline/run.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FIRST_SLOTS 256
#define FEW_SLOTS 4096
#define ROWS_AHEAD 32

_Static_assert(sizeof((gp_run_state *)NULL)->hash_secret >= XXH3_SECRET_SIZE_MIN, "short secret");

uint64_t gp_hash(const gp_gen *g, gp_value key)
{
    const gp_run_state *run = gp_run_of(g);
    return XXH3_64bits_withSecret(key.text, key.length, run->hash_secret, sizeof run->hash_secret);
}

static void put_in_slot(gp_table *table, size_t place, uint32_t hash)
{
    uint64_t at = hash;
    while (*gp_table_slot(table, at) != 0) {
        at++;
    }
    *gp_table_slot(table, at) = (uint64_t)(hash >> 8) << GP_TABLE_OFFSET_BITS | (place + 1);
}

/* The rows hold their hashes, so the old slots are not needed. */
static bool set_slots(gp_table *table, size_t count)
{
    if (count - 1 > UINT32_MAX || !gp_buffer_reserve(&table->slots, count * sizeof(uint64_t))) {
        return false;
    }
    table->mask = count - 1;
    memset(table->slots.data, 0, count * sizeof(uint64_t));
    for (size_t step = 0, ahead = 0, place = 0; place < table->rows.length; step++) {
        if (ahead < table->rows.length) {
            gp_table_prefetch_slot(table, gp_table_hash(table, ahead));
            ahead = gp_table_next(table, ahead);
        }
        if (step >= ROWS_AHEAD) {
            put_in_slot(table, place, gp_table_hash(table, place));
            place = gp_table_next(table, place);
        }
    }
    return true;
}

bool gp_keep_table(gp_gen *g, gp_table *table, size_t value_size)
{
    table->value_size = value_size;
    return gp_keep_buffer(g, &table->rows) && gp_keep_buffer(g, &table->slots) &&
           (gp_table_shrink(table) || gp_fail_memory(g));
}

/* A collision costs a wrong guess at a branch, so a small table is kept emptier. */
static size_t slots_with_one_more(const gp_table *table)
{
    size_t slots = table->mask + 1;
    size_t slots_a_key = slots < FEW_SLOTS ? 16 : 2;
    return slots_a_key * (table->count + 1) > slots ? 2 * slots : slots;
}

size_t gp_table_memory_with(const gp_table *table, size_t key_length)
{
    size_t rows = table->rows.length + gp_table_row_size(table, key_length);
    return gp_max(rows + rows / 8, table->rows.capacity) +
           slots_with_one_more(table) * sizeof(uint64_t);
}

size_t gp_table_add(gp_table *table, gp_value key, uint64_t hash)
{
    size_t slots = slots_with_one_more(table);
    if (slots > table->mask + 1 && !set_slots(table, slots)) {
        return GP_NOT_FOUND;
    }
    size_t place = gp_table_append(table, key, hash);
    if (place != GP_NOT_FOUND) {
        put_in_slot(table, place, (uint32_t)hash);
    }
    return place;
}

void gp_table_clear(gp_table *table)
{
    table->count = 0;
    table->rows.length = 0;
    memset(table->slots.data, 0, (table->mask + 1) * sizeof(uint64_t));
}

bool gp_table_shrink(gp_table *table)
{
    table->count = 0;
    gp_buffer_free(&table->rows);
    gp_buffer_free(&table->slots);
    return gp_buffer_reserve(&table->rows, 0) && set_slots(table, FIRST_SLOTS);
}
