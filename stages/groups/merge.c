/* The second half of grouping: one table. Once that is full, new groups pass it by and go to a
 * sorter; if that goes on for long, or its own groups grow, it is emptied into the sorter too. */
#include "lib/pipeline/run.h"
#include "stages/groups/groups.h"

#define SLOTS_AHEAD 32
#define ROWS_AHEAD 16

struct merge {
    gp_grouping *grouping;
    size_t allowance;
    gp_gathered all;
    uint64_t parts_passed;  /* since the table filled; no key of theirs is in it */
    uint64_t parts_spilled; /* 0 until the table spills; then the order of the next part */
    gp_buffer key;
    gp_buffer payload;
    gp_buffer payload_texts;
    gp_workspace workspace;
    gp_group_record group;
    size_t place;
};

static bool has_values(const gp_grouping *grouping)
{
    return grouping->measures.needs_all_values || grouping->keeps_members;
}

/* Merging into a new value gathers just this group's texts. */
static bool sort_part(gp_gen *g, struct merge *f, const gp_group_table *groups, size_t place,
                      uint64_t order)
{
    const gp_table *table = &groups->table;
    f->payload.length = 0;
    f->payload_texts.length = 0;
    if (!gp_append_sequence(&f->payload, order) ||
        !gp_buffer_reserve(&f->payload, table->value_size)) {
        return gp_fail_memory(g);
    }
    char *value = memset(gp_buffer_end(&f->payload), 0, table->value_size);
    f->payload.length += table->value_size;
    if (!gp_merge_group(f->grouping, value, &f->payload_texts, gp_table_value(table, place),
                        &groups->texts, true) ||
        !gp_buffer_append(&f->payload, f->payload_texts.data, f->payload_texts.length)) {
        return gp_fail_memory(g);
    }
    return gp_sorter_add(g, &f->all.parts, gp_table_key(table, place),
                         gp_bytes(f->payload.data, f->payload.length));
}

/* NULL for a measure that has none. */
static gp_pile *pile_at(const struct merge *f, size_t place, const gp_measure *measure)
{
    char *states = gp_table_value(&f->all.groups.table, place);
    return measure->accumulator->describe ? (gp_pile *)(void *)(states + measure->offset) : NULL;
}

static bool sort_pile(gp_gen *g, struct merge *f, size_t place, size_t index)
{
    const gp_measure *measure = &f->grouping->measures.items[index];
    const bool in_payload = measure->accumulator->keeps_input_order;
    gp_pile *pile = pile_at(f, place, measure);
    if (!pile) {
        return true;
    }
    if (!gp_begin_value_key(&f->key, gp_table_key(&f->all.groups.table, place), index)) {
        return gp_fail_memory(g);
    }
    const size_t key_start = f->key.length;
    for (gp_pile_cursor at = gp_pile_enter(pile, &f->all.groups.texts); gp_pile_next(&at);) {
        f->key.length = key_start;
        if (!(in_payload || gp_append_key_text(&f->key, at.item) || gp_fail_memory(g)) ||
            !gp_sorter_add(g, &f->all.values, gp_bytes(f->key.data, f->key.length),
                           in_payload ? at.item : gp_bytes("", 0))) {
            return false;
        }
    }
    gp_pile_let_go(pile);
    return true;
}

static bool empty_table(gp_gen *g, struct merge *f)
{
    gp_buffer_free(&f->all.groups.texts);
    return gp_table_shrink(&f->all.groups.table) || gp_fail_memory(g);
}

static bool spill(gp_gen *g, struct merge *f)
{
    const gp_table *table = &f->all.groups.table;
    for (size_t place = 0; place < table->rows.length; place = gp_table_next(table, place)) {
        for (size_t i = 0; i < f->grouping->measures.count; i++) {
            if (!sort_pile(g, f, place, i)) {
                return false;
            }
        }
        if (!sort_part(g, f, &f->all.groups, place, f->parts_spilled++)) {
            return false;
        }
    }
    f->parts_spilled += f->parts_passed; /* they were numbered as coming after the table's */
    f->parts_passed = 0;
    return empty_table(g, f);
}

static bool is_full(const struct merge *f, gp_value key)
{
    const gp_group_table *groups = &f->all.groups;
    size_t texts = groups->texts.length + groups->texts.length / 8;
    return gp_table_memory_with(&groups->table, key.length) + texts > f->all.table_allowance;
}

/* The groups in the table came first, so they can be yielded from it with no sorting. But keys that
 * have moved on are better merged in an empty table. */
static bool may_pass_by(const struct merge *f)
{
    return f->parts_spilled == 0 && f->parts_passed < f->all.groups.table.count &&
           !has_values(f->grouping);
}

/* Once one new group has passed the table by, all must, or their order would be lost. A group that
 * is there already grows only by its texts. */
static bool lacks_room(const struct merge *f, const gp_group_table *part, gp_value key, bool is_new)
{
    if (is_new) {
        return f->parts_passed > 0 || is_full(f, key);
    }
    return part->texts.length > 0 && is_full(f, key);
}

