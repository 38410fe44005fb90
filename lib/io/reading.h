/* The inputs of one parser: each is opened in turn, and its columns matched with those before. */
#ifndef GP_READING_H
#define GP_READING_H

#include "lib/io/source.h"

/* One input, and how far it has been read. */
typedef struct gp_reading {
    atomic_uint references;
    gp_source source;
    const gp_error *error; /* of opening it, which counts only once it is reached */

    /* For whoever fills its blocks. */
    uint64_t filled;
    bool flushed; /* the last block was a stalled one */

    /* For the block whose turn it is. */
    _Atomic(uint64_t) turn;
    gp_buffer carry;
    unsigned state; /* at the start of `carry` */
    size_t carry_scanned;
    uint64_t line;
    gp_buffer blanks;  /* runs of empty rows that no record has followed yet */
    bool after_return; /* the last row ended with a CR, whose LF may still come */
    bool after_feed;   /* what has been scanned ends with LF, so `line` has nothing on it yet */
    bool broken;
    atomic_bool in_long_record; /* a hint to later blocks that they need not guess */
} gp_reading;

gp_reading *gp_reading_ref(gp_reading *reading);
void gp_reading_unref(gp_reading *reading);

/* Reads the header of a source, filling in all but its stream. Returns an error or NULL. */
typedef const gp_error *gp_source_opener(gp_source *source, void *context);

/* One thread at a time may use it. */
typedef struct gp_inputs {
    gp_gen *streams; /* borrowed, as are the next four */
    const gp_context *context;
    gp_alarm *alarm;
    gp_source_opener *open;
    void *open_context;

    const gp_schema *schema; /* of all the records */
    const gp_schema *united; /* in an open stream, the names of all the headers so far */
    gp_stream *next_stream;  /* borrowed from `streams` */
    gp_reading *peeked;      /* under --union: opened, but not yet matched */
    bool ended;
    const gp_error *failure; /* why, if that was early */
} gp_inputs;

/* The next input that has anything in it, which the caller owns. NULL if they have ended, or if
 * the next is not demanded and must not be opened ahead of need. */
gp_reading *gp_open_next(gp_inputs *inputs, bool demanded);

void gp_inputs_free(gp_inputs *inputs);

#endif
