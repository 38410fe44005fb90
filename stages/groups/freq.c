/* freq: groups with their counts, sorted by count. */
#include "lib/record/overlay.h"
#include "stages/groups/groups.h"
#include "stages/registry.h"

struct freq {
    gp_words by;
    gp_grouping grouping;
    gp_overlay named;
    gp_packer packer;
    gp_buffer entry;
    gp_sorter sorter;
};

GP_GENERATOR(freq_blocks, struct freq, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_fold_blocks(g, &f->grouping));
    GP_END(g);
}

static bool add_by_count(gp_gen *g, struct freq *f, const gp_record *group)
{
    char key[sizeof(uint64_t)];
    gp_write_sequence(key, ~(uint64_t)gp_read_cell(group, f->grouping.by.count).integer);
    f->entry.length = 0;
    return (gp_pack(&f->packer, group, &f->entry) || gp_fail_memory(g)) &&
           gp_sorter_add(g, &f->sorter, gp_bytes(key, sizeof key),
                         gp_bytes(f->entry.data, f->entry.length));
}

GP_GENERATOR(freq, struct freq, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_packer(g, &f->packer) && gp_keep_buffer(g, &f->entry) &&
                      gp_keep_sorter(g, &f->sorter, gp_allowance(g) / 3));
    GP_REQUIRE(g, gp_pull_from(g, gp_groups(g, &f->grouping, gp_allowance(g) / 3 * 2)));
    GP_EACH(g, group, gp_input(g)) {
        GP_REQUIRE(g, add_by_count(g, f, group.record));
    }
    GP_YIELD_FROM(g, gp_sorted_records(g, &f->sorter, gp_stage_schema(g)));
    GP_END(g);
}

static bool bind_blocks(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct freq *f = frame;
    return gp_keep_measures(g, &f->grouping.measures) &&
           gp_add_measure(&f->grouping.measures,
                          (gp_measure){.accumulator = &gp_count_accumulator}) &&
           gp_bind_grouping(g, &f->grouping, f->by, schema);
}

/* A key that is itself called count leaves the name count_2 for the count. */
static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct freq *f = frame;
    if (!bind_blocks(g, f, schema) || !gp_keep_overlay(g, &f->named)) {
        return false;
    }
    const gp_schema *groups = f->grouping.schema;
    gp_overlay_begin(&f->named, groups);
    for (size_t column = 0; column < f->grouping.by.count; column++) {
        gp_overlay_keep(&f->named, groups->names[column], column);
    }
    bool taken = gp_schema_find_exact(groups, gp_string("count")) != GP_NO_COLUMN;
    gp_overlay_keep(&f->named, gp_string(taken ? "count_2" : "count"), f->grouping.by.count);
    return gp_overlay_finish(g, &f->named, false) && gp_stage_yields(g, f->named.record.schema);
}

static const gp_option options[] = {
    {
        .name = "COLS",
        .help = "The keys, compared as text.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct freq, by),
    },
    {0},
};

const gp_stage gp_freq_stage = {
    .size = sizeof(gp_stage),
    .name = "freq",
    .summary = "Counts each key: the most frequent first, ties in first-seen order.",
    .example = "read orders.csv ! freq product",
    .memory = GP_MEMORY_SPILLS,
    .generator = &freq_generator,
    .options = options,
    .bind = bind,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage),
                                   .generator = &freq_blocks_generator,
                                   .bind = bind_blocks},
};

gp_gen *gp_freq(gp_gen *input, const char *columns)
{
    return gp_add_stage(input, &gp_freq_stage, NULL, NULL, columns);
}
