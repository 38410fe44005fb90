/* split: a file for each key or each N records. Records are sorted by key first, so that one file
 * at a time is open, with one codec, however many there are. */
#include "lib/base/text.h"
#include "lib/pipeline/batch.h"
#include "lib/pipeline/branch.h"
#include "lib/record/keys.h"
#include "lib/spill/sorter.h"
#include "stages/files/split_name.h"
#include "stages/registry.h"

/* The run holds this much for each file until it commits, and three spellings of its name. */
#define MEMORY_A_FILE (sizeof(gp_output) + 128)

struct split {
    const char *pattern;
    gp_words by;
    int64_t every;
    gp_columns columns;
    gp_packer packer;
    gp_sorter sorter;
    gp_branch branch;
    gp_buffer key; /* of the open file */
    gp_buffer name;
    int64_t records;
    size_t charged; /* to the budget, for the files so far */
};

static bool encode(gp_gen *g, void *frame, const gp_record *record, gp_buffer *out)
{
    struct split *f = frame;
    size_t start = out->length;
    if (!gp_fit_columns(g, &f->columns, record)) {
        return false;
    }
    if (!gp_entry_begin(out) || !gp_append_key(out, &f->columns, record)) {
        return gp_fail_memory(g);
    }
    gp_entry_end_key(out, start);
    return (gp_pack(&f->packer, record, out) && gp_entry_end(out, start)) || gp_fail_memory(g);
}

GP_GENERATOR(split_entries, struct split, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_batches(g, encode, f));
    GP_END(g);
}

static bool bind_keys(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct split *f = frame;
    return gp_keep_key_columns(g, &f->columns, f->by, schema) && gp_keep_packer(g, &f->packer);
}

static bool finish_file(gp_gen *g, struct split *f)
{
    return !f->branch.output || gp_branch_finish(g, &f->branch);
}

static bool charge_for_file(gp_gen *g, struct split *f)
{
    size_t cost = MEMORY_A_FILE + 3 * f->name.length;
    if (!gp_check_allowance(g, f->sorter.allowance + f->charged + cost, "the names of the files")) {
        return false;
    }
    if (!gp_budget_take(gp_budget_of(g), cost)) {
        return gp_fail_memory(g);
    }
    f->charged += cost;
    return true;
}

/* Goes on to the file of the key in the frame. */
static bool next_file(gp_gen *g, struct split *f)
{
    f->name.length = 0;
    if (!gp_append_split_name(&f->name, f->pattern, gp_bytes(f->key.data, f->key.length))) {
        return gp_fail_memory(g);
    }
    return finish_file(g, f) && charge_for_file(g, f) &&
           gp_branch_open(g, &f->branch, gp_run_open_output_in_folders(g, f->name.data),
                          gp_stage_schema(g));
}

static bool write_by_key(gp_gen *g, struct split *f, const char *entry)
{
    gp_value key = gp_entry_key(entry);
    if (!f->branch.output || !gp_same_text(key, gp_bytes(f->key.data, f->key.length))) {
        f->key.length = 0;
        if (!gp_buffer_append(&f->key, key.text, key.length)) {
            return gp_fail_memory(g);
        }
        if (!next_file(g, f)) {
            return false;
        }
    }
    return gp_branch_add_packed(g, &f->branch, gp_entry_payload(entry));
}

static bool next_numbered_file(gp_gen *g, struct split *f)
{
    f->key.length = 0;
    return (gp_append_key_cell(&f->key, gp_int(f->records / f->every + 1)) || gp_fail_memory(g)) &&
           next_file(g, f);
}

static bool write_by_count(gp_gen *g, struct split *f, gp_value entries)
{
    for (const char *entry = entries.text; entry < entries.text + entries.length;
         entry += gp_entry_size(entry), f->records++) {
        if ((f->records % f->every == 0 && !next_numbered_file(g, f)) ||
            !gp_branch_add_packed(g, &f->branch, gp_entry_payload(entry))) {
            return false;
        }
    }
    return true;
}

GP_GENERATOR(split, struct split, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->key) && gp_keep_buffer(g, &f->name));
    if (f->every > 0) {
        GP_EACH(g, entries, gp_input(g)) {
            GP_REQUIRE(g, write_by_count(g, f, entries));
        }
    } else {
        /* The other half is for the names. */
        GP_REQUIRE(g, gp_keep_sorter(g, &f->sorter, gp_allowance(g) / 2));
        GP_EACH(g, entries, gp_input(g)) {
            GP_REQUIRE(g, gp_sorter_add_entries(g, &f->sorter, entries));
        }
        GP_REQUIRE(g, gp_pull_from(g, gp_sorted(g, &f->sorter)));
        GP_EACH(g, entry, gp_input(g)) {
            GP_REQUIRE(g, write_by_key(g, f, entry.text));
        }
    }
    GP_REQUIRE(g, finish_file(g, f));
    GP_FINALLY(g);
    gp_budget_return(gp_budget_of(g), f->charged);
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct split *f = frame;
    const char *hole = strstr(f->pattern, "{}");
    if (!hole || strstr(hole + 1, "{}")) {
        return gp_fail(g, GP_EUSAGE, "PATTERN must hold {} once, as in 'parts/{}.csv'");
    }
    if ((f->by.count > 0) == (f->every > 0)) {
        return gp_fail(g, GP_EUSAGE, "give one of --by COLS and --every N");
    }
    return gp_keep_branch(g, &f->branch, f->pattern);
}

static const gp_option option_table[] = {
    {
        .name = "PATTERN",
        .help = "A path with {} for the key or the number. Missing folders are made.",
        .required = true,
        .offset = offsetof(struct split, pattern),
    },
    {
        .name = "--by",
        .value = "COLS",
        .help = "A file for each value of these columns.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct split, by),
    },
    {
        .name = "--every",
        .value = "N",
        .help = "A file for each N records, numbered from 1.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct split, every),
        .least = 1,
        .most = INT64_MAX,
    },
    {0},
};

const gp_stage gp_split_stage = {
    .size = sizeof(gp_stage),
    .name = "split",
    .summary = "Writes a file for each key or each N records, all or nothing.",
    .example = "read orders.csv ! split '{}.csv' --by product",
    .yields = GP_FLOW_END,
    .memory = GP_MEMORY_PER_KEY,
    .generator = &split_generator,
    .options = option_table,
    .setup = setup,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage),
                                   .generator = &split_entries_generator,
                                   .bind = bind_keys},
};

gp_gen *gp_split(gp_gen *input, const char *pattern, const char *options)
{
    return gp_add_stage(input, &gp_split_stage, NULL, options, pattern);
}
