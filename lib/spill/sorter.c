#include "lib/spill/sorter.h"

#include "lib/record/packed.h"

#define LARGEST_BATCH (512 * GP_KIB)

/* Small reads cost less than another pass over all the runs. */
#define SMALLEST_READ (16 * GP_KIB)
#define LARGEST_READ (64 * GP_KIB)
#define ENTRIES_ON_THE_WAY 32

static void free_load(gp_load *load)
{
    gp_buffer_free(&load->entries);
    gp_buffer_free(&load->index);
}

static void free_loads(gp_sorter *sorter)
{
    for (size_t i = 0; i < GP_LOADS; i++) {
        free_load(&sorter->loads[i]);
    }
    gp_buffer_free(&sorter->spare);
    sorter->loads_held = 0;
}

static void empty(void *resource)
{
    gp_sorter *sorter = resource;
    gp_drop_errand(&sorter->errand);
    free_loads(sorter);
    gp_buffer_free(&sorter->batches[0]);
    gp_buffer_free(&sorter->batches[1]);
    gp_buffer_free(&sorter->runs);
    gp_spill_close(&sorter->file);
}

/* The spare index may take as much as a load, and each buffer may have grown by an eighth more.
 * Huge records that are still on their way outgrow what is set aside for the threads. */
static void set_largest_entry(gp_sorter *sorter, size_t size)
{
    size_t on_the_way = gp_min(ENTRIES_ON_THE_WAY * size, sorter->allowance / 2);
    sorter->largest_entry = size;
    sorter->load_limit = (sorter->allowance - on_the_way) / (GP_LOADS + 1) / 9 * 8;
}

bool gp_keep_sorter(gp_gen *g, gp_sorter *sorter, size_t allowance)
{
    sorter->allowance = allowance;
    set_largest_entry(sorter, 0);
    sorter->filling = sorter->loads;
    sorter->spare.budget = gp_budget_of(g);
    sorter->batches[0].budget = gp_budget_of(g);
    sorter->batches[1].budget = gp_budget_of(g);
    for (size_t i = 0; i < GP_LOADS; i++) {
        sorter->loads[i].entries.budget = gp_budget_of(g);
        sorter->loads[i].index.budget = gp_budget_of(g);
    }
    return gp_defer(g, empty, sorter);
}

static size_t batch_size(const gp_sorter *sorter)
{
    return gp_min(sorter->allowance / 64, LARGEST_BATCH);
}

static size_t memory_of_batches(const gp_sorter *sorter)
{
    return GP_COUNT(sorter->batches) * batch_size(sorter);
}

/* The load that was being filled so many turns ago. */
static gp_load *earlier_load(gp_sorter *sorter, size_t turns)
{
    size_t newest = (size_t)(sorter->filling - sorter->loads);
    return &sorter->loads[(newest + GP_LOADS - turns) % GP_LOADS];
}

static gp_sorted_run *runs_of(const gp_sorter *sorter)
{
    return (gp_sorted_run *)(void *)sorter->runs.data;
}

static size_t run_count(const gp_sorter *sorter)
{
    return sorter->runs.length / sizeof(gp_sorted_run);
}

static bool sort_load(gp_gen *g, gp_sorter *sorter, gp_load *load)
{
    if (!gp_buffer_reserve(&sorter->spare, load->index.length)) {
        return gp_fail_memory(g);
    }
    gp_radix_sort(load->entries.data, gp_load_index(load), (gp_ranked *)(void *)sorter->spare.data,
                  gp_load_count(load));
    return true;
}

/* Merges the input into one run, at the end of the file. */
static bool write_run(gp_gen *g, gp_sorter *sorter, gp_merge_input input, gp_sorted_run *run)
{
    uint64_t start = sorter->file.size;
    gp_gen *batches = gp_merge_in_batches(g, input, batch_size(sorter), sorter->batches);
    gp_value batch;
    while (gp_next_entry(g, batches, &batch) && batch.kind != GP_INVALID &&
           gp_spill_append(g, &sorter->file, batch.text, batch.length)) {
    }
    gp_unref(batches);
    *run = (gp_sorted_run){start, sorter->file.size - start};
    return gp_live(g);
}

