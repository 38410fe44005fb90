/* tail: records are packed where they are parsed, and the last of them wait in a queue. */
#include "lib/pipeline/batch.h"
#include "lib/record/packed.h"
#include "stages/registry.h"

struct tail {
    int64_t wanted;
    gp_packer packer;
    gp_buffer queue;
    size_t start;   /* of the oldest record that is still wanted */
    uint64_t count; /* in the queue; or for the first half, in the batch */
};

/* Each has its own names, since the ones before it may be dropped. */
static bool pack(gp_gen *g, void *frame, const gp_record *record, gp_buffer *out)
{
    struct tail *f = frame;
    f->count++;
    return gp_pack(&f->packer, record, out) || gp_fail_memory(g);
}

static gp_value last_of(struct tail *f, gp_value batch)
{
    size_t start = 0;
    for (; f->count > (uint64_t)f->wanted && start < batch.length; f->count--) {
        start += gp_packed_size(batch.text + start);
    }
    f->count = 0;
    return gp_bytes(batch.text + start, batch.length - start);
}

GP_GENERATOR(tail_batches, struct tail, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_packer(g, &f->packer) && gp_pull_from(g, gp_batches(g, pack, f)));
    GP_EACH(g, batch, gp_input(g)) {
        GP_YIELD(g, last_of(f, batch));
    }
    GP_END(g);
}

static bool enqueue(gp_gen *g, struct tail *f, gp_value batch)
{
    gp_buffer *queue = &f->queue;
    /* Closing the gap only once it is a fifth of the queue moves each byte a few times at most. */
    if (f->start > queue->length / 5) {
        queue->length -= f->start;
        memmove(queue->data, queue->data + f->start, queue->length);
        f->start = 0;
    }
    if (!gp_buffer_append(queue, batch.text, batch.length)) {
        return gp_fail_memory(g);
    }
    for (size_t at = 0; at < batch.length; at += gp_packed_size(batch.text + at)) {
        if (f->count < (uint64_t)f->wanted) {
            f->count++;
        } else {
            f->start += gp_packed_size(queue->data + f->start);
        }
    }
    /* The gap and the buffer's slack add less than a half. */
    return gp_check_allowance(g, (queue->length - f->start) / 2 * 3, "the records kept");
}

GP_GENERATOR(queued, struct tail *, g, f)
{
    GP_BEGIN(g);
    while ((*f)->start < (*f)->queue.length) {
        const char *packed;
        packed = (*f)->queue.data + (*f)->start;
        (*f)->start += gp_packed_size(packed);
        GP_YIELD(g, gp_bytes(packed, gp_packed_size(packed)));
    }
    GP_END(g);
}

GP_GENERATOR(tail, struct tail, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->queue));
    GP_EACH(g, batch, gp_input(g)) {
        GP_REQUIRE(g, enqueue(g, f, batch));
    }
    GP_YIELD_FROM(g, gp_unpacking(gp_child(g, gp_new(&queued_generator, &f)), gp_stage_schema(g)));
    GP_END(g);
}

static const gp_option options[] = {
    {
        .name = "N",
        .help = "How many; 10 by default.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct tail, wanted),
        .most = INT64_MAX,
    },
    {0},
};

const gp_stage gp_tail_stage = {
    .size = sizeof(gp_stage),
    .name = "tail",
    .summary = "Keeps the last records.",
    .example = "range 0 100 ! tail 3",
    .memory = GP_MEMORY_N_RECORDS,
    .generator = &tail_generator,
    .defaults = &(const struct tail){.wanted = 10},
    .options = options,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage), .generator = &tail_batches_generator},
};

gp_gen *gp_tail(gp_gen *input, int64_t count)
{
    return gp_add_counted_stage(input, &gp_tail_stage, NULL, count);
}
