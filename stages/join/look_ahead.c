/* A lookup in a large table waits for memory three times: for the slot, the key and the row. So in
 * a lane, where reading ahead cannot be seen, a few left records are held back while all three are
 * fetched for each of them at once. */
#include "stages/join/join.h"

#define RECORDS_AHEAD 32
#define BYTES_AHEAD (32 * GP_KIB)
#define FITS_THE_CACHE (2 * GP_MIB)

struct look_ahead {
    gp_joining *joining;
    gp_packer packer;
    gp_unpacker unpacker;
    gp_buffer key;
    gp_buffer held;
    size_t offset;
    uint64_t hashes[RECORDS_AHEAD];
    size_t count;
    bool input_stopped;
};

static bool hold(gp_gen *g, struct look_ahead *f, const gp_record *record)
{
    f->key.length = 0;
    if (!gp_fit_columns(g, &f->joining->left_on, record)) {
        return false;
    }
    if (!gp_append_key(&f->key, &f->joining->left_on, record) ||
        !gp_pack_in_batch(&f->packer, record, &f->held)) {
        return gp_fail_memory(g);
    }
    f->hashes[f->count] = gp_hash(g, gp_bytes(f->key.data, f->key.length));
    gp_table_prefetch_slot(&f->joining->right->table, f->hashes[f->count++]);
    return true;
}

static void fetch_rows(const struct look_ahead *f)
{
    const gp_right_side *right = f->joining->right;
    size_t places[RECORDS_AHEAD];
    for (size_t i = 0; i < f->count; i++) {
        places[i] = gp_table_prefetch_row(&right->table, f->hashes[i]);
    }
    for (size_t i = 0; i < f->count; i++) {
        if (places[i] != GP_NOT_FOUND) {
            const gp_right_rows *rows = gp_table_value(&right->table, places[i]);
            __builtin_prefetch(right->rows.data + rows->first);
            __builtin_prefetch(right->rows.data + rows->first + 64);
            __builtin_prefetch(right->rows.data + rows->first + 127);
        }
    }
}

static bool hold_some(gp_gen *g, struct look_ahead *f)
{
    gp_buffer_clear(&f->held);
    f->count = 0;
    f->input_stopped = false;
    while (f->count < RECORDS_AHEAD && f->held.length < BYTES_AHEAD && !f->input_stopped) {
        gp_value item = gp_poll(gp_input(g));
        f->input_stopped = item.kind == GP_INVALID;
        if (!f->input_stopped && !hold(g, f, item.record)) {
            return false;
        }
    }
    fetch_rows(f);
    return true;
}

GP_GENERATOR(look_ahead, struct look_ahead, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_packer(g, &f->packer) && gp_keep_buffer(g, &f->key) &&
                      gp_keep_buffer(g, &f->held) &&
                      gp_keep_unpacker(g, &f->unpacker, f->joining->left_schema));
    while (!gp_ended(gp_input(g))) {
        GP_REQUIRE(g, hold_some(g, f));
        for (f->offset = 0; f->offset < f->held.length;
             f->offset += gp_packed_size(f->held.data + f->offset)) {
            GP_REQUIRE(g, gp_unpack(&f->unpacker, f->held.data + f->offset) || gp_fail_memory(g));
            GP_YIELD(g, gp_record_value(&f->unpacker.record));
        }
        if (f->input_stopped && !gp_ended(gp_input(g))) {
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_END(g);
}

/* Skipped records would be reported out of their order. */
gp_gen *gp_look_ahead(gp_gen *g, gp_joining *joining)
{
    if (!gp_instance_of(g)->lane || gp_run_of(g)->skips ||
        joining->right->rows.length < FITS_THE_CACHE) {
        return gp_ref(gp_input(g));
    }
    return gp_child_of_input(g, GP_NEW(look_ahead, .joining = joining));
}
