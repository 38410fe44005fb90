/* aggregate: a record for each group, or each record with its group's results. */
#include "lib/pipeline/run.h"
#include "lib/record/overlay.h"
#include "stages/groups/groups.h"
#include "stages/registry.h"

struct aggregate {
    gp_words texts;
    gp_words by;
    gp_grouping grouping;
    gp_overlay overlay;
};

GP_GENERATOR(aggregate_blocks, struct aggregate, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_fold_blocks(g, &f->grouping));
    GP_END(g);
}

/* The results follow the keys, or with --keep the member's columns. */
static bool lay_out(gp_gen *g, struct aggregate *f, const gp_schema *under)
{
    size_t kept = f->grouping.keeps_members ? under->width : f->grouping.by.count;
    return gp_lay_out_results(g, &f->grouping.measures, &f->overlay, under, kept);
}

/* The record to yield, or NULL if it was rejected or g has failed. */
static const gp_record *compute(gp_gen *g, struct aggregate *f, const gp_record *group)
{
    const gp_record *under = f->grouping.keeps_members ? f->grouping.member : group;
    if (!gp_turn_to_group(&f->grouping.measures, group) ||
        !(gp_overlay_fits(&f->overlay, under) || lay_out(g, f, under->schema))) {
        return NULL;
    }
    return gp_evaluate_results(&f->grouping.measures, &f->overlay, under)
               ? gp_overlay_on(&f->overlay, under).record
               : NULL;
}

GP_GENERATOR(aggregate, struct aggregate, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_pull_from(g, gp_groups(g, &f->grouping, gp_allowance(g))));
    if (f->grouping.saves) {
        GP_YIELD_FROM(g, gp_ref(gp_input(g)));
        GP_RETURN(g, gp_null());
    }
    GP_EACH(g, group, gp_input(g)) {
        const gp_record *record;
        record = compute(g, f, group.record);
        GP_REQUIRE(g, record || gp_live(g));
        if (record) {
            GP_YIELD(g, gp_record_value(record));
        }
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct aggregate *f = frame;
    if (f->grouping.keeps_members && (f->grouping.saves || f->grouping.loads)) {
        return gp_fail(g, GP_EUSAGE,
                       "--keep needs every record, so it cannot go with --partial or --merge");
    }
    if (f->grouping.loads && gp_run_of(g)->skips) {
        return gp_fail(g, GP_EUSAGE,
                       "--merge cannot skip bad records, since each stands for many (skip in the "
                       "runs of --partial)");
    }
    bool ready = gp_keep_measures(g, &f->grouping.measures) && gp_keep_overlay(g, &f->overlay);
    for (size_t i = 0; ready && i < f->texts.count; i++) {
        ready = gp_compile_assignments(&f->grouping.measures.for_groups, f->texts.items[i]);
    }
    return ready;
}

static bool bind_blocks(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct aggregate *f = frame;
    return gp_bind_grouping(g, &f->grouping, f->by, schema);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct aggregate *f = frame;
    if (!bind_blocks(g, f, schema) || !gp_bind_to_groups(g, &f->grouping)) {
        return false;
    }
    const gp_schema *under = f->grouping.keeps_members ? schema : f->grouping.schema;
    return lay_out(g, f, under) &&
           (under->open ||
            gp_stage_yields(g, f->grouping.saves ? under : f->overlay.record.schema));
}

static const gp_option option_table[] = {
    {
        .name = "'NAME = AGG, ...'",
        .help = "Expressions over aggregate functions, the keys, and earlier names.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct aggregate, texts),
    },
    {
        .name = "--by",
        .value = "COLS",
        .help = "The keys, compared as text. Without any there is always one record.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct aggregate, by),
    },
    {
        .name = "--keep",
        .help = "Yields every input record, with its group's results added.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct aggregate, grouping.keeps_members),
    },
    {
        .name = "--partial",
        .help = "Yields each group's state in place of its results, for --merge.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct aggregate, grouping.saves),
    },
    {
        .name = "--merge",
        .help = "Takes what --partial yielded with the same arguments, in order, and finishes it.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct aggregate, grouping.loads),
    },
    {0},
};

static const gp_stage first_half = {
    .size = sizeof(gp_stage),
    .generator = &aggregate_blocks_generator,
    .setup = setup,
    .bind = bind_blocks,
};

const gp_stage gp_aggregate_stage = {
    .size = sizeof(gp_stage),
    .name = "aggregate",
    .summary = "Sums up each group: its keys, then the results, in first-seen order.",
    .example = "read orders.csv ! aggregate 'n = count(), total = sum(qty * price)' --by product",
    .memory = GP_MEMORY_SPILLS,
    .generator = &aggregate_generator,
    .options = option_table,
    .setup = setup,
    .bind = bind,
    .per_block = &first_half,
};

gp_gen *gp_aggregate(gp_gen *input, const char *assignments, const char *options)
{
    return gp_add_stage(input, &gp_aggregate_stage, NULL, options, assignments);
}
