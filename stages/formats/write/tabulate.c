/* From an open stream to a table. The header is every name met, so records wait until the end. */
#include "lib/io/conform.h"
#include "lib/record/packed.h"
#include "lib/spill/spool.h"
#include "lib/spill/table.h"
#include "stages/formats/json/flatten.h"
#include "stages/formats/write/writer.h"

#define LARGEST_BATCH_AHEAD GP_MIB

struct flat_batches {
    const gp_writing *writing;
    gp_flattener flattener;
    gp_prepared_row prepared;
    gp_packer packer;
};

static bool prepares(const gp_writing *writing)
{
    return writing->writer->prepare && !gp_needs_dressing(writing);
}

static bool pack(gp_gen *g, void *frame, const gp_record *record, gp_buffer *out)
{
    struct flat_batches *f = frame;
    const gp_record *flat = gp_flatten_record(g, &f->flattener, record);
    if (flat && prepares(f->writing)) {
        if (!f->writing->writer->prepare(f->writing, flat, &f->prepared)) {
            return gp_fail_memory(g);
        }
        flat = &f->prepared.record;
    }
    return flat && (gp_pack_in_batch(&f->packer, flat, out) || gp_fail_memory(g));
}

GP_GENERATOR(flat_batches, struct flat_batches, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_flattener(g, &f->flattener) && gp_keep_packer(g, &f->packer) &&
                      gp_keep_buffer(g, &f->prepared.text) &&
                      gp_keep_buffer(g, &f->prepared.bounds));
    GP_YIELD_FROM(g, gp_batches(g, pack, f));
    GP_END(g);
}

gp_gen *gp_flat_batches(gp_gen *g, const gp_writing *writing)
{
    return gp_child_of_input(g, GP_NEW(flat_batches, .writing = writing));
}

struct tabulated {
    gp_writing *writing;
    gp_spool spool;
    size_t largest_batch;
    gp_unpacker unpacker;
    gp_table seen;
    gp_buffer listing;
    const gp_schema *fixed;
};

static bool note_names(gp_gen *g, struct tabulated *f, const gp_schema *shape)
{
    for (size_t i = 0; i < shape->width; i++) {
        gp_value name = shape->names[i];
        uint64_t hash = gp_hash(g, name);
        if (gp_table_find(&f->seen, name, hash) != GP_NOT_FOUND) {
            continue;
        }
        if (f->seen.count == GP_MAX_COLUMNS) {
            return gp_fail(g, GP_EDATA,
                           "the records have more than %d different keys (to keep them as they "
                           "are: format jsonl)",
                           GP_MAX_COLUMNS);
        }
        if (gp_table_add(&f->seen, name, hash) == GP_NOT_FOUND ||
            !gp_list_name(&f->listing, name)) {
            return gp_fail_memory(g);
        }
    }
    return true;
}

static bool take_batch(gp_gen *g, struct tabulated *f, gp_value batch)
{
    for (const char *at = batch.text; at < batch.text + batch.length; at += gp_packed_size(at)) {
        if (!gp_packed_has_names(at)) {
            continue;
        }
        const gp_record *record = gp_unpack(&f->unpacker, at);
        if (!(record ? note_names(g, f, record->schema) : gp_fail_memory(g))) {
            return false;
        }
    }
    f->largest_batch = gp_max(f->largest_batch, batch.length);
    return gp_spool_add(g, &f->spool, batch);
}

gp_gen *gp_table_records(gp_gen *g, gp_gen *batches, const gp_writing *writing)
{
    /* The first record of each batch brings its names, so the stream needs no schema. */
    return gp_child(g, gp_conform(gp_unpacking(batches, NULL), writing->schema));
}

static gp_gen *replayed_rows(gp_gen *g, struct tabulated *f)
{
    gp_gen *batches = gp_spool_replay(g, &f->spool);
    if (prepares(f->writing) && gp_run_of(g)->threads > 1 && f->spool.file.size > 0 &&
        f->largest_batch <= LARGEST_BATCH_AHEAD) {
        return gp_pull_from(g, batches) ? gp_rows_ahead(g, f->writing) : NULL;
    }
    return gp_pull_from(g, gp_table_records(g, batches, f->writing)) ? gp_rows(g, f->writing)
                                                                     : NULL;
}

GP_GENERATOR(tabulated, struct tabulated, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_spool(g, &f->spool) && gp_keep_unpacker(g, &f->unpacker, NULL) &&
                      gp_keep_table(g, &f->seen, 0) && gp_keep_buffer(g, &f->listing));
    GP_EACH(g, batch, gp_input(g)) {
        GP_REQUIRE(g, take_batch(g, f, batch));
    }
    f->fixed = gp_schema_of_listing(f->listing.data, f->listing.length, false);
    GP_REQUIRE(g, f->fixed || gp_fail_memory(g));
    gp_stage_yields(g, f->fixed); /* the header may be written after this has ended */
    f->writing->schema = f->fixed;
    GP_YIELD_FROM(g, replayed_rows(g, f));
    GP_FINALLY(g);
    gp_schema_unref(f->fixed);
    GP_END(g);
}

gp_gen *gp_tabulated(gp_gen *g, gp_writing *writing)
{
    return gp_child_of_input(g, GP_NEW(tabulated, .writing = writing));
}
