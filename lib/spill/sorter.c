#include "lib/spill/sorter.h"

#include "lib/record/packed.h"
#include "lib/spill/merge.h"

#define WRITE_SIZE (128 * GP_KIB)

static void empty(void *resource)
{
    gp_sorter *sorter = resource;
    gp_buffer_free(&sorter->entries);
    gp_buffer_free(&sorter->index);
    gp_buffer_free(&sorter->runs);
    gp_spill_close(&sorter->file);
}

bool gp_keep_sorter(gp_gen *g, gp_sorter *sorter, size_t allowance)
{
    sorter->allowance = allowance;
    sorter->entries.budget = gp_budget_of(g);
    sorter->index.budget = gp_budget_of(g);
    return gp_defer(g, empty, sorter);
}

static size_t count_in_memory(const gp_sorter *sorter)
{
    return sorter->index.length / sizeof(gp_ranked);
}

static gp_sorted_run *runs_of(const gp_sorter *sorter)
{
    return (gp_sorted_run *)(void *)sorter->runs.data;
}

static size_t run_count(const gp_sorter *sorter)
{
    return sorter->runs.length / sizeof(gp_sorted_run);
}

/* Sorts what is in memory, and describes it as the input of a merge. */
static bool sort_memory(gp_gen *g, gp_sorter *sorter, gp_merge_input *input)
{
    if (!gp_buffer_reserve(&sorter->index, sorter->index.length)) {
        return gp_fail_memory(g);
    }
    gp_ranked *index = (gp_ranked *)(void *)sorter->index.data;
    size_t count = count_in_memory(sorter);
    gp_radix_sort(sorter->entries.data, index, index + count, count);
    *input = (gp_merge_input){
        .file = &sorter->file,
        .entries = sorter->entries.data,
        .index = index,
        .count = count,
    };
    return true;
}

static bool write_entries(gp_gen *g, gp_spill_file *file, gp_gen *entries, gp_buffer *held)
{
    GP_FOR_EACH(entry, entries) {
        if (held->length + entry.length > WRITE_SIZE) {
            if (!gp_spill_append(g, file, held->data, held->length)) {
                return false;
            }
            held->length = 0;
        }
        bool written = entry.length > WRITE_SIZE
                           ? gp_spill_append(g, file, entry.text, entry.length)
                           : gp_buffer_append(held, entry.text, entry.length) || gp_fail_memory(g);
        if (!written) {
            return false;
        }
    }
    return gp_ended(entries) ? gp_spill_append(g, file, held->data, held->length)
                             : gp_raise_from(g, entries);
}

/* Merges the input into one run, at the end of the file. */
static bool write_run(gp_gen *g, gp_sorter *sorter, gp_merge_input input, gp_sorted_run *run)
{
    uint64_t start = sorter->file.size;
    gp_buffer held = {0};
    gp_gen *entries = gp_merge(g, input);
    bool written = write_entries(g, &sorter->file, entries, &held);
    gp_unref(entries);
    gp_buffer_free(&held);
    *run = (gp_sorted_run){start, sorter->file.size - start};
    return written;
}

static bool spill(gp_gen *g, gp_sorter *sorter)
{
    gp_merge_input input = {0};
    gp_sorted_run run;
    if (!sort_memory(g, sorter, &input) || !write_run(g, sorter, input, &run)) {
        return false;
    }
    sorter->entries.length = 0;
    sorter->index.length = 0;
    return gp_buffer_append(&sorter->runs, &run, sizeof run) || gp_fail_memory(g);
}

/* What it would hold with one more entry: the index needs as much again to be sorted, and each
 * buffer keeps what it once took. */
static size_t memory_with(const gp_sorter *sorter, size_t size)
{
    size_t index = 2 * (sorter->index.length + sizeof(gp_ranked));
    return gp_max(sorter->entries.length + size, sorter->entries.capacity * 8 / 9) +
           gp_max(index, sorter->index.capacity * 8 / 9);
}

/* Buffers grow by an eighth, so that much of the allowance is kept free. */
static bool fits(const gp_sorter *sorter, size_t size)
{
    return memory_with(sorter, size) <= sorter->allowance / 9 * 8 &&
           count_in_memory(sorter) < UINT32_MAX;
}

static GP_NOINLINE bool make_room(gp_gen *g, gp_sorter *sorter, size_t size)
{
    size_t used = sorter->entries.length + 2 * sorter->index.length;
    if (used > 0 && !spill(g, sorter)) {
        return false;
    }
    /* Entries of another size than before need the memory shared out anew. */
    if (!fits(sorter, size) || used < sorter->allowance / 2) {
        gp_buffer_free(&sorter->entries);
        gp_buffer_free(&sorter->index);
    }
    return true;
}

/* Returns where the entry goes, or NULL. */
GP_HOT_INLINE char *reserve(gp_gen *g, gp_sorter *sorter, size_t size)
{
    if (GP_UNLIKELY(!fits(sorter, size)) && !make_room(g, sorter, size)) {
        return NULL;
    }
    if (size > UINT32_MAX || !gp_buffer_reserve(&sorter->entries, size) ||
        !gp_buffer_reserve(&sorter->index, sizeof(gp_ranked))) {
        gp_fail_memory(g);
        return NULL;
    }
    return gp_buffer_end(&sorter->entries);
}

