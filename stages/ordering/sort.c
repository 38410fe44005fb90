/* sort: each block's records become entries where they are parsed, and one sorter orders those. */
#include "lib/pipeline/batch.h"
#include "lib/record/packed.h"
#include "lib/spill/sorter.h"
#include "stages/ordering/sort_keys.h"
#include "stages/registry.h"

struct sort {
    gp_words words;
    gp_sort_keys keys;
    gp_packer packer;
    gp_sorter sorter;
};

static bool encode(gp_gen *g, void *frame, const gp_record *record, gp_buffer *out)
{
    struct sort *f = frame;
    size_t start = out->length;
    if (!gp_entry_begin(out)) {
        return gp_fail_memory(g);
    }
    if (!gp_append_sort_key(g, &f->keys, record, out)) {
        out->length = start;
        return gp_live(g);
    }
    gp_entry_end_key(out, start);
    return (gp_pack(&f->packer, record, out) && gp_entry_end(out, start)) || gp_fail_memory(g);
}

GP_GENERATOR(sort_entries, struct sort, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_batches(g, encode, f));
    GP_END(g);
}

static bool bind_keys(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct sort *f = frame;
    return gp_keep_sort_keys(g, &f->keys, f->words, false, schema) && gp_keep_packer(g, &f->packer);
}

GP_GENERATOR(sort, struct sort, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_sorter(g, &f->sorter, gp_allowance(g)));
    GP_EACH(g, entries, gp_input(g)) {
        GP_REQUIRE(g, gp_sorter_add_entries(g, &f->sorter, entries));
    }
    GP_YIELD_FROM(g, gp_sorted_records(g, &f->sorter, gp_stage_schema(g)));
    GP_END(g);
}

static const gp_option options[] = {
    {
        .name = "KEY",
        .help = "Columns, between commas, each with any of :desc, :num and :text.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct sort, words),
    },
    {0},
};

const gp_stage gp_sort_stage = {
    .size = sizeof(gp_stage),
    .name = "sort",
    .summary = "Sorts stably: numbers, then text in byte order, then empty cells.",
    .example = "read orders.csv ! sort product,price:desc",
    .memory = GP_MEMORY_SPILLS,
    .generator = &sort_generator,
    .options = options,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage),
                                   .generator = &sort_entries_generator,
                                   .bind = bind_keys},
};

gp_gen *gp_sort(gp_gen *input, const char *keys)
{
    return gp_add_stage(input, &gp_sort_stage, NULL, NULL, keys);
}
