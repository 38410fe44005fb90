/* Pairing where the right side does not fit: both sides are sorted by key and merged, and the pairs
 * are sorted back into the left side's order. The right rows of one key wait in a spool, so even
 * they need not fit. */
#include "lib/base/text.h"
#include "lib/spill/spool.h"
#include "stages/join/join.h"

/* Added to the number of a right row that has no partner, so that it comes after all the left. */
#define RIGHT_ONLY (UINT64_C(1) << 63)

struct by_sorting {
    gp_joining *joining;
    gp_packer packer;
    gp_buffer entry;
    gp_sorter lefts;
    uint64_t count;

    gp_gen *left_entries; /* and the entry that each is at, or GP_INVALID */
    gp_gen *right_entries;
    gp_value left;
    gp_value right;
    gp_buffer key;
    gp_spool partners;

    gp_sorter pairs; /* the payload is the packed left, then the packed right */
    gp_unpacker left_unpacker;
    gp_unpacker right_unpacker;
};

static bool add_left(gp_gen *g, struct by_sorting *f, const gp_record *record)
{
    gp_buffer_clear(&f->entry);
    return gp_fit_columns(g, &f->joining->left_on, record) &&
           (gp_append_join_entry(&f->entry, &f->joining->left_on, f->count++, &f->packer, record) ||
            gp_fail_memory(g)) &&
           gp_sorter_add_entries(g, &f->lefts, gp_bytes(f->entry.data, f->entry.length));
}

static bool append_packed(gp_buffer *out, const char *entry)
{
    return !entry ||
           gp_buffer_append(out, gp_packed_in(entry), gp_packed_size(gp_packed_in(entry)));
}

static uint64_t number_of(const char *entry)
{
    return gp_read_sequence(gp_entry_payload(entry).text);
}

static bool add_pair(gp_gen *g, struct by_sorting *f, uint64_t number, const char *left,
                     const char *right)
{
    char order[sizeof(uint64_t)];
    gp_write_sequence(order, number);
    gp_buffer_clear(&f->entry);
    return ((append_packed(&f->entry, left) && append_packed(&f->entry, right)) ||
            gp_fail_memory(g)) &&
           gp_sorter_add(g, &f->pairs, gp_bytes(order, sizeof order),
                         gp_bytes(f->entry.data, f->entry.length));
}

static bool has_key_in_hand(const struct by_sorting *f, gp_value entry)
{
    return entry.kind != GP_INVALID &&
           gp_same_text(gp_entry_key(entry.text), gp_bytes(f->key.data, f->key.length));
}

static bool pair_with_partners(gp_gen *g, struct by_sorting *f)
{
    if (gp_only_filters(f->joining->kind)) {
        return f->joining->kind == GP_JOIN_ANTI ||
               add_pair(g, f, number_of(f->left.text), f->left.text, NULL);
    }
    bool is_first = true;
    gp_gen *partners = gp_spool_replay(g, &f->partners);
    while (gp_pull(g, partners) &&
           add_pair(g, f, number_of(f->left.text), f->left.text, gp_current(partners).text)) {
        gp_instance_of(g)->extra_records += !is_first;
        is_first = false;
    }
    gp_unref(partners);
    return gp_live(g);
}

static bool pair_one_key(gp_gen *g, struct by_sorting *f, gp_value key)
{
    f->key.length = 0;
    gp_spool_clear(&f->partners);
    bool going = gp_buffer_append(&f->key, key.text, key.length) || gp_fail_memory(g);
    while (going && has_key_in_hand(f, f->right)) {
        going = gp_spool_add(g, &f->partners, f->right) &&
                gp_next_entry(g, f->right_entries, &f->right);
    }
    while (going && has_key_in_hand(f, f->left)) {
        going = pair_with_partners(g, f) && gp_next_entry(g, f->left_entries, &f->left);
    }
    return going;
}

static bool step(gp_gen *g, struct by_sorting *f)
{
    int order = (f->left.kind == GP_INVALID) - (f->right.kind == GP_INVALID);
    if (order == 0) {
        gp_value key = gp_entry_key(f->left.text);
        order = gp_compare_text(key, gp_entry_key(f->right.text));
        if (order == 0 && gp_key_can_match(key)) {
            return pair_one_key(g, f, key);
        }
    }
    if (order <= 0) {
        return (!gp_keeps_unmatched_left(f->joining->kind) ||
                add_pair(g, f, number_of(f->left.text), f->left.text, NULL)) &&
               gp_next_entry(g, f->left_entries, &f->left);
    }
    return (f->joining->kind != GP_JOIN_FULL ||
            add_pair(g, f, number_of(f->right.text) | RIGHT_ONLY, NULL, f->right.text)) &&
           gp_next_entry(g, f->right_entries, &f->right);
}

static bool merge_sides(gp_gen *g, struct by_sorting *f)
{
    f->left_entries = gp_sorted(g, &f->lefts);
    f->right_entries = gp_sorted(g, &f->joining->right->sorter);
    bool going = gp_next_entry(g, f->left_entries, &f->left) &&
                 gp_next_entry(g, f->right_entries, &f->right);
    while (going && (f->left.kind != GP_INVALID || f->right.kind != GP_INVALID)) {
        going = step(g, f);
    }
    gp_unref(f->left_entries);
    gp_unref(f->right_entries);
    return going;
}

static bool unpack_pair(gp_gen *g, struct by_sorting *f, const char *entry)
{
    gp_value payload = gp_entry_payload(entry);
    bool has_left = !(gp_read_sequence(gp_entry_key(entry).text) & RIGHT_ONLY);
    size_t left_size = has_left ? gp_packed_size(payload.text) : 0;
    bool has_right = left_size < payload.length;
    gp_pair *pair = &f->joining->pair;
    pair->left = has_left ? gp_unpack(&f->left_unpacker, payload.text) : NULL;
    pair->right = has_right ? gp_unpack(&f->right_unpacker, payload.text + left_size) : NULL;
    return (has_left == (pair->left != NULL) && has_right == (pair->right != NULL)) ||
           gp_fail_memory(g);
}

static bool start(gp_gen *g, struct by_sorting *f)
{
    return gp_keep_packer(g, &f->packer) && gp_keep_buffer(g, &f->entry) &&
           gp_keep_buffer(g, &f->key) && gp_keep_spool(g, &f->partners) &&
           gp_keep_sorter(g, &f->lefts, gp_allowance(g) / 8 * 3) &&
           gp_keep_sorter(g, &f->pairs, gp_allowance(g) / 8 * 3) &&
           gp_keep_unpacker(g, &f->left_unpacker, f->joining->left_schema) &&
           gp_keep_unpacker(g, &f->right_unpacker, f->joining->right->schema);
}

GP_GENERATOR(by_sorting, struct by_sorting, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, add_left(g, f, item.record));
    }
    GP_REQUIRE(g, merge_sides(g, f) && gp_pull_from(g, gp_sorted(g, &f->pairs)));
    GP_EACH(g, entry, gp_input(g)) {
        GP_REQUIRE(g, unpack_pair(g, f, entry.text));
        GP_YIELD(g, gp_null());
    }
    GP_END(g);
}

gp_gen *gp_pairs_by_sorting(gp_gen *g, gp_joining *joining)
{
    return gp_child_of_input(g, GP_NEW(by_sorting, .joining = joining));
}
