#include "lib/pipeline/section.h"

#include "lib/pipeline/batch.h"
#include "lib/pipeline/lane.h"

/* One to work on, and one that waits for the consumer. */
#define LANES_A_THREAD 2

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

    /* A ring, as the lanes are. The consumer changes it only while the feeder is idle. */
    gp_lane *scouts;
    size_t scout_count;
    uint64_t scouts_sent;
    uint64_t scouts_back;

    /* These belong to the feeder while it is busy. */
    gp_job feeder;
    gp_fill state;
    bool demanded;
};

static bool make_lanes(gp_gen *g, struct section *f, uint64_t wanted)
{
    while (f->lanes_made < gp_min(wanted, f->lane_count)) {
        if (!gp_lane_init(g, &f->lanes[f->lanes_made++], f->steps, f->step_count)) {
            return false;
        }
    }
    return true;
}

static gp_lane *lane_for(const struct section *f, uint64_t block)
{
    return &f->lanes[block % f->lane_count];
}

static gp_lane *scout_for(const struct section *f, uint64_t input)
{
    return &f->scouts[input % f->scout_count];
}

static bool wants_scout(const struct section *f)
{
    return f->scouts_sent - f->scouts_back < f->scout_count && f->blocks->is_worth_lending;
}

static bool send_scouts(gp_gen *g, struct section *f)
{
    while (wants_scout(f)) {
        gp_reading *reading = gp_blocks_lend(f->blocks);
        if (!reading) {
            break;
        }
        gp_lane *scout = scout_for(f, f->scouts_sent++);
        if (!scout->chain && !gp_lane_init(g, scout, f->steps, f->step_count)) {
            gp_reading_unref(reading);
            return false;
        }
        gp_send_scout(scout, f->pool, reading);
    }
    return true;
}

static bool are_workers_scouting(const struct section *f)
{
    size_t busy = 0;
    for (uint64_t input = f->scouts_back; input < f->scouts_sent; input++) {
        busy += gp_job_is_busy(&scout_for(f, input)->job);
    }
    return busy > 0 && busy == f->scout_count;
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
        if (gp_blocks_fill_is_quick(f->blocks) || wants_scout(f)) {
            break;
        }
    }
}

static bool top_up(gp_gen *g, struct section *f)
{
    while (!gp_job_is_busy(&f->feeder) && can_fill(f)) {
        if (!send_scouts(g, f)) {
            return false;
        }
        bool here =
            f->lane_count == 1 || gp_blocks_fill_is_quick(f->blocks) || are_workers_scouting(f);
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
    bool alone = run->threads == 1 || gp_blocks_are_foreign(f->blocks);
    f->pool = &run->pool;
    f->feeder.run = feed;
    f->feeder.context = f;
    f->feeder.kind = GP_JOB_FEEDER;
    f->lane_count = alone ? 1 : LANES_A_THREAD * run->threads;
    f->scout_count = alone || f->step_count == 0 ? 0 : run->threads - 1;
    f->lanes = gp_alloc(g, f->lane_count + f->scout_count, sizeof *f->lanes);
    f->scouts = f->lanes ? f->lanes + f->lane_count : NULL;
    return f->lanes != NULL;
}

static void stop(gp_gen *g, struct section *f)
{
    int code = gp_error_code(gp_error_of(g));
    gp_run_of(g)->met_bad_record |= code == GP_ERECORD || code == GP_EDATA;
    gp_blocks_stop(f->blocks);
    gp_pool_wait(f->pool, &f->feeder);
    const size_t count = f->lanes ? f->lane_count + f->scout_count : 0;
    for (size_t i = 0; i < count; i++) {
        gp_pool_wait(f->pool, &f->lanes[i].job);
    }
    for (size_t i = 0; i < count; i++) {
        gp_lane_free(&f->lanes[i]);
    }
}

/* Once its output has been yielded. */
static void release(struct section *f, gp_lane *lane)
{
    f->records += lane->block.records;
    lane->block.records = 0;
    gp_block_shrink(&lane->block);
}

/* Gives the lane back, and tells whether the input had stalled after its block. */
static bool consume(struct section *f)
{
    gp_lane *lane = lane_for(f, f->consumed);
    bool stalled = lane->block.stalled;
    release(f, lane);
    f->consumed++;
    return stalled;
}

/* The input that the oldest scout was sent into has been reached. */
static gp_lane *meet_scout(struct section *f)
{
    gp_lane *scout = scout_for(f, f->scouts_back);
    gp_blocks_take_back(f->blocks, gp_recall_scout(scout, f->pool), &scout->block);
    return scout;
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
            GP_YIELD_FROM(g, gp_lane_output(g, lane));
            if (consume(f)) {
                GP_PAUSE(g, GP_WOULD_BLOCK);
            }
        } else if (f->state == GP_FILL_LENT) {
            GP_YIELD_FROM(g, gp_lane_output(g, meet_scout(f)));
            release(f, scout_for(f, f->scouts_back++));
            f->state = GP_FILLED;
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

gp_gen *gp_section_of_records(gp_gen *parser)
{
    return gp_child(parser, GP_NEW(section, .blocks = gp_instance_of(parser)->blocks));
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
