/* The first half of grouping. */
#include "stages/groups/groups.h"

#include "lib/genpipe/stage.h"
#include "lib/json/check.h"
#include "lib/json/json.h"
#include "stages/groups/partial.h"

/* It should stay in the cache, and be no burden to the budget. */
#define PARTIAL_SIZE (384 * GP_KIB)
#define MEMBERS_SIZE (480 * GP_KIB) /* so that their buffer stays within 512 KiB */

#define FEW_GROUPS 256
#define TURNS_OF_LISTING 15

struct fold {
    gp_grouping *grouping;
    gp_partial_groups partial;
    gp_buffer key;
    gp_packer packer;
    gp_buffer item;           /* for a pile */
    gp_buffer room;           /* for a loaded value */
    const gp_schema *checked; /* the shape of the last partial record */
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

GP_HOT_INLINE bool add_sample(struct fold *f, const gp_measure *measure, const gp_sample *sample,
                              char *states)
{
    const gp_accumulator *accumulator = measure->accumulator;
    gp_buffer *texts = &f->partial.groups.texts;
    void *state = states + measure->offset;
    if (GP_LIKELY(accumulator->add)) {
        return accumulator->add(state, sample, texts);
    }
    f->item.length = 0;
    gp_value item = accumulator->describe(sample, &f->item);
    return item.kind != GP_INVALID && gp_pile_add(state, item, texts);
}

/* The states of the record's group, or NULL if memory ran out. */
GP_HOT_INLINE char *states_for(gp_gen *g, struct fold *f, const gp_record *record)
{
    gp_table *table = &f->partial.groups.table;
    if (f->grouping->by.count == 0 && table->count > 0) {
        return gp_table_value(table, 0);
    }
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
    char *states = states_for(g, f, record);
    if (!states) {
        return false;
    }
    for (const gp_measure *each = measures->items; each < measures->items + measures->count;
         each++) {
        if (each->sample.cell.kind != GP_NULL && !add_sample(f, each, &each->sample, states)) {
            return false;
        }
    }
    return !f->grouping->keeps_members || gp_pack_in_batch(&f->packer, record, &f->partial.members);
}

/* False if the array is not what was saved; or if memory ran out, which has failed g. */
static bool load_array(gp_gen *g, struct fold *f, size_t index, gp_value array, char *states)
{
    const gp_measure *measure = &f->grouping->measures.items[index];
    if (gp_is_empty(array) || !gp_has_text(array) || !gp_is_json_cell(array) ||
        array.text[0] != '[') {
        return false;
    }
    if (measure->accumulator->saved_form != GP_SAVED_AS_VALUES && array.length > strlen("[]")) {
        return gp_merge_saved_state(measure, array, states + measure->offset);
    }
    if (!gp_buffer_reserve(&f->room, array.length)) {
        return gp_fail_memory(g);
    }
    for (gp_json_cursor cursor = gp_json_enter(array); gp_json_next(&cursor);) {
        gp_sample sample;
        if (!gp_load_value(measure, cursor.token, f->room.data, &sample)) {
            return false;
        }
        if (!add_sample(f, measure, &sample, states)) {
            return gp_fail_memory(g);
        }
    }
    return true;
}

static GP_NOINLINE bool load_record(gp_gen *g, struct fold *f, const gp_record *record)
{
    const gp_grouping *grouping = f->grouping;
    if (record->schema != f->checked) {
        if (!gp_check_partial_columns(g, grouping, record->schema)) {
            return false;
        }
        gp_schema_hold(&f->checked, record->schema);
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

static bool has_room(const gp_partial_groups *partial)
{
    return partial->groups.table.rows.length + partial->groups.texts.length < PARTIAL_SIZE &&
           partial->members.length < MEMBERS_SIZE;
}

static bool fold_some(gp_gen *g, struct fold *f)
{
    gp_measures *measures = &f->grouping->measures;
    gp_gen *stage = measures->for_records.g;
    gp_gen *input = gp_input(g);
    f->input_stopped = false;
    while (has_room(&f->partial)) {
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
    gp_buffer_clear(&f->partial.members);
    gp_buffer_clear(&f->item);
}

static bool start(gp_gen *g, struct fold *f)
{
    return gp_keep_group_table(g, &f->partial.groups, f->grouping) &&
           gp_keep_buffer(g, &f->partial.members) && gp_keep_buffer(g, &f->item) &&
           gp_keep_buffer(g, &f->key) && gp_keep_buffer(g, &f->room) &&
           gp_keep_packer(g, &f->packer) && (gp_buffer_reserve(&f->key, 0) || gp_fail_memory(g));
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
    GP_FINALLY(g);
    gp_schema_unref(f->checked);
    GP_END(g);
}

gp_gen *gp_fold_blocks(gp_gen *g, gp_grouping *grouping)
{
    return gp_child_of_input(g, GP_NEW(fold, .grouping = grouping));
}
