/* uniq: the first record of each key. It streams for as long as its table fits. After that, records
 * with new keys wait in a spool while their keys are sorted to find the repeats among them. */
#include "lib/pipeline/batch.h"
#include "lib/pipeline/plan.h"
#include "lib/record/packed.h"
#include "lib/spill/lookup.h"
#include "lib/spill/sorter.h"
#include "lib/spill/spool.h"
#include "stages/registry.h"

#define BATCH_SIZE (256 * GP_KIB)

struct uniq {
    gp_words words;
    gp_columns columns;
    gp_lookup lookup;
    gp_table seen;
    size_t table_allowance;

    /* The records that wait are numbered from 0. */
    uint64_t waiting;
    gp_packer packer;
    gp_buffer batch;
    gp_spool spool;
    gp_buffer key;
    gp_sorter keys;    /* with those numbers as payloads */
    gp_sorter repeats; /* with them as keys */
};

static bool spool_batch(gp_gen *g, struct uniq *f)
{
    bool added = gp_spool_add(g, &f->spool, gp_bytes(f->batch.data, f->batch.length));
    gp_buffer_clear(&f->batch);
    return added;
}

/* Any order that brings equal keys together will do, and that of their hashes is the quickest. */
static bool set_aside(gp_gen *g, struct uniq *f, const gp_record *record)
{
    char number[sizeof f->waiting];
    gp_write_sequence(number, f->waiting++);
    gp_buffer_clear(&f->key);
    if (!gp_append_sequence(&f->key, f->lookup.hash) ||
        !gp_buffer_append(&f->key, f->lookup.key.text, f->lookup.key.length) ||
        !gp_pack_in_batch(&f->packer, record, &f->batch)) {
        return gp_fail_memory(g);
    }
    return gp_sorter_add(g, &f->keys, gp_bytes(f->key.data, f->key.length),
                         gp_bytes(number, sizeof number)) &&
           (f->batch.length < BATCH_SIZE || spool_batch(g, f));
}

/* Whether to yield the record now. If not, see gp_live. */
static bool is_first(gp_gen *g, struct uniq *f, const gp_record *record)
{
    const gp_value key = f->lookup.key;
    if (gp_look_up(&f->lookup) != GP_NOT_FOUND) {
        return false;
    }
    if (f->waiting > 0 || gp_table_memory_with(&f->seen, key.length) > f->table_allowance) {
        set_aside(g, f, record);
        return false;
    }
    return gp_table_add(&f->seen, key, f->lookup.hash) != GP_NOT_FOUND || gp_fail_memory(g);
}

static bool find_repeats(gp_gen *g, struct uniq *f)
{
    if (!gp_table_shrink(&f->seen)) {
        return gp_fail_memory(g);
    }
    gp_gen *entries = gp_sorted(g, &f->keys);
    gp_value entry;
    bool going = true;
    f->key.length = 0;
    while (going && gp_next_entry(g, entries, &entry) && entry.kind != GP_INVALID) {
        gp_value key = gp_entry_key(entry.text);
        if (gp_same_text(key, gp_bytes(f->key.data, f->key.length))) {
            going = gp_sorter_add(g, &f->repeats, gp_entry_payload(entry.text), gp_bytes("", 0));
        } else {
            f->key.length = 0;
            going = gp_buffer_append(&f->key, key.text, key.length) || gp_fail_memory(g);
        }
    }
    gp_unref(entries);
    return gp_live(g);
}

struct all_but {
    gp_sorter *sorter;
    gp_gen *numbers;
    gp_value unwanted; /* the entry of the next one */
    uint64_t number;
};

static bool is_unwanted(const struct all_but *f, uint64_t number)
{
    return f->unwanted.kind != GP_INVALID &&
           number == gp_read_sequence(gp_entry_key(f->unwanted.text).text);
}

/* Yields the records of its input, but for those whose numbers are the sorter's keys. */
GP_GENERATOR(all_but, struct all_but, g, f)
{
    GP_BEGIN(g);
    f->numbers = gp_sorted(g, f->sorter);
    GP_REQUIRE(g, gp_next_entry(g, f->numbers, &f->unwanted));
    GP_EACH(g, item, gp_input(g)) {
        if (is_unwanted(f, f->number++)) {
            GP_REQUIRE(g, gp_next_entry(g, f->numbers, &f->unwanted));
        } else {
            GP_YIELD(g, item);
        }
    }
    GP_FINALLY(g);
    gp_unref(f->numbers);
    GP_END(g);
}

static gp_gen *firsts_that_waited(gp_gen *g, struct uniq *f)
{
    gp_gen *records = gp_unpacking(gp_spool_replay(g, &f->spool), gp_stage_schema(g));
    return gp_child(g, gp_own(GP_NEW(all_but, .sorter = &f->repeats), records));
}

/* The table's share is later that of the repeats. */
static bool start(gp_gen *g, struct uniq *f)
{
    const size_t quarter = gp_allowance(g) / 4;
    f->table_allowance = 3 * quarter;
    f->lookup = (gp_lookup){
        .table = &f->seen,
        .columns = f->words.count > 0 ? &f->columns : NULL,
        .reads_ahead = gp_may_read_ahead(g),
    };
    return gp_keep_table(g, &f->seen, 0) && gp_keep_packer(g, &f->packer) &&
           gp_keep_buffer(g, &f->batch) && gp_keep_spool(g, &f->spool) &&
           gp_keep_buffer(g, &f->key) && gp_keep_sorter(g, &f->keys, quarter) &&
           gp_keep_sorter(g, &f->repeats, 2 * quarter) &&
           gp_pull_from(g, gp_with_keys(g, gp_ref(gp_input(g)), &f->lookup));
}

GP_GENERATOR(uniq, struct uniq, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, item, gp_input(g)) {
        if (is_first(g, f, item.record)) {
            GP_YIELD(g, item);
        } else {
            GP_REQUIRE(g, gp_live(g));
        }
    }
    if (f->waiting > 0) {
        GP_REQUIRE(g, spool_batch(g, f) && find_repeats(g, f));
        GP_YIELD_FROM(g, firsts_that_waited(g, f));
    }
    GP_END(g);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct uniq *f = frame;
    return gp_keep_key_columns(g, &f->columns, f->words, schema);
}

static const gp_option options[] = {
    {
        .name = "COLS",
        .help = "The key, compared as text; by default, the whole record.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct uniq, words),
    },
    {0},
};

const gp_stage gp_uniq_stage = {
    .size = sizeof(gp_stage),
    .name = "uniq",
    .summary = "Keeps the first record of each key, in input order.",
    .example = "read orders.csv ! uniq product",
    .memory = GP_MEMORY_SPILLS,
    .generator = &uniq_generator,
    .options = options,
    .bind = bind,
};

gp_gen *gp_uniq(gp_gen *input, const char *columns)
{
    return gp_add_stage(input, &gp_uniq_stage, NULL, NULL, columns);
}
