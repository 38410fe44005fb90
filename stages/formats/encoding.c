/* parse --encoding: one iconv stream between a stream's chunks and its reader. */
#include "stages/formats/text.h"

#include <errno.h>
#include <iconv.h>

/* When its room runs out, iconv converts a part of the text a second time. */
#define ROOM (3 * GP_CHUNK_SIZE)

struct transcode {
    gp_stream *stream; /* which owns this generator */
    const char *encoding;
    iconv_t converter;
    gp_buffer in; /* from `used` on, what is still to be converted */
    size_t used;
    gp_buffer out;
    int stopped_by; /* the errno of the last conversion, or 0 */
    uint64_t line_ends;
    bool after_return;
};

static bool open_converter(iconv_t *converter, const char *encoding)
{
    *converter = iconv_open("UTF-8", encoding);
    return (intptr_t)*converter != -1;
}

static void close_converter(void *converter)
{
    iconv_close(*(iconv_t *)converter);
}

/* To iconv, no name means the locale's encoding, and //IGNORE means dropping bytes. */
bool gp_check_encoding(gp_gen *g, const char *name)
{
    iconv_t converter;
    bool is_plain = name[0] != '\0' && !strchr(name, '/');
    if (is_plain && open_converter(&converter, name)) {
        close_converter(&converter);
        return true;
    }
    if (is_plain && errno == ENOMEM) {
        return gp_fail_memory(g);
    }
    return gp_fail(g, GP_EUSAGE, "no encoding \"%s\" (iconv --list prints the names)", name);
}

static bool start(gp_gen *g, struct transcode *f)
{
    if (!open_converter(&f->converter, f->encoding)) {
        return gp_raise(g, gp_error_system(errno, f->stream->name, "convert"));
    }
    return gp_defer(g, close_converter, &f->converter) && gp_keep_buffer(g, &f->in) &&
           gp_keep_buffer(g, &f->out) && (gp_buffer_reserve(&f->out, ROOM) || gp_fail_memory(g));
}

/* The next bytes join the character that the last ones left unfinished. */
static bool take_chunk(struct transcode *f, gp_value chunk)
{
    if (f->used > 0) {
        f->in.length -= f->used;
        memmove(f->in.data, f->in.data + f->used, f->in.length);
        f->used = 0;
    }
    return gp_buffer_append(&f->in, chunk.text, chunk.length);
}

/* Fills `out`. At the end, some encodings still hold a letter that an accent might have followed.
 */
static void convert(struct transcode *f, bool at_end)
{
    char *in = at_end ? NULL : f->in.data + f->used;
    size_t in_left = f->in.length - f->used;
    char *out = f->out.data;
    size_t out_left = ROOM;
    f->stopped_by = iconv(f->converter, &in, &in_left, &out, &out_left) == (size_t)-1 ? errno : 0;
    f->used = f->in.length - in_left;
    f->out.length = ROOM - out_left;
    if (f->out.length > 0) {
        f->line_ends += gp_count_line_ends(f->out.data, f->out.length);
        f->line_ends -= f->after_return && f->out.data[0] == '\n';
        f->after_return = out[-1] == '\r';
    }
}

static bool fail(gp_gen *g, const struct transcode *f, const char *verdict)
{
    gp_place place = {f->stream->name, f->line_ends + 1, "parse"};
    return gp_raise(g, gp_error_new(GP_ERECORD, place,
                                    "byte 0x%02X starts %s %s (is parse --encoding right?)",
                                    (unsigned char)f->in.data[f->used], verdict, f->encoding));
}

GP_GENERATOR(transcode, struct transcode, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, chunk, gp_input(g)) {
        GP_REQUIRE(g, take_chunk(f, chunk) || gp_fail_memory(g));
        do {
            convert(f, false);
            if (f->out.length > 0) {
                GP_YIELD(g, gp_bytes(f->out.data, f->out.length));
            }
        } while (f->stopped_by == E2BIG);
        GP_REQUIRE(g, f->stopped_by != EILSEQ || fail(g, f, "no character of"));
    }
    GP_REQUIRE(g, f->used == f->in.length || fail(g, f, "a cut-off character of"));
    convert(f, true);
    if (f->out.length > 0) {
        GP_YIELD(g, gp_bytes(f->out.data, f->out.length));
    }
    GP_END(g);
}

bool gp_transcode(gp_stream *stream, const char *encoding)
{
    gp_gen *chunks = stream->chunks;
    gp_gen *converted = gp_child(chunks, GP_NEW(transcode, .stream = stream, .encoding = encoding));
    converted = gp_own(converted, gp_ref(chunks));
    if (!converted) {
        return false;
    }
    gp_unref(chunks);
    stream->chunks = converted;
    stream->transcoded = true;
    return true;
}
