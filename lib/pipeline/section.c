#include "lib/pipeline/section.h"

#include "lib/pipeline/batch.h"
#include "lib/pipeline/meter.h"
#include "lib/pipeline/reject.h"

/* One to work on, and one that waits for the consumer. */
#define LANES_A_THREAD 2

#define HUGE_RECORD (4 * GP_BLOCK_SIZE)

typedef struct gp_lane {
    gp_job job;
    gp_blocks *blocks;
    gp_block block;
    gp_gen *chain;  /* NULL if there are no steps */
    gp_value first; /* the chain's first item for this block, which a worker pulls */
    bool has_first;
    bool fresh; /* the chain has not begun this block */
    gp_buffer own_notices;
    gp_buffer *notices;
} gp_lane;

struct section {
    gp_blocks *blocks;
    gp_plan_step *steps;
    size_t step_count;
    gp_pool *pool;
    gp_lane *lanes;
    size_t lane_count;
    size_t lanes_made;
    _Atomic(uint64_t) filled;
    _Atomic(uint64_t) consumed;
    uint64_t records;

    /* These belong to the feeder while it is busy. */
    gp_job feeder;
    gp_fill state;
    bool demanded;
};

gp_buffer *gp_lane_notices(gp_lane *lane)
{
    return lane->notices;
}

void gp_lane_send_notices_to(gp_lane *lane, gp_buffer *out)
{
    lane->notices = out;
}

/* The start of a lane's chain: it never ends, so the stages keep their state between blocks. */
GP_GENERATOR(lane_records, gp_lane *, g, lane)
{
    GP_BEGIN(g);
    while ((*lane)->fresh) {
        (*lane)->fresh = false;
        GP_YIELD_FROM(g, gp_block_records(g, (*lane)->blocks, &(*lane)->block));
        GP_PAUSE(g, GP_BLOCK_END);
    }
    GP_FAIL(g, GP_EMISUSE,
            "a parallel stage pulled past the end of its block (it must use GP_EACH, not gp_pull)");
    GP_END(g);
}

static bool report_notices(gp_gen *g, gp_buffer *notices)
{
    const char *at = notices->data;
    while (notices->length > 0 && at && at < gp_buffer_end(notices)) {
        at = gp_report_notice(g, at);
    }
    notices->length = 0;
    return gp_live(g);
}

/* What a lane made of its block. The consumer pulls any items after the first. */
GP_GENERATOR(lane_output, gp_lane *, g, lane)
{
    GP_BEGIN(g);
    if (!(*lane)->has_first) {
        (*lane)->first = gp_poll((*lane)->chain);
    }
    while ((*lane)->first.kind != GP_INVALID) {
        GP_YIELD(g, (*lane)->first);
        (*lane)->first = gp_poll((*lane)->chain);
    }
    GP_REQUIRE(g, report_notices(g, &(*lane)->own_notices));
    GP_REQUIRE(g, gp_pause_of((*lane)->chain) == GP_BLOCK_END || gp_raise_from(g, (*lane)->chain));
    GP_END(g);
}

static void run_lane(void *context)
{
    gp_lane *lane = context;
    gp_blocks_scan(lane->blocks, &lane->block);
    lane->fresh = true;
    /* A huge record is left to the consumer, so that only one at a time is being copied. */
    lane->has_first = lane->chain && !atomic_load(&lane->blocks->alarm.raised) &&
                      lane->block.seam.consumed < HUGE_RECORD;
    if (lane->has_first) {
        lane->first = gp_poll(lane->chain);
    }
}

static bool yields_records(const struct section *f)
{
    return !f->steps[f->step_count - 1].is_first_half;
}

static gp_gen *copy_chain(gp_gen *g, const struct section *f, gp_lane *lane)
{
    gp_plan_step *parser = gp_instance_of(g)->step;
    gp_gen *chain = gp_plan_adopt(parser, gp_new(&lane_records_generator, &lane), lane);
    chain = gp_meter_output(parser, chain, true);
    for (size_t i = 0; i < f->step_count; i++) {
        chain = gp_plan_copy(&f->steps[i], chain, lane);
        chain = gp_meter_output(&f->steps[i], chain, i + 1 < f->step_count);
    }
    return !gp_error_of(chain) && yields_records(f) ? gp_packing(chain) : chain;
}

static bool make_lanes(gp_gen *g, struct section *f, uint64_t wanted)
{
    while (f->lanes_made < gp_min(wanted, f->lane_count)) {
        gp_lane *lane = &f->lanes[f->lanes_made++];
        lane->job.run = run_lane;
        lane->job.context = lane;
        lane->blocks = f->blocks;
        lane->own_notices.budget = gp_budget_of(g);
        lane->notices = &lane->own_notices;
        gp_block_init(&lane->block, gp_budget_of(g));
        if (f->step_count > 0) {
            lane->chain = copy_chain(g, f, lane);
            if (gp_error_of(lane->chain)) {
                return gp_raise(g, gp_error_ref(gp_error_of(lane->chain)));
            }
        }
    }
    return true;
}

static gp_lane *lane_for(const struct section *f, uint64_t block)
{
    return &f->lanes[block % f->lane_count];
}

static bool can_fill(struct section *f)
{
    return f->state == GP_FILLED && f->filled - f->consumed < f->lane_count &&
           !atomic_load(&f->blocks->alarm.raised);
}

