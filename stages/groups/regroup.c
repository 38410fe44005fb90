/* Groups that have been through sorters: in the order of their keys, the parts of each are merged
 * and its values reviewed; then one more sorter puts the finished records back in order. */
#include "stages/groups/groups.h"
#include "stages/groups/partial.h"

/* A partial record takes no more values once they are this long. */
#define SAVED_AT_ONCE (32 * GP_KIB)

#define MEASURE_SIZE 2

struct regroup {
    gp_grouping *grouping;
    gp_gathered *gathered;

    gp_gen *parts; /* and the entry that each of these is at, or GP_INVALID */
    gp_gen *samples;
    gp_value part;
    gp_value sample;

    gp_buffer key; /* of the group in hand */
    gp_buffer value;
    gp_buffer texts;
    gp_buffer aligned;
    char order[sizeof(uint64_t)];
    gp_group_record group;
    gp_buffer saved_key; /* of the last value that was saved */
    gp_buffer room;

    gp_packer packer;
    gp_buffer packed;
    gp_sorter finished;
};

bool gp_begin_value_key(gp_buffer *key, gp_value group, size_t measure)
{
    const unsigned char number[MEASURE_SIZE] = {(unsigned char)(measure >> 8),
                                                (unsigned char)measure};
    gp_buffer_clear(key);
    return gp_buffer_append(key, group.text, group.length) &&
           gp_buffer_append(key, number, sizeof number);
}

static bool is_of_group(const struct regroup *f, gp_value entry)
{
    gp_value key = entry.kind != GP_INVALID ? gp_entry_key(entry.text) : gp_invalid();
    return key.kind != GP_INVALID && key.length >= f->key.length &&
           memcmp(key.text, f->key.data, f->key.length) == 0;
}

static bool merge_parts(gp_gen *g, struct regroup *f)
{
    const size_t value_size = f->grouping->measures.state_size + f->grouping->by.count;
    gp_value key = gp_entry_key(f->part.text);
    f->key.length = 0;
    gp_buffer_clear(&f->texts);
    if (!gp_buffer_append(&f->key, key.text, key.length) ||
        !gp_buffer_reserve(&f->value, value_size) || !gp_buffer_reserve(&f->aligned, value_size)) {
        return gp_fail_memory(g);
    }
    memset(f->value.data, 0, value_size);
    memcpy(f->order, gp_entry_payload(f->part.text).text, sizeof f->order);
    for (bool is_new = true; is_of_group(f, f->part); is_new = false) {
        gp_value payload = gp_entry_payload(f->part.text);
        const size_t texts_at = sizeof f->order + value_size;
        const gp_buffer texts = {.data = (char *)payload.pointer + texts_at,
                                 .length = payload.length - texts_at};
        memcpy(f->aligned.data, payload.text + sizeof f->order, value_size);
        if (!gp_merge_group(f->grouping, f->value.data, &f->texts, f->aligned.data, &texts,
                            is_new)) {
            return gp_fail_memory(g);
        }
        if (!gp_next_entry(g, f->parts, &f->part)) {
            return false;
        }
    }
    return true;
}

static size_t measure_in_hand(const struct regroup *f)
{
    const char *number = gp_entry_key(f->sample.text).text + f->key.length;
    return (size_t)(unsigned char)number[0] << 8 | (unsigned char)number[1];
}

static gp_value item_in_hand(const struct regroup *f)
{
    const size_t start = f->key.length + MEASURE_SIZE;
    const gp_value key = gp_entry_key(f->sample.text);
    gp_value cell = gp_bytes(key.text + start, key.length - start);
    return cell.length > 0 ? gp_take_key_cell(&cell) : gp_entry_payload(f->sample.text);
}

static bool review_values(gp_gen *g, struct regroup *f)
{
    while (is_of_group(f, f->sample) && measure_in_hand(f) != GP_MEMBER) {
        const gp_measure *measure = &f->grouping->measures.items[measure_in_hand(f)];
        if (!measure->accumulator->review(f->value.data + measure->offset, item_in_hand(f),
                                          measure->parameter, &f->texts)) {
            return gp_fail_memory(g);
        }
        if (!gp_next_entry(g, f->samples, &f->sample)) {
            return false;
        }
    }
    return true;
}