static bool merge_row(gp_gen *g, struct merge *f, const gp_group_table *part, size_t from)
{
    gp_table *table = &f->all.groups.table;
    gp_value key = gp_table_key(&part->table, from);
    uint32_t hash = gp_table_hash(&part->table, from);
    size_t place = gp_table_find(table, key, hash);
    bool is_new = place == GP_NOT_FOUND;
    if (lacks_room(f, part, key, is_new)) {
        if (is_new && may_pass_by(f)) {
            return sort_part(g, f, part, from, table->count + f->parts_passed++);
        }
        if (!spill(g, f)) {
            return false;
        }
        is_new = true;
    }
    place = is_new ? gp_table_add(table, key, hash) : place;
    return (place != GP_NOT_FOUND &&
            gp_merge_group(f->grouping, gp_table_value(table, place), &f->all.groups.texts,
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
            gp_table_prefetch_slot(&f->all.groups.table, gp_table_hash(from, slot_place));
            slot_place = gp_table_next(from, slot_place);
        }
        if (step >= SLOTS_AHEAD - ROWS_AHEAD && row_place < from->rows.length) {
            gp_table_prefetch_row(&f->all.groups.table, gp_table_hash(from, row_place),
                                  gp_table_key(from, row_place).length);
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

static bool merge_partial(gp_gen *g, struct merge *f, const gp_partial_groups *partial)
{
    const gp_buffer *members = &partial->members;
    return merge_table(g, f, &partial->groups) &&
           (members->length == 0 ||
            gp_spool_add(g, &f->all.members, gp_bytes(members->data, members->length)));
}

/* If nothing spills, the sorters' shares are free for reviewing. */
static bool start(gp_gen *g, struct merge *f)
{
    const size_t eighth = f->allowance / 8;
    const size_t for_members = f->grouping->keeps_members ? 2 * eighth : 0;
    const size_t for_values = has_values(f->grouping) ? 4 * eighth - for_members : 0;
    gp_gathered *all = &f->all;
    all->members.allowance = for_members;
    all->table_allowance = f->allowance - for_members - for_values - eighth;
    f->workspace = (gp_workspace){.g = g, .allowance = 2 * eighth};
    if (!gp_keep_group_table(g, &all->groups, f->grouping) ||
        !gp_keep_sorter(g, &all->parts, eighth) || !gp_keep_sorter(g, &all->values, for_values) ||
        !gp_keep_spool(g, &all->members) || !gp_keep_buffer(g, &f->key) ||
        !gp_keep_buffer(g, &f->payload) || !gp_keep_buffer(g, &f->payload_texts) ||
        !gp_keep_buffer(g, &f->workspace.room) || !gp_keep_table(g, &f->workspace.table, 0) ||
        !gp_keep_group_record(g, &f->group, f->grouping)) {
        return false;
    }
    gp_value no_key = gp_bytes("", 0);
    return f->grouping->by.count > 0 ||
           gp_table_add(&all->groups.table, no_key, gp_hash(g, no_key)) != GP_NOT_FOUND ||
           gp_fail_memory(g);
}

static bool review_piles(gp_gen *g, struct merge *f, const gp_measure *measure)
{
    const gp_table *table = &f->all.groups.table;
    for (size_t place = 0; place < table->rows.length; place = gp_table_next(table, place)) {
        gp_pile *pile = pile_at(f, place, measure);
        if (pile->count > 0 && !measure->accumulator->review_pile(
                                   pile, measure->parameter, &f->all.groups.texts, &f->workspace)) {
            return gp_fail_memory(g);
        }
    }
    gp_buffer_free(&f->workspace.room);
    return (gp_table_shrink(&f->workspace.table) || gp_fail_memory(g)) && gp_check_cancel(g);
}

/* Leaves the groups ready to be finished: all in the sorters, or the first of them in the table.
 * Partial results list their values in a sorter's order. */
static bool end_gathering(gp_gen *g, struct merge *f)
{
    const gp_measures *measures = &f->grouping->measures;
    if (f->parts_spilled > 0 || (f->grouping->saves && measures->needs_all_values)) {
        return spill(g, f);
    }
    bool going = true;
    for (size_t i = 0; going && i < measures->count; i++) {
        const gp_measure *measure = &measures->items[i];
        going = !measure->accumulator->describe || review_piles(g, f, measure);
    }
    return going;
}

static bool finish_next(gp_gen *g, struct merge *f)
{
    const gp_table *table = &f->all.groups.table;
    size_t place = f->place;
    f->place = gp_table_next(table, place);
    return gp_finish_group(g, &f->group, f->grouping, gp_table_key(table, place),
                           gp_table_value(table, place), &f->all.groups.texts);
}

GP_GENERATOR(groups, struct merge, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, partial, gp_input(g)) {
        GP_REQUIRE(g, merge_partial(g, f, partial.pointer));
    }
    GP_REQUIRE(g, end_gathering(g, f));
    if (f->grouping->keeps_members) {
        GP_YIELD_FROM(g, f->parts_spilled > 0 ? gp_members_by_sorting(g, f->grouping, &f->all)
                                              : gp_members_by_table(g, f->grouping, &f->all));
        GP_RETURN(g, gp_null());
    }
    while (f->place < f->all.groups.table.rows.length) {
        GP_REQUIRE(g, finish_next(g, f));
        GP_YIELD(g, gp_record_value(&f->group.record));
    }
    if (f->parts_spilled > 0 || f->parts_passed > 0) {
        GP_REQUIRE(g, empty_table(g, f));
        GP_YIELD_FROM(g, gp_groups_from_sorters(g, f->grouping, &f->all));
    }
    GP_END(g);
}

gp_gen *gp_groups(gp_gen *g, gp_grouping *grouping, size_t allowance)
{
    return gp_child_of_input(g, GP_NEW(groups, .grouping = grouping, .allowance = allowance));
}
