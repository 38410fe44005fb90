/* Each batch is stored after its length. */
#include "lib/spill/spool.h"

#include "lib/pipeline/run.h"

#define MOST_HELD (256 * GP_KIB)

static void close_file(void *file)
{
    gp_spill_close(file);
}

bool gp_keep_spool(gp_gen *g, gp_spool *spool)
{
    return gp_keep_buffer(g, &spool->held) && gp_defer(g, close_file, &spool->file);
}

bool gp_spool_add(gp_gen *g, gp_spool *spool, gp_value batch)
{
    gp_buffer *held = &spool->held;
    if (!gp_buffer_append(held, &batch.length, sizeof batch.length)) {
        return gp_fail_memory(g);
    }
    const size_t allowed = spool->file.size == 0 ? spool->allowance / 9 * 8 : 0;
    if (held->length + batch.length <= gp_max(allowed, MOST_HELD)) {
        return gp_buffer_append(held, batch.text, batch.length) || gp_fail_memory(g);
    }
    bool spilled = gp_spill_append(g, &spool->file, held->data, held->length) &&
                   gp_spill_append(g, &spool->file, batch.text, batch.length);
    gp_buffer_clear(held);
    return spilled;
}

void gp_spool_clear(gp_spool *spool)
{
    spool->held.length = 0;
    gp_spill_close(&spool->file);
}

struct replay {
    gp_spool *spool;
    uint64_t offset;
    gp_buffer batch;
};

static bool read_batch(gp_gen *g, struct replay *f)
{
    uint32_t length;
    gp_buffer_clear(&f->batch);
    if (!gp_spill_read(g, &f->spool->file, f->offset, &length, sizeof length)) {
        return false;
    }
    if (!gp_buffer_reserve(&f->batch, length)) {
        return gp_fail_memory(g);
    }
    f->batch.length = length;
    f->offset += sizeof length + length;
    return gp_spill_read(g, &f->spool->file, f->offset - length, f->batch.data, length);
}

static gp_value next_held(struct replay *f)
{
    const char *at = f->spool->held.data + f->offset;
    uint32_t length;
    memcpy(&length, at, sizeof length);
    f->offset += sizeof length + length;
    return gp_bytes(at + sizeof length, length);
}

GP_GENERATOR(replay, struct replay, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->batch));
    while (f->offset < f->spool->file.size) {
        GP_REQUIRE(g, gp_check_cancel(g) && read_batch(g, f));
        GP_YIELD(g, gp_bytes(f->batch.data, f->batch.length));
    }
    for (f->offset = 0; f->offset < f->spool->held.length;) {
        GP_YIELD(g, next_held(f));
    }
    GP_END(g);
}

gp_gen *gp_spool_replay(gp_gen *g, gp_spool *spool)
{
    return gp_child(g, GP_NEW(replay, .spool = spool));
}
