/* What the writers of delimited text do for every cell. */
#ifndef GP_CELLS_H
#define GP_CELLS_H

#include "lib/base/buffer.h"
#include "lib/record/record.h"
#include "lib/simd/short.h"

/* A byte is special if it is one of these two, or ends a line. */
typedef struct gp_specials {
    char delimiter;
    char quote; /* a format that has none repeats its delimiter */
} gp_specials;

static inline gp_sixteen gp_specials_in(gp_sixteen bytes, const void *context)
{
    const gp_specials *specials = context;
    return (bytes == (signed char)specials->delimiter) | (bytes == (signed char)specials->quote) |
           (bytes == '\n') | (bytes == '\r');
}

/* It needs no padding. */
GP_HOT_INLINE bool gp_holds_special(gp_value text, gp_specials specials)
{
    return gp_holds_any(text.text, text.length, gp_specials_in, &specials);
}

/* False, and the copy is of no use, if the text holds a special byte. Both sides must be followed
 * by padding. */
GP_HOT_INLINE bool gp_copy_bare(char *out, gp_value text, gp_specials specials)
{
    for (size_t done = 0;; done += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(text.text + done);
        unsigned odd = gp_sixteen_mask(gp_specials_in(bytes, &specials));
        memcpy(out + done, &bytes, sizeof bytes);
        if (text.length - done <= sizeof(gp_sixteen) || odd != 0) {
            return done + (size_t)__builtin_ctz(odd | 1U << sizeof(gp_sixteen)) >= text.length;
        }
    }
}

/* The same for a span of the row, in which no cell may be quoted either. The copy has the new
 * delimiter for the row's own. */
GP_HOT_INLINE bool gp_copy_bare_cells(char *out, const gp_row *row, gp_value span,
                                      gp_specials specials)
{
    const gp_sixteen old = gp_sixteen_of(row->delimiter);
    const gp_sixteen change = old ^ gp_sixteen_of(specials.delimiter);
    const gp_sixteen quote = gp_sixteen_of(row->quote);
    for (size_t done = 0;; done += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(span.text + done);
        gp_sixteen between = bytes == old;
        unsigned odd =
            gp_sixteen_mask((gp_specials_in(bytes, &specials) | (bytes == quote)) & ~between);
        bytes ^= between & change;
        memcpy(out + done, &bytes, sizeof bytes);
        if (span.length - done <= sizeof(gp_sixteen) || odd != 0) {
            return done + (size_t)__builtin_ctz(odd | 1U << sizeof(gp_sixteen)) >= span.length;
        }
    }
}

/* Takes in so many bytes that were copied to the buffer's end, and then one more. Reserving always
 * leaves room for that, so this is always true. */
GP_HOT_INLINE bool gp_keep_and_put(gp_buffer *out, size_t length, char last)
{
    const size_t end = out->length + length;
    char *data = out->data;
    out->length = end + 1;
    data[end] = last;
    return true;
}

GP_HOT_INLINE bool gp_append_and_put(gp_buffer *out, gp_value text, char last)
{
    if (!gp_buffer_reserve(out, text.length)) {
        return false;
    }
    gp_copy_short(gp_buffer_end(out), text.text, text.length);
    return gp_keep_and_put(out, text.length, last);
}

#endif
