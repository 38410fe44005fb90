/* split: a file for each key or each N records. The first few keys have files that stay open. The
 * other records are sorted by key, so that one more open file serves however many there are. */
#include "lib/base/text.h"
#include "lib/pipeline/batch.h"
#include "lib/pipeline/branch.h"
#include "lib/record/keys.h"
#include "lib/spill/sorter.h"
#include "stages/codecs/codec.h"
#include "stages/files/split_name.h"
#include "stages/registry.h"

#include <sys/resource.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The run holds this much for each file until it commits, and three spellings of its name. */
#define MEMORY_A_FILE (sizeof(gp_output) + 128)

#define MOST_EARLY_FILES 64
#define MEMORY_AN_EARLY_FILE (256 * GP_KIB) /* as long as no record is large */
#define LARGE_RECORD (8 * GP_KIB)
#define EARLY_PLACES 4096 /* a key whose place is taken is sorted */

struct file {
    gp_branch branch;
    gp_buffer key;
};

/* The files that are written while the input is still being read. */
struct early_files {
    struct file *files;
    size_t count;
    size_t most;
    uint8_t *places; /* by the hash of a key: one more than its file's index, or 0 */
    bool overtaken;  /* a record has been too large for them, so all that follow are sorted */
};

struct split {
    const char *pattern;
    gp_words by;
    int64_t every;
    gp_columns columns;
    gp_packer packer;
    gp_sorter sorter;
    struct early_files early;
    struct file late;     /* for each of the others in turn */
    struct file *current; /* in that turn, or NULL */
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

static bool keep_file(gp_gen *g, const struct split *f, struct file *file)
{
    return gp_keep_branch(g, &file->branch, f->pattern) && gp_keep_buffer(g, &file->key);
}

static bool finish_file(gp_gen *g, struct file *file)
{
    return !file || !file->branch.output || gp_branch_finish(g, &file->branch);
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

static bool open_file(gp_gen *g, struct split *f, struct file *file, gp_value key)
{
    file->key.length = 0;
    f->name.length = 0;
    if (!gp_buffer_append(&file->key, key.text, key.length) ||
        !gp_append_split_name(&f->name, f->pattern, key)) {
        return gp_fail_memory(g);
    }
    return charge_for_file(g, f) &&
           gp_branch_open(g, &file->branch, gp_run_open_output_in_folders(g, f->name.data),
                          gp_stage_schema(g));
}

static bool has_key(const struct file *file, gp_value key)
{
    return gp_same_text(key, gp_bytes(file->key.data, file->key.length));
}

/* None if each would hold an encoder, or all of its records or names until the end; nor if records
 * that a format refuses are skipped, since their order must not depend on the memory. */
static size_t count_early_files(gp_gen *g, const struct split *f)
{
    const gp_schema *schema = gp_stage_schema(g);
    struct rlimit descriptors;
    if (gp_codec_of_path(f->pattern) || schema->open || schema->listing.length > LARGE_RECORD ||
        gp_run_of(g)->skips || getrlimit(RLIMIT_NOFILE, &descriptors) != 0) {
        return 0;
    }
    size_t affordable = gp_allowance(g) / 8 / MEMORY_AN_EARLY_FILE;
    return gp_min(gp_min(affordable, descriptors.rlim_cur / 16), MOST_EARLY_FILES);
}

/* These two share half of the allowance. The other half is for the names. */
static bool keep_early_files_and_sorter(gp_gen *g, struct split *f)
{
    struct early_files *early = &f->early;
    early->most = count_early_files(g, f);
    early->files = gp_alloc(g, early->most, sizeof *early->files);
    early->places = gp_alloc(g, EARLY_PLACES, sizeof *early->places);
    return early->files && early->places &&
           gp_keep_sorter(g, &f->sorter, gp_allowance(g) / 2 - early->most * MEMORY_AN_EARLY_FILE);
}

static uint8_t *place_of(const struct early_files *early, gp_value key)
{
    return &early->places[XXH3_64bits(key.text, key.length) % EARLY_PLACES];
}

/* NULL if the key has none. */
static struct file *early_file_of(const struct early_files *early, gp_value key)
{
    const uint8_t place = *place_of(early, key);
    return place > 0 && has_key(&early->files[place - 1], key) ? &early->files[place - 1] : NULL;
}

static bool write_or_sort(gp_gen *g, struct split *f, const char *entry)
{
    struct early_files *early = &f->early;
    const gp_value key = gp_entry_key(entry);
    early->overtaken |= gp_entry_size(entry) > LARGE_RECORD;
    struct file *file = early->overtaken ? NULL : early_file_of(early, key);
    if (!file && !early->overtaken && early->count < early->most && *place_of(early, key) == 0) {
        file = &early->files[early->count++];
        *place_of(early, key) = (uint8_t)early->count;
        if (!keep_file(g, f, file) || !open_file(g, f, file, key)) {
            return false;
        }
    }
    return file ? gp_branch_add_packed(g, &file->branch, gp_entry_payload(entry))
                : gp_sorter_add(g, &f->sorter, key, gp_entry_payload(entry));
}

static bool write_sorted(gp_gen *g, struct split *f, const char *entry)
{
    const gp_value key = gp_entry_key(entry);
    if (!f->current || !has_key(f->current, key)) {
        struct file *early = early_file_of(&f->early, key);
        if (!finish_file(g, f->current) || (!early && !open_file(g, f, &f->late, key))) {
            return false;
        }
        f->current = early ? early : &f->late;
    }
    return gp_branch_add_packed(g, &f->current->branch, gp_entry_payload(entry));
}

static bool next_numbered_file(gp_gen *g, struct split *f)
{
    gp_buffer key = {0};
    bool opened =
        (gp_append_key_cell(&key, gp_int(f->records / f->every + 1)) || gp_fail_memory(g)) &&
        finish_file(g, &f->late) && open_file(g, f, &f->late, gp_bytes(key.data, key.length));
    gp_buffer_free(&key);
    return opened;
}

static bool write_by_count(gp_gen *g, struct split *f, const char *entry)
{
    bool written = (f->records % f->every != 0 || next_numbered_file(g, f)) &&
                   gp_branch_add_packed(g, &f->late.branch, gp_entry_payload(entry));
    f->records++;
    return written;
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

static bool finish_files(gp_gen *g, struct split *f)
{
    bool finished = finish_file(g, &f->late);
    for (size_t i = 0; finished && i < f->early.count; i++) {
        finished = finish_file(g, &f->early.files[i]);
    }
    return finished;
}

GP_GENERATOR(split, struct split, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->name));
    GP_REQUIRE(g, f->every > 0 || keep_early_files_and_sorter(g, f));
    GP_EACH(g, entries, gp_input(g)) {
        GP_REQUIRE(g, take_entries(g, f, entries));
    }
    if (f->every == 0) {
        GP_REQUIRE(g, gp_pull_from(g, gp_sorted(g, &f->sorter)));
        GP_EACH(g, entry, gp_input(g)) {
            GP_REQUIRE(g, write_sorted(g, f, entry.text));
        }
    }
    GP_REQUIRE(g, finish_files(g, f));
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
    return keep_file(g, f, &f->late);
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
