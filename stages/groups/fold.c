/* The first half of grouping. */
#include "stages/groups/groups.h"

#include "lib/genpipe/stage.h"
#include "lib/json/check.h"
#include "lib/json/json.h"
#include "stages/groups/partial.h"

/* It should stay in the cache, and be no burden to the budget. */
#define PARTIAL_SIZE (384 * GP_KIB)

#define FEW_GROUPS 256
#define TURNS_OF_LISTING 15

struct fold {
    gp_grouping *grouping;
    gp_partial_groups partial;
    gp_buffer key;
    gp_packer packer;
    gp_buffer room; /* for a loaded value */
    bool input_stopped;
    size_t records;          /* in this partial */
    size_t turns_of_listing; /* partials that will not look for repeats */
};

GP_HOT_INLINE size_t add_group(struct fold *f, const gp_record *record, gp_value key, uint64_t hash)
{
    const gp_grouping *grouping = f->grouping;
    gp_table *table = &f->partial.groups.table;
    size_t place = f->turns_of_listing > 0 ? gp_table_append(table, key, hash)
                                           : gp_table_add(table, key, hash);
    if (place != GP_NOT_FOUND) {
        char *kinds = (char *)gp_table_value(table, place) + grouping->measures.state_size;
        for (size_t i = 0; i < grouping->by.count; i++) {
            kinds[i] = (char)gp_read_column(&grouping->by.items[i], record).kind;
        }
    }
    return place;
}

static bool begin_value(struct fold *f, size_t measure)
{
    gp_buffer *out = &f->partial.values;
    const unsigned char number[] = {(unsigned char)(measure >> 8), (unsigned char)measure};
    return gp_entry_begin(out) && gp_buffer_append(out, f->key.data, f->key.length) &&
           gp_buffer_append(out, number, sizeof number);
}

/* For the measures that need every value. */
static bool add_value(struct fold *f, size_t index, const gp_sample *sample)
{
    const gp_accumulator *accumulator = f->grouping->measures.items[index].accumulator;
    gp_buffer *out = &f->partial.values;
    size_t start = out->length;
    return !accumulator->describe || sample->cell.kind == GP_NULL ||
           (begin_value(f, index) && accumulator->describe(sample, out, start) &&
            gp_entry_end(out, start));
}

static GP_NOINLINE bool add_values(struct fold *f, const gp_record *record)
{
    const gp_measures *measures = &f->grouping->measures;
    gp_buffer *out = &f->partial.values;
    for (size_t i = 0; i < measures->count; i++) {
        if (!add_value(f, i, &measures->items[i].sample)) {
            return false;
        }
    }
    if (!f->grouping->keeps_members) {
        return true;
    }
    size_t start = out->length;
    if (!begin_value(f, GP_MEMBER)) {
        return false;
    }
    gp_entry_end_key(out, start);
    return gp_append_sequence(out, 0) && gp_pack(&f->packer, record, out) &&
           gp_entry_end(out, start);
}

/* The states of the record's group, or NULL if memory ran out. */
GP_HOT_INLINE char *states_for(gp_gen *g, struct fold *f, const gp_record *record)
{
    gp_table *table = &f->partial.groups.table;
    f->key.length = 0;
    if (!gp_append_key(&f->key, &f->grouping->by, record)) {
        return NULL;
    }
    gp_value key = gp_bytes(f->key.data, f->key.length);
    uint64_t hash = gp_hash(g, key);
    size_t place = f->turns_of_listing > 0 ? GP_NOT_FOUND : gp_table_find(table, key, hash);
    f->records++;
    if (place == GP_NOT_FOUND) {
        place = add_group(f, record, key, hash);
    }
    return place != GP_NOT_FOUND ? gp_table_value(table, place) : NULL;
}

GP_HOT_INLINE bool add_samples(gp_gen *g, struct fold *f, const gp_record *record)
{
    const gp_measures *measures = &f->grouping->measures;
    gp_group_table *groups = &f->partial.groups;
    char *states = states_for(g, f, record);
    if (!states) {
        return false;
    }
    for (const gp_measure *each = measures->items; each < measures->items + measures->count;
         each++) {
        if (each->sample.cell.kind != GP_NULL &&
            !each->accumulator->add(states + each->offset, &each->sample, &groups->texts)) {
            return false;
        }
    }
    return !(measures->needs_all_values || f->grouping->keeps_members) || add_values(f, record);
}

