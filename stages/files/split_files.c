#include "stages/files/split_files.h"

#include "lib/base/text.h"
#include "lib/pipeline/outputs.h"
#include "stages/codecs/codec.h"
#include "stages/files/split_name.h"

#include <sys/resource.h>

/* The run holds this much for each file until it commits, and three spellings of its name. */
#define MEMORY_A_FILE (sizeof(gp_output) + 128)

#define MOST_EARLY_FILES 64
#define MEMORY_AN_EARLY_FILE (256 * GP_KIB) /* as long as no record is large */
#define LARGE_RECORD (8 * GP_KIB)

static void return_charge(void *resource)
{
    gp_split_files *files = resource;
    gp_budget_return(files->name.budget, files->charged);
}

bool gp_keep_split_files(gp_gen *g, gp_split_files *files, const char *pattern)
{
    files->pattern = pattern;
    return gp_keep_buffer(g, &files->name) && gp_keep_buffer(g, &files->current_key) &&
           gp_keep_table(g, &files->early_keys, sizeof(gp_branch *)) &&
           gp_keep_branch(g, &files->late, pattern) && gp_defer(g, return_charge, files);
}

/* None if each would hold an encoder, or all of its records or names until the end; nor if records
 * that a format refuses are skipped, since their order must not depend on the memory. */
static size_t count_early_files(gp_gen *g, const char *pattern)
{
    const gp_schema *schema = gp_stage_schema(g);
    struct rlimit descriptors;
    if (gp_codec_of_path(pattern) || schema->open || schema->listing.length > LARGE_RECORD ||
        gp_run_of(g)->skips || getrlimit(RLIMIT_NOFILE, &descriptors) != 0) {
        return 0;
    }
    size_t affordable = gp_allowance(g) / 8 / MEMORY_AN_EARLY_FILE;
    return gp_min(gp_min(affordable, descriptors.rlim_cur / 16), MOST_EARLY_FILES);
}

bool gp_allow_early_files(gp_gen *g, gp_split_files *files, size_t *memory)
{
    files->most_early = count_early_files(g, files->pattern);
    files->early = gp_alloc(g, files->most_early, sizeof *files->early);
    *memory = files->most_early * MEMORY_AN_EARLY_FILE;
    return files->early != NULL;
}

static bool charge_for_name(gp_gen *g, gp_split_files *files)
{
    size_t cost = MEMORY_A_FILE + 3 * files->name.length;
    size_t held = files->held_by_others + files->charged + cost;
    if (!gp_check_allowance(g, held, "the names of the files")) {
        return false;
    }
    if (!gp_budget_take(gp_budget_of(g), cost)) {
        return gp_fail_memory(g);
    }
    files->charged += cost;
    return true;
}

static bool open_file(gp_gen *g, gp_split_files *files, gp_branch *file, gp_value key)
{
    files->name.length = 0;
    if (!gp_append_split_name(&files->name, files->pattern, key)) {
        return gp_fail_memory(g);
    }
    return charge_for_name(g, files) &&
           gp_branch_open(g, file, gp_run_open_output_in_folders(g, files->name.data),
                          gp_stage_schema(g));
}

static bool finish_file(gp_gen *g, gp_branch *file)
{
    return !file || !file->output || gp_branch_finish(g, file);
}

/* NULL if the key has none. */
static gp_branch *find_early_file(gp_gen *g, const gp_split_files *files, gp_value key)
{
    size_t place = gp_table_find(&files->early_keys, key, gp_hash(g, key));
    return place != GP_NOT_FOUND ? *(gp_branch **)gp_table_value(&files->early_keys, place) : NULL;
}

/* NULL if that has failed g. */
static gp_branch *add_early_file(gp_gen *g, gp_split_files *files, gp_value key)
{
    gp_branch *file = &files->early[files->early_keys.count];
    size_t place = gp_table_add(&files->early_keys, key, gp_hash(g, key));
    if (place == GP_NOT_FOUND) {
        gp_fail_memory(g);
        return NULL;
    }
    *(gp_branch **)gp_table_value(&files->early_keys, place) = file;
    return gp_keep_branch(g, file, files->pattern) && open_file(g, files, file, key) ? file : NULL;
}

bool gp_write_early(gp_gen *g, gp_split_files *files, gp_value key, gp_value packed, bool *written)
{
    files->overtaken |= key.length + packed.length > LARGE_RECORD;
    gp_branch *file = files->overtaken ? NULL : find_early_file(g, files, key);
    if (!file && !files->overtaken && files->early_keys.count < files->most_early) {
        file = add_early_file(g, files, key);
    }
    *written = file != NULL;
    return file ? gp_branch_add_packed(g, file, packed) : gp_live(g);
}

static bool start_turn(gp_gen *g, gp_split_files *files, gp_value key)
{
    files->current_key.length = 0;
    if (!gp_buffer_append(&files->current_key, key.text, key.length)) {
        return gp_fail_memory(g);
    }
    if (!finish_file(g, files->current)) {
        return false;
    }
    gp_branch *early = find_early_file(g, files, key);
    files->current = early ? early : &files->late;
    return early || open_file(g, files, &files->late, key);
}

bool gp_write_in_turn(gp_gen *g, gp_split_files *files, gp_value key, gp_value packed)
{
    const gp_value current_key = gp_bytes(files->current_key.data, files->current_key.length);
    const bool has_turn = files->current && gp_same_text(key, current_key);
    return (has_turn || start_turn(g, files, key)) &&
           gp_branch_add_packed(g, files->current, packed);
}

bool gp_finish_split_files(gp_gen *g, gp_split_files *files)
{
    bool finished = finish_file(g, &files->late);
    for (size_t i = 0; finished && i < files->early_keys.count; i++) {
        finished = finish_file(g, &files->early[i]);
    }
    return finished;
}