static void fill_lane(struct section *f)
{
    gp_lane *lane = lane_for(f, f->filled);
    f->state = gp_blocks_fill(f->blocks, &lane->block, f->demanded);
    f->demanded = false;
    if (f->state == GP_FILLED) {
        gp_pool_submit(f->pool, &lane->job);
        f->filled++;
        gp_pool_announce(f->pool);
    }
}

/* Inflating or reading a pipe is serial, so one worker stays at it for as long as it can. */
static void feed(void *context)
{
    struct section *f = context;
    while (can_fill(f)) {
        fill_lane(f);
        if (gp_blocks_fill_is_quick(f->blocks)) {
            break;
        }
    }
}

static bool top_up(gp_gen *g, struct section *f)
{
    while (!gp_job_is_busy(&f->feeder) && can_fill(f)) {
        bool here = f->lane_count == 1 || gp_blocks_fill_is_quick(f->blocks);
        if (!make_lanes(g, f, here ? f->filled + 1 : f->lane_count)) {
            return false;
        }
        if (!here) {
            gp_pool_submit(f->pool, &f->feeder);
            break;
        }
        fill_lane(f);
    }
    return true;
}

static bool has_news(void *context)
{
    struct section *f = context;
    bool feeder_idle = !gp_job_is_busy(&f->feeder);
    if (f->filled == f->consumed) {
        return feeder_idle || gp_pool_is_stranded(f->pool, &f->feeder);
    }
    return !gp_job_is_busy(&lane_for(f, f->consumed)->job);
}

/* The lane of the next block once it is ready; NULL if none is coming or that has failed g. */
static gp_lane *await_lane(gp_gen *g, struct section *f)
{
    while (top_up(g, f)) {
        gp_pool_wait_until(f->pool, has_news, f);
        /* The workers may all be blocked on other inputs, or none may have been able to start. */
        if (f->filled == f->consumed && gp_pool_recall(f->pool, &f->feeder) && can_fill(f)) {
            fill_lane(f);
        }
        bool feeder_idle = !gp_job_is_busy(&f->feeder);
        if (f->filled > f->consumed) {
            gp_lane *lane = lane_for(f, f->consumed);
            gp_pool_wait(f->pool, &lane->job);
            return lane;
        }
        if (feeder_idle && f->state != GP_FILLED) {
            break;
        }
    }
    return NULL;
}

static bool start(gp_gen *g, struct section *f)
{
    gp_run_state *run = gp_run_of(g);
    bool alone = run->threads == 1 || (f->blocks->source && f->blocks->source->stream->foreign);
    f->pool = &run->pool;
    f->feeder.run = feed;
    f->feeder.context = f;
    f->feeder.kind = GP_JOB_FEEDER;
    f->lane_count = alone ? 1 : LANES_A_THREAD * run->threads;
    f->lanes = gp_alloc(g, f->lane_count, sizeof *f->lanes);
    return f->lanes != NULL;
}

static void stop(gp_gen *g, struct section *f)
{
    int code = gp_error_code(gp_error_of(g));
    gp_run_of(g)->met_bad_record |= code == GP_ERECORD || code == GP_EDATA;
    gp_blocks_stop(f->blocks);
    gp_pool_wait(f->pool, &f->feeder);
    for (size_t i = 0; i < f->lanes_made; i++) {
        gp_pool_wait(f->pool, &f->lanes[i].job);
    }
    for (size_t i = 0; i < f->lanes_made; i++) {
        gp_unref(f->lanes[i].chain);
        gp_block_free(&f->lanes[i].block);
        gp_buffer_free(&f->lanes[i].own_notices);
    }
}

static gp_gen *output_of(gp_gen *g, const struct section *f, gp_lane *lane)
{
    gp_blocks_reach(f->blocks, &lane->block);
    return lane->chain ? gp_child(g, gp_new(&lane_output_generator, &lane))
                       : gp_block_records(g, f->blocks, &lane->block);
}

/* Gives the lane back, and tells whether the input had stalled after its block. */
static bool consume(struct section *f)
{
    gp_block *block = &lane_for(f, f->consumed)->block;
    bool stalled = block->stalled;
    f->records += block->records;
    gp_block_shrink(block);
    f->consumed++;
    return stalled;
}

GP_GENERATOR(section, struct section, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    for (;;) {
        gp_lane *lane;
        lane = await_lane(g, f);
        GP_REQUIRE(g, gp_live(g));
        if (lane) {
            GP_YIELD_FROM(g, output_of(g, f, lane));
            if (consume(f)) {
                GP_PAUSE(g, GP_WOULD_BLOCK);
            }
        } else if (f->state == GP_FILL_ON_DEMAND) {
            GP_PAUSE(g, GP_WOULD_BLOCK);
            f->state = GP_FILLED;
            f->demanded = true;
        } else {
            break;
        }
    }
    gp_run_of(g)->records_read += f->records;
    GP_FINALLY(g);
    stop(g, f);
    GP_END(g);
}

gp_gen *gp_section_of_records(gp_gen *parser, gp_blocks *blocks)
{
    return gp_child(parser, GP_NEW(section, .blocks = blocks));
}

gp_gen *gp_section(gp_gen *parser, gp_plan_step *steps, size_t count)
{
    gp_instance *instance = gp_instance_of(parser);
    gp_gen *section =
        GP_NEW(section, .blocks = instance->blocks, .steps = steps, .step_count = count);
    section = gp_own(gp_child(parser, section), parser);
    const gp_plan_step *last = &steps[count - 1];
    if (!section || last->is_first_half) {
        return section;
    }
    return gp_unpacking(section, last->instance->schema);
}
