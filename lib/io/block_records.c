/* The records of a scanned block, given the columns of all the inputs. */
#include "lib/io/blocks.h"
#include "lib/io/conform.h"

struct block_records {
    const gp_schema *schema;
    gp_block *block;
};

static gp_gen *records_of(gp_gen *g, const struct block_records *f, gp_text_window *window)
{
    const gp_source *source = &f->block->reading->source;
    gp_gen *records = gp_child(g, source->syntax->records(source, window));
    if (source->retouch) {
        records = gp_child(g, source->retouch(records, source->retouch_context));
    }
    if (source->layout) {
        return gp_child(g, gp_conform(records, source->layout));
    }
    bool conforms = source->schema == f->schema || (source->schema->open && f->schema->open);
    return conforms ? records : gp_child(g, gp_conform(records, f->schema));
}

GP_GENERATOR(block_records, struct block_records, g, f)
{
    GP_BEGIN(g);
    if (f->block->seam.has_records) {
        GP_YIELD_FROM(g, records_of(g, f, &f->block->seam));
        f->block->records += (uint64_t)gp_sent(g).integer;
    }
    if (f->block->body.has_records) {
        GP_YIELD_FROM(g, records_of(g, f, &f->block->body));
        f->block->records += (uint64_t)gp_sent(g).integer;
    }
    GP_REQUIRE(g, !f->block->error || gp_raise(g, gp_error_ref(f->block->error)));
    GP_END(g);
}

gp_gen *gp_block_records(gp_gen *g, gp_blocks *blocks, gp_block *block)
{
    return gp_child(g, GP_NEW(block_records, .schema = blocks->inputs.schema, .block = block));
}
