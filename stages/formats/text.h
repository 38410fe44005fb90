/* What the readers of all formats share: from a stream's bytes to lines of UTF-8. */
#ifndef GP_FORMATS_TEXT_H
#define GP_FORMATS_TEXT_H

#include "lib/io/lines.h"
#include "lib/io/source.h"

/* Fails g unless iconv can turn that encoding into UTF-8, with nothing lost. */
bool gp_check_encoding(gp_gen *g, const char *name);

/* Has an unread stream yield UTF-8. The name is borrowed. False if memory ran out. */
bool gp_transcode(gp_stream *stream, const char *encoding);

/* These return an error that the caller owns, or NULL. */
const gp_error *gp_refuse_binary(gp_stream *stream);
const gp_error *gp_skip_bom(gp_stream *stream);
const gp_error *gp_skip_lines(gp_source *source, uint64_t count);

/* LF, CRLF and CR count as one each. */
uint64_t gp_count_line_ends(const char *text, size_t length);

/* For text that ends with one. */
static inline gp_value gp_without_line_end(gp_value text)
{
    bool is_pair = text.length >= 2 && memcmp(text.text + text.length - 2, "\r\n", 2) == 0;
    return gp_span(GP_TEXT, text.text, text.length - 1 - is_pair);
}

/* A `guess_start` for records that are mostly single lines. */
size_t gp_guess_next_line(const gp_source *source, gp_text_window *window);

/* Rejects a record, of whose source only so many bytes are UTF-8. */
void gp_reject_bad_byte(gp_gen *g, const gp_record *record, size_t valid);

#endif
