#include "lib/spill/merge.h"

#include "lib/base/text.h"
#include "lib/pipeline/run.h"

#define PREFETCH_AHEAD 12
#define ENTRIES_BETWEEN_CHECKS 65536

struct cursor {
    const char *entry; /* NULL once it has run out */
    uint64_t prefix;
    bool key_goes_on;
    gp_sorted_run unread; /* of a run on disk */
    gp_buffer buffer;
    size_t taken; /* of a load */
};

/* A tournament: each inner node holds the loser of its match, and node 0 the winner of all. */
struct merge {
    gp_merge_input input;
    struct cursor *cursors;
    size_t count;
    size_t *tree;
    uint64_t yielded;
};

static bool is_whole(const char *entry, size_t available)
{
    return available >= sizeof(gp_entry_header) && available >= gp_entry_size(entry);
}

/* Moves the start of an entry to the front of the buffer, and reads on until it is whole. */
static GP_NOINLINE bool refill(gp_gen *g, const gp_merge_input *input, struct cursor *cursor)
{
    gp_buffer *buffer = &cursor->buffer;
    if (cursor->entry) {
        buffer->length = (size_t)(gp_buffer_end(buffer) - cursor->entry);
        memmove(buffer->data, cursor->entry, buffer->length);
    }
    while (!is_whole(buffer->data, buffer->length) && cursor->unread.size > 0) {
        size_t needed = buffer->length >= sizeof(gp_entry_header) ? gp_entry_size(buffer->data) : 0;
        size_t size =
            gp_min(gp_max(needed, input->read_size) - buffer->length, cursor->unread.size);
        if (!gp_buffer_reserve(buffer, size)) {
            return gp_fail_memory(g);
        }
        if (!gp_spill_read(g, input->file, cursor->unread.offset, gp_buffer_end(buffer), size)) {
            return false;
        }
        buffer->length += size;
        cursor->unread = (gp_sorted_run){cursor->unread.offset + size, cursor->unread.size - size};
    }
    cursor->entry = buffer->length > 0 ? buffer->data : NULL;
    return true;
}

GP_HOT_INLINE const char *next_in_load(const gp_load *load, struct cursor *cursor)
{
    const size_t count = gp_load_count(load);
    if (cursor->taken == count) {
        return NULL;
    }
    const gp_ranked *index = gp_load_index(load);
    size_t ahead = gp_min(cursor->taken + PREFETCH_AHEAD, count - 1);
    const char *coming = load->entries.data + gp_ranked_offset(index[ahead]);
    __builtin_prefetch(coming);
    __builtin_prefetch(coming + 64);
    __builtin_prefetch(coming + 128);
    return load->entries.data + gp_ranked_offset(index[cursor->taken++]);
}

GP_HOT_INLINE bool advance(gp_gen *g, struct merge *f, size_t run)
{
    struct cursor *cursor = &f->cursors[run];
    if (run >= f->input.run_count) {
        cursor->entry = next_in_load(f->input.loads[run - f->input.run_count], cursor);
    } else {
        size_t available = 0;
        if (cursor->entry) {
            cursor->entry += gp_entry_size(cursor->entry);
            available = (size_t)(gp_buffer_end(&cursor->buffer) - cursor->entry);
        }
        if (GP_UNLIKELY(!is_whole(cursor->entry, available)) && !refill(g, &f->input, cursor)) {
            return false;
        }
    }
    gp_ranked rank = cursor->entry ? gp_rank(cursor->entry, 0, 0) : (gp_ranked){UINT64_MAX, 1};
    cursor->prefix = rank.prefix;
    cursor->key_goes_on = rank.place % 2 == 1;
    return true;
}

GP_HOT_INLINE bool comes_first(const struct merge *f, size_t a, size_t b)
{
    const struct cursor *left = &f->cursors[a];
    const struct cursor *right = &f->cursors[b];
    if (left->prefix != right->prefix) {
        return left->prefix < right->prefix;
    }
    if (!left->entry || !right->entry) {
        return left->entry != NULL;
    }
    int order = left->key_goes_on
                    ? gp_compare_text(gp_entry_key(left->entry), gp_entry_key(right->entry))
                    : 0;
    return order != 0 ? order < 0 : a < b;
}

