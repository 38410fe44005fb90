/* The rows of a table whose records had to wait. Each batch goes on an errand, a few at a time, and
 * their rows are yielded in order. */
#include "lib/genpipe/tools.h"
#include "lib/pipeline/errand.h"
#include "stages/formats/write/writer.h"

#define MOST_TURNS 6

/* Sparse records can give rows without end, so an errand stops here and leaves the rest. */
#define ENOUGH_ROWS (448 * GP_KIB) /* so that their buffer stays within 512 KiB */

struct turn {
    gp_writing *writing;
    gp_errand errand;
    gp_buffer packed;
    gp_value batch; /* all of `packed` */
    gp_buffer rows;
};

/* The buffer is the turn's, so that it is not allocated anew for each batch. */
GP_GENERATOR(rows_of_turn, struct turn *, g, frame)
{
    struct turn *turn = *frame;
    GP_BEGIN(g);
    turn->rows.length = 0;
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, turn->writing->writer->row(g, turn->writing, item.record, &turn->rows));
        if (turn->rows.length >= ENOUGH_ROWS) {
            GP_YIELD(g, gp_bytes(turn->rows.data, turn->rows.length));
            turn->rows.length = 0;
        }
    }
    if (turn->rows.length > 0) {
        GP_YIELD(g, gp_bytes(turn->rows.data, turn->rows.length));
    }
    GP_END(g);
}

struct rows_ahead {
    gp_writing *writing;
    struct turn turns[MOST_TURNS];
    size_t turn_count;
    size_t oldest; /* the turn whose rows come next */
    size_t busy;   /* how many, from that one on, have a batch */
};

static void drop_errand(void *errand)
{
    gp_drop_errand(errand);
}

/* Each errand is dropped before its buffers are freed. */
static bool keep_turns(gp_gen *g, struct rows_ahead *f)
{
    f->turn_count = gp_min(gp_run_of(g)->threads + 2, MOST_TURNS);
    for (struct turn *turn = f->turns; turn < f->turns + f->turn_count; turn++) {
        turn->writing = f->writing;
        turn->errand.is_short = true;
        if (!gp_keep_buffer(g, &turn->packed) || !gp_keep_buffer(g, &turn->rows) ||
            !gp_defer(g, drop_errand, &turn->errand)) {
            return false;
        }
    }
    return true;
}

static bool send_batch(gp_gen *g, struct turn *turn, gp_value batch)
{
    turn->packed.length = 0;
    if (!gp_buffer_append(&turn->packed, batch.text, batch.length)) {
        return gp_fail_memory(g);
    }
    turn->batch = gp_bytes(turn->packed.data, turn->packed.length);
    gp_gen *records =
        gp_table_records(g, gp_child(g, gp_from_array(&turn->batch, 1)), turn->writing);
    gp_gen *rows =
        gp_child(g, gp_own(gp_new(&rows_of_turn_generator, (const void *)&turn), records));
    if (!rows) {
        return gp_fail_memory(g);
    }
    gp_send_errand(g, &turn->errand, rows);
    return true;
}

static size_t turn_after_oldest(const struct rows_ahead *f, size_t steps)
{
    const size_t turn = f->oldest + steps;
    return turn < f->turn_count ? turn : turn - f->turn_count;
}

/* Gives every free turn a batch, while there are any. */
static bool send_batches(gp_gen *g, struct rows_ahead *f)
{
    while (f->busy < f->turn_count) {
        gp_value batch = gp_next_item(gp_input(g));
        if (batch.kind == GP_INVALID) {
            return gp_ended(gp_input(g)) || gp_raise_from(g, gp_input(g));
        }
        if (!send_batch(g, &f->turns[turn_after_oldest(f, f->busy++)], batch)) {
            return false;
        }
    }
    return true;
}

static gp_errand *oldest_errand(struct rows_ahead *f)
{
    return &f->turns[f->oldest].errand;
}

GP_GENERATOR(rows_ahead, struct rows_ahead, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, keep_turns(g, f) && send_batches(g, f));
    while (f->busy > 0) {
        GP_REQUIRE(g, gp_await_errand(g, oldest_errand(f)));
        if (oldest_errand(f)->item.kind != GP_INVALID) {
            GP_YIELD(g, oldest_errand(f)->item);
            GP_YIELD_FROM(g, gp_ref(oldest_errand(f)->source));
        }
        f->oldest = turn_after_oldest(f, 1);
        f->busy--;
        GP_REQUIRE(g, send_batches(g, f));
    }
    GP_END(g);
}

gp_gen *gp_rows_ahead(gp_gen *g, gp_writing *writing)
{
    return gp_child_of_input(g, GP_NEW(rows_ahead, .writing = writing));
}
