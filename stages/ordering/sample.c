/* sample: every record draws a random number, and the N lowest draws win. */
#include "lib/record/keys.h"
#include "lib/record/packed.h"
#include "stages/ordering/shortlist.h"
#include "stages/registry.h"

#include <errno.h>
#include <unistd.h>

#define NO_SEED (-1)

struct sample {
    int64_t count;
    int64_t seed;
    uint64_t state;
    gp_packer packer;
    gp_buffer packed;
    gp_shortlist chosen;
    size_t place; /* of its one group */
};

/* SplitMix64. It uses only integers, so a seed gives the same sample on every machine. */
static uint64_t draw(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static bool start(gp_gen *g, struct sample *f)
{
    f->state = (uint64_t)f->seed;
    if (f->seed == NO_SEED && getentropy(&f->state, sizeof f->state) != 0) {
        return gp_raise(g, gp_error_system(errno, NULL, "get random bytes"));
    }
    return gp_keep_packer(g, &f->packer) && gp_keep_buffer(g, &f->packed) &&
           gp_keep_shortlist(g, &f->chosen, (uint64_t)f->count) &&
           gp_shortlist_group(g, &f->chosen, gp_bytes("", 0), &f->place);
}

static bool consider(gp_gen *g, struct sample *f, const gp_record *record)
{
    char bytes[sizeof(uint64_t)];
    gp_write_sequence(bytes, draw(&f->state));
    const gp_value key = gp_bytes(bytes, sizeof bytes);
    if (!gp_shortlist_admits(&f->chosen, f->place, key)) {
        return true;
    }
    gp_buffer_clear(&f->packed);
    return (gp_pack(&f->packer, record, &f->packed) || gp_fail_memory(g)) &&
           gp_shortlist_add(g, &f->chosen, f->place, key,
                            gp_bytes(f->packed.data, f->packed.length)) &&
           gp_check_allowance(g, gp_shortlist_memory(&f->chosen), "the records kept");
}

GP_GENERATOR(sample, struct sample, g, f)
{
    GP_BEGIN(g);
    if (f->count > 0) {
        GP_REQUIRE(g, start(g, f));
        GP_EACH(g, item, gp_input(g)) {
            GP_REQUIRE(g, consider(g, f, item.record));
        }
        gp_shortlist_forget_keys(&f->chosen);
        GP_YIELD_FROM(g, gp_shortlisted(g, &f->chosen, gp_stage_schema(g)));
    }
    GP_END(g);
}

static const gp_option option_table[] = {
    {
        .name = "N",
        .help = "How many. If the input has no more than that, all are kept.",
        .type = GP_OPTION_INTEGER,
        .required = true,
        .offset = offsetof(struct sample, count),
        .most = INT64_MAX,
    },
    {
        .name = "--seed",
        .value = "S",
        .help = "A whole number that fixes the choice; without it, each run chooses anew.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct sample, seed),
        .most = INT64_MAX,
    },
    {0},
};

const gp_stage gp_sample_stage = {
    .size = sizeof(gp_stage),
    .name = "sample",
    .summary = "Keeps records chosen uniformly at random, in input order.",
    .example = "range 0 1000 ! sample 5 --seed 1",
    .memory = GP_MEMORY_N_RECORDS,
    .generator = &sample_generator,
    .defaults = &(const struct sample){.seed = NO_SEED},
    .options = option_table,
};

gp_gen *gp_sample_records(gp_gen *input, int64_t count, const char *options)
{
    return gp_add_counted_stage(input, &gp_sample_stage, options, count);
}
