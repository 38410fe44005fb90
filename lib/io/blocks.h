/* Cutting inputs into blocks that different threads can parse.
 *
 * Blocks are filled in order, with no regard for records. Each then guesses where its first record
 * starts and scans from there, beside the others. In turn, it joins what the block before left
 * over to the bytes before its guess: if that seam scans as whole records the guess was right, and
 * if not, the seam takes in the whole block. Nothing is yielded before that is settled. */
#ifndef GP_BLOCKS_H
#define GP_BLOCKS_H

#include "lib/base/event.h"
#include "lib/io/reading.h"

#define GP_BLOCK_SIZE (256 * GP_KIB)

typedef struct gp_block {
    gp_reading *reading; /* NULL if there is only an error */
    uint64_t number;     /* within its input */
    bool ends_file;
    bool stalled; /* the input had no more to give just then */
    bool claimed; /* its bytes are still to be read, at `offset` */
    uint64_t offset;
    uint64_t members; /* of its stream, once it was filled */
    gp_buffer bytes;
    gp_buffer seam_bytes;
    gp_text_window seam;
    gp_text_window body;
    unsigned guessed_state; /* at the start of `body` */
    const gp_error *error;  /* comes after its records */
    uint64_t records;       /* it adds up, until its user resets it */
} gp_block;

typedef struct gp_blocks {
    const gp_context *context;
    size_t block_size;
    gp_alarm alarm;
    gp_event turn_passed;

    /* For whoever fills. */
    gp_inputs inputs;
    gp_reading *current;
    uint64_t filled;
    bool ended;
    size_t lent;           /* inputs, which come after `current` */
    bool is_worth_lending; /* the last one opened will keep a thread busy decoding it */

    /* For the consumer: where it has got to. */
    gp_stream *reached;
    uint64_t reached_members;
} gp_blocks;

typedef enum gp_fill {
    GP_FILLED,
    GP_FILL_ON_DEMAND, /* the next input must not be opened ahead of need */
    GP_FILL_LENT,      /* it must be taken back first */
    GP_FILL_ENDED
} gp_fill;

/* Prepares zeroed blocks over g's input, to be released when g ends. */
bool gp_keep_blocks(gp_gen *g, gp_blocks *blocks, gp_alarm *cancel, gp_source_opener *open,
                    void *context);

/* Opens the first input that has anything in it, to learn the schema. */
bool gp_blocks_start(gp_gen *g, gp_blocks *blocks);

void gp_block_init(gp_block *block, gp_budget *budget);
void gp_block_free(gp_block *block);

/* Once it has been consumed: gives back what a huge record made it take. */
void gp_block_shrink(gp_block *block);

/* One thread at a time. It may wait for input, but only after a stalled block. */
gp_fill gp_blocks_fill(gp_blocks *blocks, gp_block *block, bool demanded);

/* Whether the next fill is so cheap that it is not worth a thread. */
bool gp_blocks_fill_is_quick(const gp_blocks *blocks);

/* Whether only the caller's thread may fill them. */
bool gp_blocks_are_foreign(const gp_blocks *blocks);

/* For whoever fills: opens an input ahead of its turn, for another thread to fill blocks from.
 * The caller owns it. NULL if there is none that may be opened. */
gp_reading *gp_blocks_lend(gp_blocks *blocks);
void gp_fill_block(gp_blocks *blocks, gp_reading *reading, gp_block *block);

/* After GP_FILL_LENT: takes over the oldest of those, to go on after the last block filled. */
void gp_blocks_take_back(gp_blocks *blocks, gp_reading *reading, const gp_block *last);

/* Any thread, once the block before has begun its own scan. */
void gp_blocks_scan(gp_blocks *blocks, gp_block *block);

/* Yields the records of a scanned block, then fails if it has an error. It works for g's stage. */
gp_gen *gp_block_records(gp_gen *g, gp_blocks *blocks, gp_block *block);

/* The consumer has come to this block. */
void gp_blocks_reach(gp_blocks *blocks, const gp_block *block);

/* Makes every fill and scan return soon. */
void gp_blocks_stop(gp_blocks *blocks);

/* After a bad record, and once all threads are done: reads a compressed file to the end of the
 * member that was reached. Returns the damage that it finds, which the caller owns, or NULL. */
const gp_error *gp_blocks_find_damage(gp_blocks *blocks, uint64_t most_bytes);

#endif