static bool add_run(gp_gen *g, gp_sorter *sorter, gp_merge_input input)
{
    gp_sorted_run run;
    return write_run(g, sorter, input, &run) &&
           (gp_buffer_append(&sorter->runs, &run, sizeof run) || gp_fail_memory(g));
}

struct chore {
    gp_sorter *sorter;
    gp_load *to_sort;
    const gp_load *to_write; /* or NULL */
};

GP_GENERATOR(chore, struct chore, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, sort_load(g, f->sorter, f->to_sort));
    if (f->to_write) {
        gp_merge_input oldest = {.loads = {f->to_write}, .load_count = 1};
        GP_REQUIRE(g, add_run(g, f->sorter, oldest));
    }
    GP_END(g);
}

static bool turn_to_next_load(gp_gen *g, gp_sorter *sorter)
{
    if (!gp_await_errand(g, &sorter->errand)) {
        return false;
    }
    struct chore chore = {.sorter = sorter, .to_sort = sorter->filling};
    sorter->filling = earlier_load(sorter, GP_LOADS - 1);
    sorter->filling->entries.length = 0;
    sorter->filling->index.length = 0;
    if (++sorter->loads_held == GP_LOADS - 1) {
        chore.to_write = earlier_load(sorter, sorter->loads_held--);
    }
    gp_send_errand(g, &sorter->errand, gp_child(g, gp_new(&chore_generator, &chore)));
    return true;
}

/* Has all that is in memory sorted, and describes it as the input of a merge. */
static bool sort_memory(gp_gen *g, gp_sorter *sorter, gp_merge_input *input)
{
    *input = (gp_merge_input){.file = &sorter->file, .load_count = sorter->loads_held + 1};
    for (size_t i = 0; i < input->load_count; i++) {
        input->loads[i] = earlier_load(sorter, sorter->loads_held - i);
    }
    return gp_await_errand(g, &sorter->errand) && sort_load(g, sorter, sorter->filling);
}

/* Takes what sort_memory has described. */
static bool spill_memory(gp_gen *g, gp_sorter *sorter, gp_merge_input *input)
{
    bool has_entries = sorter->loads_held > 0 || gp_load_count(sorter->filling) > 0;
    if (has_entries && !add_run(g, sorter, *input)) {
        return false;
    }
    free_loads(sorter);
    input->load_count = 0;
    return true;
}

/* Each buffer keeps what it once took. */
static size_t memory_with(const gp_load *load, size_t size)
{
    return gp_max(load->entries.length + size, load->entries.capacity / 9 * 8) +
           gp_max(load->index.length + sizeof(gp_ranked), load->index.capacity / 9 * 8);
}

static bool fits(const gp_sorter *sorter, size_t size)
{
    return memory_with(sorter->filling, size) <= sorter->load_limit &&
           gp_load_count(sorter->filling) < UINT32_MAX;
}

static GP_NOINLINE bool make_room(gp_gen *g, gp_sorter *sorter, size_t size)
{
    const size_t limit = sorter->load_limit;
    gp_load *load = sorter->filling;
    /* An entry that is larger than a load has the memory to itself. */
    if (size > limit || load->entries.length > limit) {
        gp_merge_input all;
        return sort_memory(g, sorter, &all) && spill_memory(g, sorter, &all);
    }
    /* Entries of another size than before need the load's memory shared out anew. */
    bool was_misshapen = load->entries.length + load->index.length + size < limit / 2;
    if (gp_load_count(load) > 0 && !turn_to_next_load(g, sorter)) {
        return false;
    }
    if (was_misshapen || !fits(sorter, size)) {
        free_load(sorter->filling);
    }
    return true;
}

/* Returns where the entry goes, or NULL. */
GP_HOT_INLINE char *reserve(gp_gen *g, gp_sorter *sorter, size_t size)
{
    if (GP_UNLIKELY(!fits(sorter, size)) && !make_room(g, sorter, size)) {
        return NULL;
    }
    gp_load *load = sorter->filling;
    if (size > UINT32_MAX || !gp_buffer_reserve(&load->entries, size) ||
        !gp_buffer_reserve(&load->index, sizeof(gp_ranked))) {
        gp_fail_memory(g);
        return NULL;
    }
    return gp_buffer_end(&load->entries);
}