/* False if the array is not what was saved; or if memory ran out, which has failed g. */
static bool load_array(gp_gen *g, struct fold *f, size_t index, gp_value array, char *states)
{
    const gp_measure *measure = &f->grouping->measures.items[index];
    char *state = states + measure->offset;
    if (gp_is_empty(array) || !gp_has_text(array) || !gp_is_json_cell(array) ||
        array.text[0] != '[') {
        return false;
    }
    if (!gp_saves_values(measure) && array.length > strlen("[]")) {
        return gp_merge_saved_state(measure, array, state);
    }
    if (!gp_buffer_reserve(&f->room, array.length)) {
        return gp_fail_memory(g);
    }
    for (gp_json_cursor cursor = gp_json_enter(array); gp_json_next(&cursor);) {
        gp_sample sample;
        if (!gp_load_value(measure, cursor.token, f->room.data, &sample)) {
            return false;
        }
        if (!measure->accumulator->add(state, &sample, &f->partial.groups.texts) ||
            !add_value(f, index, &sample)) {
            return gp_fail_memory(g);
        }
    }
    return true;
}

static GP_NOINLINE bool load_record(gp_gen *g, struct fold *f, const gp_record *record)
{
    const gp_grouping *grouping = f->grouping;
    if (!gp_check_partial_columns(g, grouping, record->schema)) {
        return false;
    }
    char *states = states_for(g, f, record);
    for (size_t i = 0; states && i < grouping->measures.count; i++) {
        gp_value array = gp_read_cell(record, grouping->by.count + i);
        if (!load_array(g, f, i, array, states)) {
            gp_place place = {gp_record_file(record), gp_record_line(record),
                              g->context->stage_name};
            return gp_live(g) &&
                   gp_raise(g,
                            gp_error_new(GP_EDATA, place, "\"%s\" is no partial result of %s",
                                         gp_excerpt_of(array).text,
                                         gp_excerpt_of(grouping->measures.items[i].source).text));
        }
    }
    return states || gp_fail_memory(g);
}

static size_t size_of(const gp_partial_groups *partial)
{
    return partial->groups.table.rows.length + partial->groups.texts.length +
           partial->values.length;
}

static bool fold_some(gp_gen *g, struct fold *f)
{
    gp_measures *measures = &f->grouping->measures;
    gp_gen *stage = measures->for_records.g;
    gp_gen *input = gp_input(g);
    f->input_stopped = false;
    while (size_of(&f->partial) < PARTIAL_SIZE) {
        gp_value item = gp_poll(input);
        if (item.kind == GP_INVALID) {
            f->input_stopped = true;
            break;
        }
        if (!gp_fit_columns(g, &f->grouping->by, item.record)) {
            return false;
        }
        if (GP_UNLIKELY(f->grouping->loads)) {
            if (!load_record(g, f, item.record)) {
                return false;
            }
        } else if (!gp_take_samples(measures, item.record)) {
            if (!gp_reject_problem(&measures->for_records)) {
                return gp_raise(g, gp_take_error(stage));
            }
        } else if (!add_samples(g, f, item.record)) {
            return gp_fail_memory(g);
        }
    }
    return true;
}

/* Where keys hardly repeat within a block, looking for them is wasted: the next few partials just
 * list a group for each record, and leave all the merging to the second half. */
static void start_partial(struct fold *f)
{
    size_t groups = f->partial.groups.table.count;
    if (f->turns_of_listing > 0) {
        f->turns_of_listing--;
    } else if (groups > FEW_GROUPS && groups > f->records - f->records / 8) {
        f->turns_of_listing = TURNS_OF_LISTING;
    }
    f->records = 0;
    gp_table_clear(&f->partial.groups.table);
    gp_buffer_clear(&f->partial.groups.texts);
    gp_buffer_clear(&f->partial.values);
}

static bool start(gp_gen *g, struct fold *f)
{
    return gp_keep_group_table(g, &f->partial.groups, f->grouping) &&
           gp_keep_buffer(g, &f->partial.values) && gp_keep_buffer(g, &f->key) &&
           gp_keep_buffer(g, &f->room) && gp_keep_packer(g, &f->packer) &&
           (gp_buffer_reserve(&f->key, 0) || gp_fail_memory(g));
}

GP_GENERATOR(fold, struct fold, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    while (!gp_ended(gp_input(g))) {
        GP_REQUIRE(g, fold_some(g, f));
        if (f->partial.groups.table.count > 0) {
            GP_YIELD(g, gp_pointer(&f->partial));
            start_partial(f);
        }
        if (f->input_stopped && !gp_ended(gp_input(g))) {
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_END(g);
}

gp_gen *gp_fold_blocks(gp_gen *g, gp_grouping *grouping)
{
    return gp_child_of_input(g, GP_NEW(fold, .grouping = grouping));
}
