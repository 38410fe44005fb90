/* The second half of grouping: one table, which goes to a sorter whenever it is full. */
#include "lib/pipeline/run.h"
#include "stages/groups/groups.h"

#define SLOTS_AHEAD 32
#define ROWS_AHEAD 16

struct merge {
    gp_grouping *grouping;
    size_t allowance;
    size_t table_allowance;
    gp_group_table groups;
    gp_sorter spilled;
    gp_sorter values;
    uint64_t groups_spilled;
    uint64_t members;
    gp_buffer payload;
    gp_buffer payload_texts;
    gp_group_record group;
    size_t place;
};

static bool needs_sorters(const gp_grouping *grouping)
{
    return grouping->measures.needs_all_values || grouping->keeps_members;
}

/* Merging into a new value gathers just this group's texts. */
static bool make_payload(struct merge *f, size_t place)
{
    const gp_table *table = &f->groups.table;
    f->payload.length = 0;
    f->payload_texts.length = 0;
    if (!gp_append_sequence(&f->payload, f->groups_spilled++) ||
        !gp_buffer_reserve(&f->payload, table->value_size)) {
        return false;
    }
    char *value = memset(gp_buffer_end(&f->payload), 0, table->value_size);
    f->payload.length += table->value_size;
    return gp_merge_group(f->grouping, value, &f->payload_texts, gp_table_value(table, place),
                          &f->groups.texts, true) &&
           gp_buffer_append(&f->payload, f->payload_texts.data, f->payload_texts.length);
}

static bool spill(gp_gen *g, struct merge *f)
{
    gp_table *table = &f->groups.table;
    for (size_t place = 0; place < table->rows.length; place = gp_table_next(table, place)) {
        if (!make_payload(f, place)) {
            return gp_fail_memory(g);
        }
        if (!gp_sorter_add(g, &f->spilled, gp_table_key(table, place),
                           gp_bytes(f->payload.data, f->payload.length))) {
            return false;
        }
    }
    gp_buffer_free(&f->groups.texts);
    return gp_table_shrink(table) || gp_fail_memory(g);
}

static bool is_full(const struct merge *f, gp_value key)
{
    size_t texts = f->groups.texts.length + f->groups.texts.length / 8;
    return gp_table_memory_with(&f->groups.table, key.length) + texts > f->table_allowance;
}

static uint32_t hash_at(const gp_table *table, size_t place)
{
    return ((const gp_table_row *)(void *)(table->rows.data + place))->hash;
}

static bool merge_row(gp_gen *g, struct merge *f, const gp_group_table *part, size_t from)
{
    gp_table *table = &f->groups.table;
    gp_value key = gp_table_key(&part->table, from);
    uint32_t hash = hash_at(&part->table, from);
    size_t place = gp_table_find(table, key, hash);
    if ((place == GP_NOT_FOUND || part->texts.length > 0) && is_full(f, key)) {
        if (!spill(g, f)) {
            return false;
        }
        place = GP_NOT_FOUND;
    }
    bool is_new = place == GP_NOT_FOUND;
    place = is_new ? gp_table_add(table, key, hash) : place;
    return (place != GP_NOT_FOUND &&
            gp_merge_group(f->grouping, gp_table_value(table, place), &f->groups.texts,
                           gp_table_value(&part->table, from), &part->texts, is_new)) ||
           gp_fail_memory(g);
}

/* Three places move down the part together, so that each lookup finds its memory fetched. */
static bool merge_table(gp_gen *g, struct merge *f, const gp_group_table *part)
{
    const gp_table *from = &part->table;
    size_t slot_place = 0;
    size_t row_place = 0;
    size_t place = 0;
    for (size_t step = 0; step < from->count + SLOTS_AHEAD; step++) {
        if (slot_place < from->rows.length) {
            gp_table_prefetch_slot(&f->groups.table, hash_at(from, slot_place));
            slot_place = gp_table_next(from, slot_place);
        }
        if (step >= SLOTS_AHEAD - ROWS_AHEAD && row_place < from->rows.length) {
            gp_table_prefetch_row(&f->groups.table, hash_at(from, row_place));
            row_place = gp_table_next(from, row_place);
        }
        if (step >= SLOTS_AHEAD) {
            if (!merge_row(g, f, part, place)) {
                return false;
            }
            place = gp_table_next(from, place);
        }
    }
    return true;
}

/* Only here is it known how many records came before. */
static void number_members(struct merge *f, gp_buffer *values)
{
    for (size_t at = 0; at < values->length; at += gp_entry_size(values->data + at)) {
        gp_value key = gp_entry_key(values->data + at);
        gp_value rest = key;
        for (size_t i = 0; i < f->grouping->by.count; i++) {
            gp_take_key_cell(&rest);
        }
        if (gp_measure_in_key(rest) == GP_MEMBER) {
            gp_write_sequence(values->data + at + sizeof(gp_entry_header) + key.length,
                              f->members++);
        }
    }
}

static bool merge_partial(gp_gen *g, struct merge *f, gp_partial_groups *partial)
{
    if (f->grouping->keeps_members) {
        number_members(f, &partial->values);
    }
    return merge_table(g, f, &partial->groups) &&
           (partial->values.length == 0 ||
            gp_sorter_add_entries(g, &f->values,
                                  gp_bytes(partial->values.data, partial->values.length)));
}

/* The table's share is later that of the sorter which restores the first-seen order. */
static bool start(gp_gen *g, struct merge *f)
{
    size_t eighth = f->allowance / 8;
    size_t for_values = needs_sorters(f->grouping) ? 4 * eighth : 0;
    size_t for_spilled = needs_sorters(f->grouping) ? eighth : 2 * eighth;
    f->table_allowance = f->allowance - for_values - for_spilled;
    if (!gp_keep_group_table(g, &f->groups, f->grouping) ||
        !gp_keep_sorter(g, &f->spilled, for_spilled) ||
        !gp_keep_sorter(g, &f->values, for_values) || !gp_keep_buffer(g, &f->payload) ||
        !gp_keep_buffer(g, &f->payload_texts) || !gp_keep_group_record(g, &f->group, f->grouping)) {
        return false;
    }
    gp_value no_key = gp_bytes("", 0);
    return f->grouping->by.count > 0 ||
           gp_table_add(&f->groups.table, no_key, gp_hash(g, no_key)) != GP_NOT_FOUND ||
           gp_fail_memory(g);
}

static bool finish_next(gp_gen *g, struct merge *f)
{
    const gp_table *table = &f->groups.table;
    size_t place = f->place;
    f->place = gp_table_next(table, place);
    return gp_finish_group(g, &f->group, f->grouping, gp_table_key(table, place),
                           gp_table_value(table, place), &f->groups.texts);
}

GP_GENERATOR(groups, struct merge, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, partial, gp_input(g)) {
        GP_REQUIRE(g, merge_partial(g, f, partial.pointer));
    }
    if (f->groups_spilled > 0 || needs_sorters(f->grouping)) {
        GP_REQUIRE(g, spill(g, f));
        GP_YIELD_FROM(
            g, gp_groups_from_sorters(g, f->grouping, &f->spilled, &f->values, f->table_allowance));
    }
    while (f->place < f->groups.table.rows.length) {
        GP_REQUIRE(g, finish_next(g, f));
        GP_YIELD(g, gp_record_value(&f->group.record));
    }
    GP_END(g);
}

gp_gen *gp_groups(gp_gen *g, gp_grouping *grouping, size_t allowance)
{
    return gp_child_of_input(g, GP_NEW(groups, .grouping = grouping, .allowance = allowance));
}
