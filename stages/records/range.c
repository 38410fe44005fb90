/* range: counts upward, perhaps for ever. */
#include "lib/record/record.h"
#include "stages/registry.h"

#include <inttypes.h>

#define RECORDS_A_BLOCK 65536

struct range {
    int64_t start;
    int64_t stop;
    gp_value n;
    gp_record record;
};

GP_GENERATOR(range, struct range, g, f)
{
    GP_BEGIN(g);
    f->record = (gp_record){.schema = gp_stage_schema(g), .form = GP_FORM_VALUES, .values = &f->n};
    for (f->n = gp_int(f->start); f->n.integer < f->stop; f->n.integer++) {
        GP_YIELD(g, gp_record_value(&f->record));
        if ((uint64_t)f->n.integer % RECORDS_A_BLOCK == RECORDS_A_BLOCK - 1) {
            GP_REQUIRE(g, gp_check_cancel(g));
            GP_PAUSE(g, GP_BLOCK_END);
        }
    }
    gp_run_of(g)->records_read += (uint64_t)f->n.integer - (uint64_t)f->start;
    GP_END(g);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *none)
{
    (void)frame;
    (void)none;
    return gp_stage_yields_names(g, (const char *[]){"n"}, 1);
}

static const gp_option options[] = {
    {
        .name = "START",
        .help = "The first number.",
        .type = GP_OPTION_INTEGER,
        .required = true,
        .offset = offsetof(struct range, start),
    },
    {
        .name = "STOP",
        .help = "The number after the last; without it there is no end.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct range, stop),
    },
    {0},
};

const gp_stage gp_range_stage = {
    .size = sizeof(gp_stage),
    .name = "range",
    .summary = "Yields records with one column, n, that counts upward.",
    .example = "range 1 4",
    .takes = GP_FLOW_START,
    .generator = &range_generator,
    .defaults = &(const struct range){.stop = INT64_MAX},
    .options = options,
    .bind = bind,
};

gp_gen *gp_range(int64_t start, int64_t stop)
{
    char text[64];
    (void)snprintf(text, sizeof text, "range %" PRId64 " %" PRId64, start, stop);
    return gp_pipeline(text);
}
