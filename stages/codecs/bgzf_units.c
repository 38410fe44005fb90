/* BGZF as storage that can be read from any place: its blocks are the units. */
#include "lib/io/units.h"
#include "stages/codecs/bgzf.h"
#include "stages/codecs/ring.h"

static const gp_error *damaged(const gp_stream *stream, const char *problem)
{
    return gp_error_new(GP_EDATA, (gp_place){.file = stream->name, .stage = "decompress"},
                        "the gzip stream is damaged: %s", problem);
}

static const gp_error *not_blocks(const gp_stream *stream)
{
    return gp_error_new(GP_EDATA, (gp_place){.file = stream->name, .stage = "read"},
                        "it is damaged, or not BGZF throughout, so it cannot be cut into parts");
}

static const gp_error *read_stored(const gp_stream *stream, uint64_t start, uint64_t end,
                                   gp_buffer *out)
{
    if (!gp_buffer_reserve(out, end - start)) {
        return gp_error_no_memory();
    }
    out->length = end - start;
    return gp_stream_read_at(stream, start, (gp_room){out->data, out->length});
}

/* One that lacks its end marker is read whole, by a reader that will say so. */
static const gp_error *check(const gp_stream *stream, bool *fits)
{
    char first[GP_BGZF_HEADER_SIZE];
    char last[GP_BGZF_END_MARKER_SIZE];
    *fits = false;
    if (stream->size < sizeof last) {
        return NULL;
    }
    const gp_error *error = gp_stream_read_at(stream, 0, (gp_room){first, sizeof first});
    error =
        error ? error
              : gp_stream_read_at(stream, stream->size - sizeof last, (gp_room){last, sizeof last});
    *fits = !error && gp_is_bgzf_block(first) && memcmp(last, GP_BGZF_END_MARKER, sizeof last) == 0;
    return error;
}

/* Finds the last header at or before the offset whose block is followed by another or by the end.
 * Should such bytes be no header, the reader of the share before will not come to a clean end. */
static const gp_error *find_start(const gp_stream *stream, uint64_t *offset)
{
    const uint64_t first = *offset - gp_min(*offset, GP_BGZF_MOST_SIZE);
    const uint64_t end = gp_min(*offset + GP_BGZF_MOST_SIZE + GP_BGZF_HEADER_SIZE, stream->size);
    gp_buffer bytes = {0};
    const gp_error *error = read_stored(stream, first, end, &bytes);
    bool found = false;
    for (size_t at = *offset - first + 1; !error && !found && at-- > 0;) {
        if (at + GP_BGZF_HEADER_SIZE <= bytes.length && gp_is_bgzf_block(bytes.data + at)) {
            size_t next = at + gp_bgzf_block_size(bytes.data + at);
            bool is_followed =
                next + GP_BGZF_HEADER_SIZE <= bytes.length && gp_is_bgzf_block(bytes.data + next);
            found = first + next > *offset && (is_followed || first + next == stream->size);
            *offset = found ? first + at : *offset;
        }
    }
    gp_buffer_free(&bytes);
    return error || found ? error : not_blocks(stream);
}

static const gp_error *find(const gp_stream *stream, uint64_t offset, bool is_first, gp_unit *unit)
{
    char header[GP_BGZF_HEADER_SIZE];
    const gp_error *error = is_first ? NULL : find_start(stream, &offset);
    error = error ? error : gp_stream_read_at(stream, offset, (gp_room){header, sizeof header});
    if (error) {
        return error;
    }
    *unit = (gp_unit){.start = offset, .end = offset + gp_bgzf_block_size(header)};
    if (!gp_is_bgzf_block(header) || unit->end < offset + GP_BGZF_END_MARKER_SIZE ||
        unit->end > stream->size) {
        return not_blocks(stream);
    }
    char length[4];
    error = gp_stream_read_at(stream, unit->end - sizeof length, (gp_room){length, sizeof length});
    unit->length = error ? 0 : gp_little_endian(length, sizeof length);
    return unit->length <= GP_BGZF_MOST_SIZE ? error : not_blocks(stream);
}

static const gp_error *read_block(const gp_stream *stream, gp_unit unit, gp_buffer *out)
{
    gp_buffer block = {0};
    const gp_error *error = read_stored(stream, unit.start, unit.end, &block);
    gp_ring_slot slot = {.state = error ? NULL : gp_inflater->start((gp_means){0}), .out = *out};
    if (!error) {
        slot.out_of_memory = !slot.state || !gp_buffer_reserve(&slot.out, GP_BGZF_MOST_SIZE + 1);
        bool is_unchanged = gp_bgzf_block_size(block.data) == block.length &&
                            gp_bgzf_text_size(block.data) == unit.length;
        if (!is_unchanged) {
            error = not_blocks(stream);
        } else if (slot.out_of_memory || !gp_inflate_bgzf_block(&slot, block.data)) {
            error = slot.out_of_memory ? gp_error_no_memory() : damaged(stream, slot.damage);
        }
    }
    *out = slot.out;
    if (slot.state) {
        gp_inflater->end(slot.state);
    }
    gp_buffer_free(&block);
    return error;
}

GP_GENERATOR(with_end_marker, char, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    GP_YIELD(g, gp_bytes(GP_BGZF_END_MARKER, GP_BGZF_END_MARKER_SIZE));
    GP_END(g);
}

static gp_gen *decode(gp_gen *chunks, gp_stream *stream)
{
    gp_gen *series = gp_own(gp_new(&with_end_marker_generator, NULL), chunks);
    return gp_decode(series, stream, gp_codec_named("gzip"));
}

const gp_storage gp_bgzf_storage = {
    .check = check, .find = find, .read = read_block, .decode = decode};
