/* split: a file for each key or each N records. */
#include "lib/pipeline/batch.h"
#include "lib/record/keys.h"
#include "lib/spill/sorter.h"
#include "stages/files/split_files.h"
#include "stages/registry.h"

struct split {
    const char *pattern;
    gp_words by;
    int64_t every;
    gp_columns columns;
    gp_packer packer;
    gp_split_files files;
    gp_sorter sorter; /* for the records whose files cannot stay open */
    int64_t records;
    gp_buffer number; /* as a key */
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

static bool write_or_sort(gp_gen *g, struct split *f, const char *entry)
{
    const gp_value key = gp_entry_key(entry);
    const gp_value packed = gp_entry_payload(entry);
    bool written;
    return gp_write_early(g, &f->files, key, packed, &written) &&
           (written || gp_sorter_add(g, &f->sorter, key, packed));
}

static bool write_by_count(gp_gen *g, struct split *f, const char *entry)
{
    if (f->records % f->every == 0) {
        f->number.length = 0;
        if (!gp_append_key_cell(&f->number, gp_int(f->records / f->every + 1))) {
            return gp_fail_memory(g);
        }
    }
    f->records++;
    const gp_value key = gp_bytes(f->number.data, f->number.length);
    return gp_write_in_turn(g, &f->files, key, gp_entry_payload(entry));
}

/* The early files and the sorter share half of the allowance. The other half is for the names. */
static bool start(gp_gen *g, struct split *f)
{
    if (f->every > 0) {
        return gp_keep_buffer(g, &f->number);
    }
    f->files.held_by_others = gp_allowance(g) / 2;
    size_t for_early_files;
    return gp_allow_early_files(g, &f->files, &for_early_files) &&
           gp_keep_sorter(g, &f->sorter, gp_allowance(g) / 2 - for_early_files);
}

static bool take_entries(gp_gen *g, struct split *f, gp_value entries)
{
    bool taken = true;
    for (const char *entry = entries.text; taken && entry < entries.text + entries.length;
         entry += gp_entry_size(entry)) {
        taken = f->every > 0 ? write_by_count(g, f, entry) : write_or_sort(g, f, entry);
    }
    return taken;
}

GP_GENERATOR(split, struct split, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, entries, gp_input(g)) {
        GP_REQUIRE(g, take_entries(g, f, entries));
    }
    if (f->every == 0) {
        GP_REQUIRE(g, gp_pull_from(g, gp_sorted(g, &f->sorter)));
        GP_EACH(g, entry, gp_input(g)) {
            GP_REQUIRE(g, gp_write_in_turn(g, &f->files, gp_entry_key(entry.text),
                                           gp_entry_payload(entry.text)));
        }
    }
    GP_REQUIRE(g, gp_finish_split_files(g, &f->files));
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
    return gp_keep_split_files(g, &f->files, f->pattern);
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
