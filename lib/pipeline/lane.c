#include "lib/pipeline/lane.h"

#include "lib/pipeline/batch.h"
#include "lib/pipeline/meter.h"
#include "lib/pipeline/reject.h"

#define HUGE_RECORD (4 * GP_BLOCK_SIZE)

/* A scout stops short of whatever would make its memory grow: long records, and bad ones. */
static bool can_scout_on(gp_lane *lane)
{
    const gp_block *block = &lane->block;
    return !atomic_load(&lane->recalled) && !block->ends_file &&
           block->reading->carry.length < GP_BLOCK_SIZE && lane->notices->length < GP_BLOCK_SIZE;
}

static bool scout_next_block(gp_lane *lane)
{
    if (!can_scout_on(lane)) {
        return false;
    }
    gp_fill_block(lane->blocks, lane->scouted, &lane->block);
    gp_blocks_scan(lane->blocks, &lane->block);
    return true;
}

/* The start of a lane's chain: it never ends, so the stages keep their state between blocks. */
GP_GENERATOR(lane_records, gp_lane *, g, lane)
{
    GP_BEGIN(g);
    while ((*lane)->fresh) {
        (*lane)->fresh = false;
        do {
            GP_YIELD_FROM(g, gp_block_records(g, (*lane)->blocks, &(*lane)->block));
        } while (scout_next_block(*lane));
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

static void run_scout(void *context)
{
    gp_lane *lane = context;
    gp_fill_block(lane->blocks, lane->scouted, &lane->block);
    run_lane(lane);
}

static gp_gen *copy_chain(gp_gen *g, gp_lane *lane, gp_plan_step *steps, size_t count)
{
    gp_plan_step *parser = gp_instance_of(g)->step;
    gp_gen *chain = gp_plan_adopt(parser, gp_new(&lane_records_generator, &lane), lane);
    chain = gp_meter_output(parser, chain, true);
    for (size_t i = 0; i < count; i++) {
        chain = gp_plan_copy(&steps[i], chain, lane);
        chain = gp_meter_output(&steps[i], chain, i + 1 < count);
    }
    return gp_error_of(chain) || steps[count - 1].is_first_half ? chain : gp_packing(chain);
}

bool gp_lane_init(gp_gen *g, gp_lane *lane, gp_plan_step *steps, size_t count)
{
    lane->job.run = run_lane;
    lane->job.context = lane;
    lane->blocks = gp_instance_of(g)->blocks;
    lane->own_notices.budget = gp_budget_of(g);
    lane->notices = &lane->own_notices;
    atomic_init(&lane->recalled, true);
    gp_block_init(&lane->block, gp_budget_of(g));
    if (count == 0) {
        return true;
    }
    lane->chain = copy_chain(g, lane, steps, count);
    return !gp_error_of(lane->chain) || gp_raise(g, gp_error_ref(gp_error_of(lane->chain)));
}

void gp_lane_free(gp_lane *lane)
{
    gp_unref(lane->chain);
    gp_block_free(&lane->block);
    gp_reading_unref(lane->scouted);
    gp_buffer_free(&lane->own_notices);
}

void gp_send_scout(gp_lane *lane, gp_pool *pool, gp_reading *reading)
{
    lane->scouted = reading;
    atomic_store(&lane->recalled, false);
    lane->job.run = run_scout;
    lane->job.kind = GP_JOB_FEEDER;
    gp_pool_submit(pool, &lane->job);
}

gp_reading *gp_recall_scout(gp_lane *lane, gp_pool *pool)
{
    atomic_store(&lane->recalled, true);
    gp_pool_wait(pool, &lane->job);
    gp_reading *reading = lane->scouted;
    lane->scouted = NULL;
    return reading;
}

gp_gen *gp_lane_output(gp_gen *g, gp_lane *lane)
{
    gp_blocks_reach(lane->blocks, &lane->block);
    return lane->chain ? gp_child(g, gp_new(&lane_output_generator, &lane))
                       : gp_block_records(g, lane->blocks, &lane->block);
}
