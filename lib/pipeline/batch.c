#include "lib/pipeline/batch.h"

#include "lib/pipeline/lane.h"
#include "lib/pipeline/reject.h"

/* A worker stops at its first batch, so that should hold all that a usual block gives. */
#define BATCH_SIZE (128 * GP_KIB)
#define LANE_BATCH_SIZE (896 * GP_KIB) /* so that its buffer stays within 1 MiB */

struct batches {
    gp_encoder *encode;
    void *state;
    gp_packer *packer; /* set if it packs records, among which its lane's notices then go */
    gp_buffer out;
    bool input_stopped;
    const gp_error *error; /* the encoder's, held back until what came before is out */
};

static void fill(gp_gen *g, struct batches *f)
{
    size_t limit = gp_instance_of(g)->lane ? LANE_BATCH_SIZE : BATCH_SIZE;
    gp_gen *input = gp_input(g);
    f->input_stopped = false;
    if (f->packer) {
        gp_start_batch(f->packer);
    }
    while (f->out.length < limit) {
        gp_value item = gp_poll(input);
        if (item.kind == GP_INVALID) {
            f->input_stopped = true;
            return;
        }
        size_t before = f->out.length;
        if (GP_UNLIKELY(!f->encode(g, f->state, item.record, &f->out))) {
            f->out.length = before;
            f->error = gp_take_error(g);
            return;
        }
    }
}

GP_GENERATOR(batches, struct batches, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->out));
    if (f->packer) {
        gp_instance_of(g)->lane->notices = &f->out;
    }
    while (!gp_ended(gp_input(g))) {
        fill(g, f);
        if (f->out.length > 0) {
            GP_YIELD(g, gp_bytes(f->out.data, f->out.length));
            gp_buffer_clear(&f->out);
        }
        GP_REQUIRE(g, !f->error || gp_raise(g, gp_error_ref(f->error)));
        if (f->input_stopped && !gp_ended(gp_input(g))) {
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_FINALLY(g);
    gp_error_unref(f->error);
    GP_END(g);
}

static gp_gen *batches_of(gp_gen *g, struct batches frame)
{
    return gp_child_of_input(g, gp_new(&batches_generator, &frame));
}

gp_gen *gp_batches(gp_gen *g, gp_encoder *encode, void *state)
{
    return batches_of(g, (struct batches){.encode = encode, .state = state});
}

static bool pack(gp_gen *g, void *packer, const gp_record *record, gp_buffer *out)
{
    return gp_pack_in_batch(packer, record, out) || gp_fail_memory(g);
}

static gp_gen *packed_batches(gp_gen *g, gp_packer *packer)
{
    return batches_of(g, (struct batches){.encode = pack, .state = packer, .packer = packer});
}

GP_GENERATOR(packing, gp_packer, g, packer)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_packer(g, packer));
    GP_YIELD_FROM(g, packed_batches(g, packer));
    GP_END(g);
}

gp_gen *gp_packing(gp_gen *records)
{
    return records ? gp_own(gp_child(records, gp_new(&packing_generator, NULL)), records) : NULL;
}

struct unpacking {
    const gp_schema *schema;
    gp_unpacker unpacker;
    const char *at;
    const char *end;
};

GP_GENERATOR(unpacking, struct unpacking, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_unpacker(g, &f->unpacker, f->schema));
    GP_EACH(g, batch, gp_input(g)) {
        for (f->at = batch.text, f->end = batch.text + batch.length; f->at < f->end;) {
            if (GP_UNLIKELY(gp_is_notice(f->at))) {
                f->at = gp_report_notice(g, f->at);
                GP_REQUIRE(g, f->at);
                continue;
            }
            GP_REQUIRE(g, gp_unpack(&f->unpacker, f->at) || gp_fail_memory(g));
            f->at += gp_packed_size(f->at);
            GP_YIELD(g, gp_record_value(&f->unpacker.record));
        }
    }
    GP_END(g);
}

gp_gen *gp_unpacking(gp_gen *batches, const gp_schema *schema)
{
    return batches ? gp_own(gp_child(batches, GP_NEW(unpacking, .schema = schema)), batches) : NULL;
}

struct pushed {
    gp_buffer *bytes;
    const bool *ending;
    gp_pause pause;
};

GP_GENERATOR(pushed, struct pushed, g, f)
{
    GP_BEGIN(g);
    for (;;) {
        if (f->bytes->length > 0) {
            GP_YIELD(g, gp_bytes(f->bytes->data, f->bytes->length));
            gp_buffer_clear(f->bytes);
        }
        if (*f->ending) {
            break;
        }
        GP_PAUSE(g, f->pause);
    }
    GP_END(g);
}

gp_gen *gp_pushed(gp_buffer *bytes, const bool *ending, gp_pause pause)
{
    return GP_NEW(pushed, .bytes = bytes, .ending = ending, .pause = pause);
}
