#include "lib/spill/lookup.h"

#include "lib/gen/gen.h"
#include "lib/record/packed.h"

#define RECORDS_AHEAD 64
#define BYTES_AHEAD (32 * GP_KIB)
#define FITS_THE_CACHE GP_MIB
#define DETAILS_FETCHED 128 /* bytes, for each key */

/* Its key is followed by its packed form. */
struct held_record {
    uint64_t hash;
    size_t start;
    size_t key_length;
};

struct with_keys {
    gp_lookup *lookup;
    const gp_schema *shape; /* of the last record, and of all that are held */
    gp_buffer bytes;
    gp_packer packer;
    gp_unpacker unpacker;
    struct held_record held[RECORDS_AHEAD];
    size_t count;
    size_t next;
    gp_value item; /* the record that follows those, or GP_INVALID if the input has stopped */
};

GP_HOT_INLINE bool append_key(struct with_keys *f, const gp_record *record)
{
    return f->lookup->columns ? gp_append_key(&f->bytes, f->lookup->columns, record)
                              : gp_append_whole_key(&f->bytes, record);
}

static bool make_key(gp_gen *g, struct with_keys *f, const gp_record *record)
{
    gp_lookup *lookup = f->lookup;
    if (GP_UNLIKELY(record->schema != f->shape)) {
        gp_schema_hold(&f->shape, record->schema);
        if (lookup->columns && !gp_fit_columns(g, lookup->columns, record)) {
            return false;
        }
    }
    f->bytes.length = 0;
    if (!gp_buffer_reserve(&f->bytes, 0) || !append_key(f, record)) {
        return gp_fail_memory(g);
    }
    const gp_value key = gp_bytes(f->bytes.data, f->bytes.length);
    lookup->hash = gp_hash(g, key);
    lookup->key = key;
    return true;
}

/* A path may fail the stage, which must wait until the records before have been yielded. */
static bool is_worth_holding(const struct with_keys *f)
{
    const gp_lookup *lookup = f->lookup;
    return lookup->table->rows.length > FITS_THE_CACHE && lookup->reads_ahead && f->shape &&
           !(lookup->columns && lookup->columns->has_paths);
}

static bool hold(struct with_keys *f, const gp_record *record)
{
    struct held_record *held = &f->held[f->count++];
    held->start = f->bytes.length;
    if (!append_key(f, record)) {
        return false;
    }
    held->key_length = f->bytes.length - held->start;
    return gp_pack(&f->packer, record, &f->bytes);
}

static gp_value key_of(const struct with_keys *f, const struct held_record *held)
{
    return gp_bytes(f->bytes.data + held->start, held->key_length);
}

static void fetch(gp_gen *g, struct with_keys *f)
{
    const gp_table *table = f->lookup->table;
    size_t places[RECORDS_AHEAD];
    for (size_t i = 0; i < f->count; i++) {
        f->held[i].hash = gp_hash(g, key_of(f, &f->held[i]));
        gp_table_prefetch_slot(table, f->held[i].hash);
    }
    for (size_t i = 0; i < f->count; i++) {
        places[i] = gp_table_prefetch_row(table, f->held[i].hash, f->held[i].key_length);
    }
    for (size_t i = 0; f->lookup->details && i < f->count; i++) {
        if (places[i] != GP_NOT_FOUND) {
            const uint64_t *offset = gp_table_value(table, places[i]);
            gp_prefetch_span(f->lookup->details->data + *offset, DETAILS_FETCHED);
        }
    }
}

/* Holds records of the shape in hand, so their names need not be packed. */
static GP_NOINLINE bool hold_some(gp_gen *g, struct with_keys *f)
{
    gp_buffer_clear(&f->bytes);
    gp_schema_hold(&f->packer.last_shape, f->shape);
    f->unpacker.record.schema = f->shape;
    f->count = 0;
    while (f->item.kind != GP_INVALID && f->item.record->schema == f->shape &&
           f->count < RECORDS_AHEAD && f->bytes.length < BYTES_AHEAD) {
        if (!hold(f, f->item.record)) {
            return gp_fail_memory(g);
        }
        f->item = gp_poll(gp_input(g));
    }
    fetch(g, f);
    return true;
}

static bool release_next(gp_gen *g, struct with_keys *f)
{
    const struct held_record *held = &f->held[f->next++];
    f->lookup->key = key_of(f, held);
    f->lookup->hash = held->hash;
    return gp_unpack(&f->unpacker, f->lookup->key.text + held->key_length) || gp_fail_memory(g);
}

GP_GENERATOR(with_keys, struct with_keys, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->bytes) && gp_keep_packer(g, &f->packer) &&
                      gp_keep_unpacker(g, &f->unpacker, NULL));
    for (;;) {
        f->item = gp_poll(gp_input(g));
        if (is_worth_holding(f)) {
            GP_REQUIRE(g, hold_some(g, f));
            for (f->next = 0; f->next < f->count;) {
                GP_REQUIRE(g, release_next(g, f));
                GP_YIELD(g, gp_record_value(&f->unpacker.record));
            }
        }
        if (f->item.kind != GP_INVALID) {
            GP_REQUIRE(g, make_key(g, f, f->item.record));
            GP_YIELD(g, f->item);
        } else if (gp_ended(gp_input(g))) {
            break;
        } else {
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_FINALLY(g);
    gp_schema_unref(f->shape);
    GP_END(g);
}

gp_gen *gp_with_keys(gp_gen *g, gp_gen *records, gp_lookup *lookup)
{
    return gp_child(g, gp_own(GP_NEW(with_keys, .lookup = lookup), records));
}