/* Plays the run's entry up the tree. It stops at a node that has nobody yet, as at the start. */
GP_HOT_INLINE void play(struct merge *f, size_t run)
{
    size_t node = (run + f->count) / 2;
    for (; node > 0 && f->tree[node] != GP_NOT_FOUND; node /= 2) {
        size_t other = f->tree[node];
        bool other_wins = comes_first(f, other, run);
        f->tree[node] = other_wins ? run : other;
        run = other_wins ? other : run;
    }
    f->tree[node] = run;
}

static bool start(gp_gen *g, struct merge *f)
{
    f->count = f->input.run_count + f->input.load_count;
    f->cursors = gp_alloc(g, f->count, sizeof *f->cursors);
    f->tree = gp_alloc(g, f->count, sizeof *f->tree);
    if (!f->cursors || !f->tree) {
        return false;
    }
    for (size_t node = 1; node < f->count; node++) {
        f->tree[node] = GP_NOT_FOUND;
    }
    for (size_t run = 0; run < f->count; run++) {
        if (run < f->input.run_count) {
            f->cursors[run].unread = f->input.runs[run];
        }
        if (!gp_keep_buffer(g, &f->cursors[run].buffer) || !advance(g, f, run)) {
            return false;
        }
        play(f, run);
    }
    return true;
}

static inline gp_value winner(const struct merge *f)
{
    const char *entry = f->cursors[f->tree[0]].entry;
    return entry ? gp_bytes(entry, gp_entry_size(entry)) : gp_null();
}

GP_GENERATOR(merge, struct merge, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    while (winner(f).kind != GP_NULL) {
        GP_YIELD(g, winner(f));
        GP_REQUIRE(g, advance(g, f, f->tree[0]));
        GP_REQUIRE(g, ++f->yielded % ENTRIES_BETWEEN_CHECKS != 0 || gp_check_cancel(g));
        play(f, f->tree[0]);
    }
    GP_END(g);
}

gp_gen *gp_merge(gp_gen *g, gp_merge_input input)
{
    return gp_child(g, GP_NEW(merge, .input = input));
}

struct batches {
    size_t size;
    gp_buffer *buffers;
    gp_buffer *filling;
    gp_value entry; /* the next, which is in no batch yet; null at first */
};

/* Leaves `entry` at the first that does not fit. */
static bool fill(gp_gen *g, struct batches *f)
{
    gp_gen *entries = gp_input(g);
    f->filling = f->filling == &f->buffers[0] ? &f->buffers[1] : &f->buffers[0];
    f->filling->length = 0;
    if (!gp_buffer_reserve(f->filling, f->size)) { /* at once, since doubling would take more */
        return gp_fail_memory(g);
    }
    for (; f->entry.kind != GP_INVALID; f->entry = gp_next_item(entries)) {
        if (f->filling->length + f->entry.length > f->size) {
            return true;
        }
        if (!gp_buffer_append(f->filling, f->entry.text, f->entry.length)) {
            return gp_fail_memory(g);
        }
    }
    return gp_ended(entries) || gp_raise_from(g, entries);
}

GP_GENERATOR(batches, struct batches, g, f)
{
    GP_BEGIN(g);
    do {
        GP_REQUIRE(g, fill(g, f));
        if (f->filling->length > 0) {
            GP_YIELD(g, gp_bytes(f->filling->data, f->filling->length));
        } else if (f->entry.kind != GP_INVALID) {
            GP_YIELD(g, f->entry);
            f->entry = gp_null();
        }
    } while (f->entry.kind != GP_INVALID);
    GP_END(g);
}

gp_gen *gp_merge_in_batches(gp_gen *g, gp_merge_input input, size_t size, gp_buffer buffers[2])
{
    return gp_child(g,
                    gp_own(GP_NEW(batches, .size = size, .buffers = buffers), gp_merge(g, input)));
}