static bool add_finished(gp_gen *g, struct regroup *f, const char *order)
{
    return gp_sorter_add(g, &f->finished, gp_bytes(order, sizeof f->order),
                         gp_bytes(f->packed.data, f->packed.length));
}

static bool pack_group(gp_gen *g, struct regroup *f)
{
    gp_buffer_clear(&f->packed);
    return gp_pack(&f->packer, &f->group.record, &f->packed) || gp_fail_memory(g);
}

static bool add_for_each_member(gp_gen *g, struct regroup *f)
{
    bool going = true;
    while (going && is_of_group(f, f->sample)) {
        going =
            add_finished(g, f, item_in_hand(f).text) && gp_next_entry(g, f->samples, &f->sample);
    }
    return going;
}

/* Sets aside a record with the group's keys and the next values of one measure. */
static bool save_some_values(gp_gen *g, struct regroup *f)
{
    const gp_grouping *grouping = f->grouping;
    const size_t index = measure_in_hand(f);
    const gp_accumulator *accumulator = grouping->measures.items[index].accumulator;
    gp_buffer *array = &f->group.arrays[index];
    gp_buffer_clear(array);
    while (is_of_group(f, f->sample) && measure_in_hand(f) == index &&
           array->length < SAVED_AT_ONCE) {
        gp_value key = gp_entry_key(f->sample.text);
        if (!accumulator->ignores_repeats ||
            !gp_same_text(key, gp_bytes(f->saved_key.data, f->saved_key.length))) {
            gp_value value = accumulator->recall(item_in_hand(f), &f->room);
            f->saved_key.length = 0;
            if (value.kind == GP_INVALID || !gp_save_value(array, value) ||
                !gp_buffer_append(&f->saved_key, key.text, key.length)) {
                return gp_fail_memory(g);
            }
        }
        if (!gp_next_entry(g, f->samples, &f->sample)) {
            return false;
        }
    }
    gp_value *cells = f->group.cells + grouping->by.count;
    for (size_t i = 0; i < grouping->measures.count; i++) {
        cells[i] = gp_saved_array(i == index ? array : &(gp_buffer){0});
    }
    return array->length == 0 || (pack_group(g, f) && add_finished(g, f, f->order));
}

static bool finish_group(gp_gen *g, struct regroup *f)
{
    const bool saves = f->grouping->saves;
    if (!merge_parts(g, f) || (!saves && !review_values(g, f)) ||
        !gp_finish_group(g, &f->group, f->grouping, gp_bytes(f->key.data, f->key.length),
                         f->value.data, &f->texts) ||
        !pack_group(g, f)) {
        return false;
    }
    if (f->grouping->keeps_members) {
        return add_for_each_member(g, f);
    }
    bool going = add_finished(g, f, f->order);
    while (going && is_of_group(f, f->sample)) {
        going = save_some_values(g, f);
    }
    return going;
}

static bool finish_groups(gp_gen *g, struct regroup *f)
{
    f->parts = gp_sorted(g, &f->gathered->parts);
    f->samples = gp_sorted(g, &f->gathered->values);
    bool going = gp_next_entry(g, f->parts, &f->part) && gp_next_entry(g, f->samples, &f->sample);
    while (going && f->part.kind != GP_INVALID) {
        going = finish_group(g, f);
    }
    gp_unref(f->parts);
    gp_unref(f->samples);
    return going;
}

static bool start(gp_gen *g, struct regroup *f)
{
    gp_buffer *buffers[] = {&f->key,    &f->value,     &f->texts, &f->aligned,
                            &f->packed, &f->saved_key, &f->room};
    for (size_t i = 0; i < GP_COUNT(buffers); i++) {
        if (!gp_keep_buffer(g, buffers[i])) {
            return false;
        }
    }
    return gp_keep_group_record(g, &f->group, f->grouping) && gp_keep_packer(g, &f->packer) &&
           gp_keep_sorter(g, &f->finished, f->gathered->table_allowance);
}

GP_GENERATOR(regroup, struct regroup, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f) && finish_groups(g, f));
    GP_YIELD_FROM(g, gp_sorted_records(g, &f->finished, f->grouping->schema));
    GP_END(g);
}

gp_gen *gp_groups_from_sorters(gp_gen *g, gp_grouping *grouping, gp_gathered *gathered)
{
    return gp_child(g, GP_NEW(regroup, .grouping = grouping, .gathered = gathered));
}
