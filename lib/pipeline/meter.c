#include "lib/pipeline/meter.h"

#include "lib/io/stream.h"

struct meter {
    gp_ledger *ledger;
    gp_account *worker; /* has the time that a pull takes */
    gp_account *giver;  /* these two have the records */
    gp_account *taker;
    bool has_streams;
    uint64_t records;
};

static gp_gen *metered(gp_gen *input, struct meter frame);

/* A stream's bytes are made later, when its reader pulls them. */
static bool meter_stream(gp_gen *g, const struct meter *f, gp_stream *stream)
{
    stream->chunks =
        metered(stream->chunks, (struct meter){.ledger = f->ledger, .worker = f->worker});
    return stream->chunks || gp_fail_memory(g);
}

static gp_value poll_for(const struct meter *f, gp_gen *input)
{
    gp_account *before = gp_ledger_switch(f->ledger, f->worker);
    gp_value item = gp_poll(input);
    gp_ledger_switch(f->ledger, before);
    return item;
}

GP_GENERATOR(meter, struct meter, g, f)
{
    GP_BEGIN(g);
    for (;;) {
        gp_value item;
        item = poll_for(f, gp_input(g));
        if (item.kind != GP_INVALID) {
            f->records += item.kind == GP_RECORD;
            GP_REQUIRE(g, !f->has_streams || meter_stream(g, f, item.pointer));
            GP_YIELD(g, item);
        } else if (gp_ended(gp_input(g))) {
            break;
        } else {
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_FINALLY(g);
    if (f->giver) {
        f->giver->records_out += f->records;
    }
    if (f->taker) {
        f->taker->records_in += f->records;
    }
    GP_END(g);
}

/* It works for the same stage as its input, and so can stand for it. A failed one stays as it is.
 */
static gp_gen *metered(gp_gen *input, struct meter frame)
{
    if (gp_error_of(input)) {
        return input;
    }
    return gp_own(gp_child(input, gp_new(&meter_generator, &frame)), input);
}

bool gp_open_accounts(gp_gen *g, gp_plan *plan)
{
    for (size_t i = 0; plan->run->ledger && i < plan->count; i++) {
        gp_plan_step *step = &plan->steps[i];
        bool is_second_half = i > 0 && step[-1].is_first_half;
        step->account =
            is_second_half ? step[-1].account : gp_ledger_open(plan->run->ledger, step->name);
        if (!step->account) {
            return gp_fail_memory(g);
        }
        step->account->takes_records = step->stage->takes == GP_FLOW_RECORDS;
        step->account->yields_records = step->stage->yields == GP_FLOW_RECORDS;
    }
    return true;
}

static gp_account *account_at(const gp_plan *plan, size_t index)
{
    return index < plan->count ? plan->steps[index].account : NULL;
}

gp_gen *gp_meter_output(const gp_plan_step *step, gp_gen *chain, bool feeds_next)
{
    const gp_plan *plan = step->plan;
    struct meter meter = {
        .ledger = plan->run->ledger,
        .worker = step->account,
        .has_streams = step->stage->yields < GP_FLOW_RECORDS,
    };
    if (!step->is_first_half) {
        meter.giver = step->account;
        meter.taker = feeds_next ? account_at(plan, (size_t)(step - plan->steps) + 1) : NULL;
    }
    return step->account ? metered(chain, meter) : chain;
}

gp_gen *gp_meter_section(const gp_plan_step *parser, size_t next, gp_gen *chain)
{
    const gp_plan *plan = parser->plan;
    const struct meter meter = {
        .ledger = plan->run->ledger,
        .worker = parser->account,
        .taker = account_at(plan, next),
    };
    for (const gp_plan_step *step = parser; step < plan->steps + next && step->account; step++) {
        step->account->is_in_lanes = true;
    }
    return parser->account ? metered(chain, meter) : chain;
}

gp_gen *gp_meter_input(const gp_plan *plan, gp_gen *chain)
{
    const struct meter meter = {.ledger = plan->run->ledger, .taker = account_at(plan, 0)};
    return chain && meter.taker ? metered(chain, meter) : chain;
}