/* `copy` is the entry, wherever that is; ranking the original spares a wait for the stores. */
GP_HOT_INLINE void commit(gp_sorter *sorter, const char *copy)
{
    gp_load *load = sorter->filling;
    gp_ranked rank = gp_rank(copy, 0, 0);
    rank.place += 2 * load->entries.length;
    memcpy(gp_buffer_end(&load->index), &rank, sizeof rank);
    load->index.length += sizeof rank;
    load->entries.length += gp_entry_size(copy);
    if (GP_UNLIKELY(gp_entry_size(copy) > sorter->largest_entry)) {
        set_largest_entry(sorter, gp_entry_size(copy));
    }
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
    return gp_max(SMALLEST_READ, 2 * sorter->largest_entry);
}

static size_t read_size(size_t memory, size_t runs)
{
    return gp_max(gp_min(memory / gp_max(runs, 1), LARGEST_READ), SMALLEST_READ);
}

/* Merges neighbours, which keeps equal keys in order, until all the runs can be read at once. */
static bool reduce_runs(gp_gen *g, gp_sorter *sorter)
{
    const size_t most =
        gp_max((sorter->allowance - memory_of_batches(sorter)) / memory_a_run(sorter), 2);
    gp_sorted_run *runs = runs_of(sorter);
    for (size_t first = 0; run_count(sorter) > most; first++) {
        first = first + 1 < run_count(sorter) ? first : 0;
        size_t after = run_count(sorter) - first;
        size_t count = gp_min(gp_min(most, after), run_count(sorter) - most + 1);
        gp_sorted_run merged;
        gp_merge_input input = {.file = &sorter->file,
                                .runs = runs + first,
                                .run_count = count,
                                .read_size = SMALLEST_READ};
        if (!write_run(g, sorter, input, &merged)) {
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

/* The newest entries stay in memory if the runs can be read beside them. */
static bool prepare_merge(gp_gen *g, gp_sorter *sorter, gp_merge_input *input)
{
    if (!sort_memory(g, sorter, input)) {
        return false;
    }
    gp_buffer_free(&sorter->spare);
    size_t held = memory_of_batches(sorter);
    for (size_t turns = 0; turns < GP_LOADS; turns++) {
        gp_load *load = earlier_load(sorter, turns);
        if (turns > sorter->loads_held) {
            free_load(load);
        }
        held += load->entries.capacity + load->index.capacity;
    }
    if (run_count(sorter) > 0 &&
        held + run_count(sorter) * memory_a_run(sorter) > sorter->allowance) {
        if (!spill_memory(g, sorter, input) || !reduce_runs(g, sorter)) {
            return false;
        }
        held = memory_of_batches(sorter);
    }
    input->read_size = read_size(sorter->allowance - held, run_count(sorter));
    input->runs = runs_of(sorter);
    input->run_count = run_count(sorter);
    return true;
}

struct merged_ahead {
    gp_errand *errand;
    const char *at;
    const char *end;
};

/* Yields the entries of one batch while an errand merges the next. The errand is the sorter's,
 * which may be emptied before this generator is closed, and must then wait for it. */
GP_GENERATOR(merged_ahead, struct merged_ahead, g, f)
{
    GP_BEGIN(g);
    while (gp_await_errand(g, f->errand) && f->errand->item.kind != GP_INVALID) {
        f->at = f->errand->item.text;
        f->end = f->at + f->errand->item.length;
        gp_send_errand(g, f->errand, gp_ref(f->errand->source));
        for (; f->at < f->end; f->at += gp_entry_size(f->at)) {
            GP_YIELD(g, gp_bytes(f->at, gp_entry_size(f->at)));
        }
    }
    GP_END(g);
}

static gp_gen *merge_all(gp_gen *g, gp_sorter *sorter)
{
    gp_merge_input input;
    if (!prepare_merge(g, sorter, &input)) {
        return NULL;
    }
    bool is_little = input.run_count == 0 && sorter->loads_held == 0 &&
                     sorter->filling->entries.length < 8 * LARGEST_BATCH;
    if (gp_run_of(g)->threads == 1 || is_little || sorter->largest_entry > batch_size(sorter)) {
        return gp_merge(g, input);
    }
    gp_gen *batches = gp_merge_in_batches(g, input, batch_size(sorter), sorter->batches);
    gp_send_errand(g, &sorter->errand, batches);
    return gp_child(g, GP_NEW(merged_ahead, .errand = &sorter->errand));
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
