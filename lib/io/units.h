/* The text of a regular file, at any place. It is stored in units, each of which can be found and
 * read alone. Functions return an error that the caller owns, or NULL. */
#ifndef GP_UNITS_H
#define GP_UNITS_H

#include "lib/io/stream.h"

typedef struct gp_unit {
    uint64_t start; /* of its stored bytes */
    uint64_t end;
    size_t length; /* of its text */
} gp_unit;

typedef struct gp_storage {
    /* Optional. Whether this file, which is open, is stored that way. */
    const gp_error *(*check)(const gp_stream *stream, bool *fits);

    /* The unit that holds the stored byte; `is_first` promises that it starts there. */
    const gp_error *(*find)(const gp_stream *stream, uint64_t offset, bool is_first, gp_unit *unit);

    /* Appends its text. */
    const gp_error *(*read)(const gp_stream *stream, gp_unit unit, gp_buffer *out);

    /* Takes over the stored bytes of whole units, and yields their text. NULL if they are that. */
    gp_gen *(*decode)(gp_gen *chunks, gp_stream *stream);
} gp_storage;

extern const gp_storage gp_plain_storage;

/* A place in the text. */
typedef struct gp_mark {
    gp_unit unit;
    size_t within;
} gp_mark;

static inline bool gp_is_before(gp_mark a, gp_mark b)
{
    return a.unit.start != b.unit.start ? a.unit.start < b.unit.start : a.within < b.within;
}

/* As far into its unit's text as that byte is into the stored ones; the file's size is its end. */
const gp_error *gp_mark_at(const gp_stream *stream, uint64_t offset, gp_mark *mark);

/* Moves forward by `count` bytes of text, or to the end, appending them to `out` unless it is NULL.
 */
const gp_error *gp_step_forward(const gp_stream *stream, gp_mark *mark, uint64_t count,
                                gp_buffer *out);

/* Moves back, but not past the floor, and leaves in *count how far that was. */
const gp_error *gp_step_back(const gp_stream *stream, gp_mark *mark, gp_mark floor,
                             uint64_t *count);

/* How much text comes before the mark. It goes through all the units there. */
const gp_error *gp_text_before(const gp_stream *stream, gp_mark mark, uint64_t *length);

/* From now on the stream holds only the text between the marks. */
const gp_error *gp_narrow_stream(gp_stream *stream, gp_mark from, gp_mark to);

#endif