/* `copy` is the entry, wherever that is; ranking the original spares a wait for the stores. */
GP_HOT_INLINE void commit(gp_sorter *sorter, const char *copy)
{
    gp_ranked rank = gp_rank(copy, 0, 0);
    rank.place += 2 * sorter->entries.length;
    memcpy(gp_buffer_end(&sorter->index), &rank, sizeof rank);
    sorter->index.length += sizeof rank;
    sorter->entries.length += gp_entry_size(copy);
    sorter->largest_entry = gp_max(sorter->largest_entry, gp_entry_size(copy));
}

bool gp_sorter_add(gp_gen *g, gp_sorter *sorter, gp_value key, gp_value payload)
{
    size_t size = sizeof(gp_entry_header) + key.length + payload.length;
    char *entry = reserve(g, sorter, size);
    if (!entry) {
        return false;
    }
    char *at =
        mempcpy(entry, &(gp_entry_header){(uint32_t)size, key.length}, sizeof(gp_entry_header));
    at = key.length > 0 ? mempcpy(at, key.text, key.length) : at;
    if (payload.length > 0) {
        memcpy(at, payload.text, payload.length);
    }
    commit(sorter, entry);
    return true;
}

bool gp_sorter_add_entries(gp_gen *g, gp_sorter *sorter, gp_value entries)
{
    for (const char *entry = entries.text; entry < entries.text + entries.length;
         entry += gp_entry_size(entry)) {
        char *copy = reserve(g, sorter, gp_entry_size(entry));
        if (!copy) {
            return false;
        }
        memcpy(copy, entry, gp_entry_size(entry));
        commit(sorter, entry);
    }
    return true;
}

static size_t memory_a_run(const gp_sorter *sorter)
{
    return 2 * gp_max(GP_RUN_BUFFER, sorter->largest_entry);
}

/* Merges neighbours, which keeps equal keys in order, until all the runs can be read at once. */
static bool reduce_runs(gp_gen *g, gp_sorter *sorter)
{
    const size_t most = gp_max(sorter->allowance / memory_a_run(sorter), 2);
    gp_sorted_run *runs = runs_of(sorter);
    for (size_t first = 0; run_count(sorter) > most; first++) {
        first = first + 1 < run_count(sorter) ? first : 0;
        size_t after = run_count(sorter) - first;
        size_t count = gp_min(gp_min(most, after), run_count(sorter) - most + 1);
        gp_sorted_run merged;
        if (!write_run(g, sorter,
                       (gp_merge_input){&sorter->file, runs + first, count, NULL, NULL, 0},
                       &merged)) {
            return false;
        }
        for (size_t i = first; i < first + count; i++) {
            gp_spill_release(&sorter->file, runs[i].offset, runs[i].size);
        }
        runs[first] = merged;
        memmove(runs + first + 1, runs + first + count, (after - count) * sizeof *runs);
        sorter->runs.length -= (count - 1) * sizeof *runs;
    }
    return true;
}

/* The newest entries stay in memory if the other runs can be read beside them. */
static gp_gen *merge_all(gp_gen *g, gp_sorter *sorter)
{
    size_t needed = memory_with(sorter, 0) + run_count(sorter) * memory_a_run(sorter);
    if (run_count(sorter) > 0 && needed > sorter->allowance) {
        if (sorter->index.length > 0 && !spill(g, sorter)) {
            return NULL;
        }
        gp_buffer_free(&sorter->entries);
        gp_buffer_free(&sorter->index);
    }
    gp_merge_input input = {0};
    if (!reduce_runs(g, sorter) || !sort_memory(g, sorter, &input)) {
        return NULL;
    }
    input.runs = runs_of(sorter);
    input.run_count = run_count(sorter);
    return gp_merge(g, input);
}

GP_GENERATOR(sorted, gp_sorter *, g, sorter)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, merge_all(g, *sorter));
    empty(*sorter);
    GP_END(g);
}

gp_gen *gp_sorted(gp_gen *g, gp_sorter *sorter)
{
    return gp_child(g, gp_new(&sorted_generator, &sorter));
}

bool gp_next_entry(gp_gen *g, gp_gen *sorted, gp_value *entry)
{
    *entry = gp_next_item(sorted);
    return entry->kind != GP_INVALID || gp_ended(sorted) || gp_raise_from(g, sorted);
}

struct sorted_records {
    const gp_schema *schema;
    gp_unpacker unpacker;
};

GP_GENERATOR(sorted_records, struct sorted_records, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_unpacker(g, &f->unpacker, f->schema));
    GP_EACH(g, entry, gp_input(g)) {
        GP_REQUIRE(g,
                   gp_unpack(&f->unpacker, gp_entry_payload(entry.text).text) || gp_fail_memory(g));
        GP_YIELD(g, gp_record_value(&f->unpacker.record));
    }
    GP_END(g);
}

gp_gen *gp_sorted_records(gp_gen *g, gp_sorter *sorter, const gp_schema *schema)
{
    return gp_child(g, gp_own(GP_NEW(sorted_records, .schema = schema), gp_sorted(g, sorter)));
}
