/* top: each block gives its own best records, and the best of those are kept. */
#include "lib/record/packed.h"
#include "stages/ordering/shortlist.h"
#include "stages/ordering/sort_keys.h"
#include "stages/registry.h"

#include <inttypes.h>

/* What a first half holds before it hands its candidates on. */
#define MOST_PENDING (512 * GP_KIB)

struct top {
    int64_t count;
    gp_words words;
    gp_words by;
    gp_sort_keys keys;
    gp_columns group_columns;
    gp_packer packer;
    gp_buffer bytes; /* of the record in hand, or of what is handed on */
    gp_shortlist best;
    bool input_stopped;
};

static bool consider(gp_gen *g, struct top *f, const gp_record *record)
{
    gp_buffer *bytes = &f->bytes;
    bytes->length = 0;
    if (!gp_append_sort_key(g, &f->keys, record, bytes) || f->keys.met_empty || f->count == 0) {
        return gp_live(g);
    }
    const size_t key_end = bytes->length;
    if (!gp_fit_columns(g, &f->group_columns, record)) {
        return false;
    }
    if (!gp_append_key(bytes, &f->group_columns, record)) {
        return gp_fail_memory(g);
    }
    const size_t group_end = bytes->length;
    size_t place;
    if (!gp_shortlist_group(g, &f->best, gp_bytes(bytes->data + key_end, group_end - key_end),
                            &place)) {
        return false;
    }
    if (!gp_shortlist_admits(&f->best, place, gp_bytes(bytes->data, key_end))) {
        return true;
    }
    return (gp_pack(&f->packer, record, bytes) || gp_fail_memory(g)) &&
           gp_shortlist_add(g, &f->best, place, gp_bytes(bytes->data, key_end),
                            gp_bytes(bytes->data + group_end, bytes->length - group_end));
}

/* Considers records until the input stops or the candidates are many, and exports those. */
static bool gather(gp_gen *g, struct top *f)
{
    f->input_stopped = false;
    while (!f->input_stopped && f->best.held + f->best.groups.rows.length < MOST_PENDING) {
        gp_value item = gp_poll(gp_input(g));
        f->input_stopped = item.kind == GP_INVALID;
        if (!f->input_stopped && !consider(g, f, item.record)) {
            return false;
        }
    }
    gp_buffer_clear(&f->bytes);
    return gp_shortlist_export(g, &f->best, &f->bytes);
}

GP_GENERATOR(top_candidates, struct top, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_shortlist(g, &f->best, (uint64_t)f->count));
    while (!gp_ended(gp_input(g))) {
        GP_REQUIRE(g, gather(g, f));
        if (f->bytes.length > 0) {
            GP_YIELD(g, gp_bytes(f->bytes.data, f->bytes.length));
        }
        if (f->input_stopped && !gp_ended(gp_input(g))) {
            GP_RELAY(g, gp_input(g));
        }
    }
    GP_END(g);
}

static bool bind_keys(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct top *f = frame;
    return gp_keep_sort_keys(g, &f->keys, f->words, true, schema) &&
           gp_keep_key_columns(g, &f->group_columns, f->by, schema) &&
           gp_keep_packer(g, &f->packer) && gp_keep_buffer(g, &f->bytes);
}

GP_GENERATOR(top, struct top, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_shortlist(g, &f->best, (uint64_t)f->count));
    GP_EACH(g, candidates, gp_input(g)) {
        GP_REQUIRE(g, gp_shortlist_merge(g, &f->best, candidates) &&
                          gp_check_allowance(g, gp_shortlist_memory(&f->best), "the records kept"));
    }
    GP_YIELD_FROM(g, gp_shortlisted(g, &f->best, gp_stage_schema(g)));
    GP_END(g);
}

static const gp_option option_table[] = {
    {
        .name = "N",
        .help = "How many records, of each group if there are groups.",
        .type = GP_OPTION_INTEGER,
        .required = true,
        .offset = offsetof(struct top, count),
        .most = INT64_MAX,
    },
    {
        .name = "KEY",
        .help = "Columns, between commas, each with any of :asc, :num and :text. A record in "
                "which one is empty is left out.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct top, words),
    },
    {
        .name = "--by",
        .value = "COLS",
        .help = "Keeps N for each value of these columns, in first-seen order.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct top, by),
    },
    {0},
};

const gp_stage gp_top_stage = {
    .size = sizeof(gp_stage),
    .name = "top",
    .summary = "Keeps the records with the largest keys, largest first, and the earliest of ties.",
    .example = "read orders.csv ! top 2 price --by product",
    .memory = GP_MEMORY_PER_KEY,
    .generator = &top_generator,
    .options = option_table,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage),
                                   .generator = &top_candidates_generator,
                                   .bind = bind_keys},
};

gp_gen *gp_top(gp_gen *input, int64_t count, const char *keys, const char *options)
{
    char number[sizeof "-9223372036854775808"];
    (void)snprintf(number, sizeof number, "%" PRId64, count);
    return gp_add_stage_with_values(input, &gp_top_stage, options,
                                    (gp_words){(const char *[]){number, keys}, keys ? 2 : 1});
}
