/* uniq: the first record of each key. It streams for as long as its table fits. After that, records
 * with new keys wait in a sorter, and the first of each comes at the end, still in input order. */
#include "lib/base/text.h"
#include "lib/record/keys.h"
#include "lib/record/packed.h"
#include "lib/spill/sorter.h"
#include "lib/spill/table.h"
#include "stages/registry.h"

struct uniq {
    gp_words words;
    gp_columns columns;
    gp_buffer key;
    gp_table seen;
    uint64_t waiting;
    gp_packer packer;
    gp_buffer payload;
    gp_sorter by_key;
    gp_sorter by_order;
};

/* With no columns named the key is the whole record, and in an open stream its names too. */
static bool make_key(struct uniq *f, const gp_record *record)
{
    f->key.length = 0;
    if (f->words.count > 0) {
        return gp_append_key(&f->key, &f->columns, record);
    }
    bool made =
        gp_append_key_cell(&f->key, record->schema->open ? record->schema->listing : gp_null());
    for (size_t i = 0; made && i < record->schema->width; i++) {
        made = gp_append_key_cell(&f->key, gp_read_cell(record, i));
    }
    return made;
}

static bool set_aside(gp_gen *g, struct uniq *f, gp_value key, const gp_record *record)
{
    gp_buffer_clear(&f->payload);
    if (!gp_append_sequence(&f->payload, f->waiting++) ||
        !gp_pack(&f->packer, record, &f->payload)) {
        return gp_fail_memory(g);
    }
    return gp_sorter_add(g, &f->by_key, key, gp_bytes(f->payload.data, f->payload.length));
}

/* Whether to yield the record now. If not, see gp_live. */
static bool is_first(gp_gen *g, struct uniq *f, const gp_record *record)
{
    if (!gp_fit_columns(g, &f->columns, record) || !(make_key(f, record) || gp_fail_memory(g))) {
        return false;
    }
    gp_value key = gp_bytes(f->key.data, f->key.length);
    uint64_t hash = gp_hash(g, key);
    if (gp_table_find(&f->seen, key, hash) != GP_NOT_FOUND) {
        return false;
    }
    if (f->waiting > 0 || gp_table_memory_with(&f->seen, key.length) > gp_allowance(g) / 2) {
        set_aside(g, f, key, record);
        return false;
    }
    return gp_table_add(&f->seen, key, hash) != GP_NOT_FOUND || gp_fail_memory(g);
}

static bool keep_first_of_each(gp_gen *g, struct uniq *f)
{
    if (!gp_table_shrink(&f->seen)) {
        return gp_fail_memory(g);
    }
    gp_gen *entries = gp_sorted(g, &f->by_key);
    f->key.length = 0;
    while (gp_live(g) && gp_pull(g, entries)) {
        gp_value key = gp_entry_key(gp_current(entries).text);
        gp_value payload = gp_entry_payload(gp_current(entries).text);
        if (gp_same_text(key, gp_bytes(f->key.data, f->key.length))) {
            continue;
        }
        f->key.length = 0;
        if (gp_buffer_append(&f->key, key.text, key.length) || gp_fail_memory(g)) {
            gp_sorter_add(
                g, &f->by_order, gp_bytes(payload.text, sizeof(uint64_t)),
                gp_bytes(payload.text + sizeof(uint64_t), payload.length - sizeof(uint64_t)));
        }
    }
    gp_unref(entries);
    return gp_live(g);
}

static bool start(gp_gen *g, struct uniq *f)
{
    return gp_keep_buffer(g, &f->key) && gp_keep_buffer(g, &f->payload) &&
           gp_keep_packer(g, &f->packer) && gp_keep_table(g, &f->seen, 0) &&
           gp_keep_sorter(g, &f->by_key, gp_allowance(g) / 2) &&
           gp_keep_sorter(g, &f->by_order, gp_allowance(g) / 2);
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
        GP_REQUIRE(g, keep_first_of_each(g, f));
        GP_YIELD_FROM(g, gp_sorted_records(g, &f->by_order, gp_stage_schema(g)));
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
