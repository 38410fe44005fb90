#include "lib/io/units.h"

static const gp_error *no_memory(const gp_stream *stream)
{
    return gp_memory_error(stream->chunks ? stream->chunks->context : NULL);
}

static const gp_error *find_plain(const gp_stream *stream, uint64_t offset, bool is_first,
                                  gp_unit *unit)
{
    (void)is_first;
    unit->start = offset - offset % GP_CHUNK_SIZE;
    unit->length = gp_min(GP_CHUNK_SIZE, stream->size - unit->start);
    unit->end = unit->start + unit->length;
    return NULL;
}

static const gp_error *read_plain(const gp_stream *stream, gp_unit unit, gp_buffer *out)
{
    if (!gp_buffer_reserve(out, unit.length)) {
        return no_memory(stream);
    }
    gp_room room = {gp_buffer_end(out), unit.length};
    out->length += unit.length;
    return gp_stream_read_at(stream, unit.start, room);
}

const gp_storage gp_plain_storage = {.find = find_plain, .read = read_plain};

const gp_error *gp_mark_at(const gp_stream *stream, uint64_t offset, gp_mark *mark)
{
    *mark = (gp_mark){.unit = {stream->size, stream->size, 0}};
    if (offset >= stream->size) {
        return NULL;
    }
    gp_unit *unit = &mark->unit;
    const gp_error *error = stream->storage->find(stream, offset, offset == 0, unit);
    if (!error) {
        mark->within = unit->length * (offset - unit->start) / (unit->end - unit->start);
    }
    return error;
}

/* Appends a piece of the unit's text. */
static const gp_error *read_piece(const gp_stream *stream, gp_mark from, size_t length,
                                  gp_buffer *out)
{
    const size_t start = out->length;
    const gp_error *error = length > 0 ? stream->storage->read(stream, from.unit, out) : NULL;
    if (!error && length > 0 && from.within > 0) {
        memmove(out->data + start, out->data + start + from.within, length);
    }
    out->length = error ? start : start + length;
    return error;
}

const gp_error *gp_step_forward(const gp_stream *stream, gp_mark *mark, uint64_t count,
                                gp_buffer *out)
{
    for (;;) {
        size_t length = gp_min(count, mark->unit.length - mark->within);
        const gp_error *error = out ? read_piece(stream, *mark, length, out) : NULL;
        mark->within += length;
        count -= length;
        if (error || count == 0 || mark->unit.end >= stream->size) {
            return error;
        }
        mark->within = 0;
        error = stream->storage->find(stream, mark->unit.end, true, &mark->unit);
        if (error) {
            return error;
        }
    }
}

const gp_error *gp_step_back(const gp_stream *stream, gp_mark *mark, gp_mark floor, uint64_t *count)
{
    const uint64_t wanted = *count;
    for (*count = 0;; mark->within = mark->unit.length) {
        bool is_last = mark->unit.start <= floor.unit.start;
        size_t length = gp_min(wanted - *count, mark->within - (is_last ? floor.within : 0));
        mark->within -= length;
        *count += length;
        if (*count == wanted || is_last) {
            return NULL;
        }
        const uint64_t end = mark->unit.start;
        const gp_error *error = stream->storage->find(stream, end - 1, false, &mark->unit);
        if (error) {
            return error;
        }
        if (mark->unit.end != end || mark->unit.start < floor.unit.start) {
            return gp_error_new(GP_EDATA, (gp_place){.file = stream->name, .stage = "read"},
                                "its blocks do not fit together, so it cannot be cut into parts");
        }
    }
}

const gp_error *gp_text_before(const gp_stream *stream, gp_mark mark, uint64_t *length)
{
    *length = mark.within;
    for (gp_unit unit = {0}; unit.end < mark.unit.start; *length += unit.length) {
        const gp_error *error = stream->storage->find(stream, unit.end, true, &unit);
        if (error) {
            return error;
        }
    }
    return NULL;
}

/* The stored bytes from the stream's offset up to where it stops. Its consumer may claim some. */
struct stored {
    gp_stream *stream; /* which owns this generator */
    gp_buffer own;
};

static gp_value read_stored(gp_gen *g, struct stored *f)
{
    gp_stream *stream = f->stream;
    gp_room room = gp_stream_room(stream->wrapped ? NULL : stream, &f->own);
    room.size = gp_min(room.size, stream->stop - stream->offset);
    const gp_error *error =
        room.data ? gp_stream_read_at(stream, gp_stream_claim(stream, room.size), room)
                  : no_memory(stream);
    return !error || gp_raise(g, error) ? gp_bytes(room.data, room.size) : gp_invalid();
}

GP_GENERATOR(stored, struct stored, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->own));
    while (f->stream->offset < f->stream->stop) {
        gp_value chunk;
        chunk = read_stored(g, f);
        GP_REQUIRE(g, chunk.kind != GP_INVALID);
        GP_YIELD(g, chunk);
    }
    GP_END(g);
}

/* The whole units of a narrowed stream, then the start of its last. */
struct narrowed {
    gp_stream *stream;
    gp_mark end;
    gp_buffer tail;
};

static gp_gen *whole_units(gp_gen *g, gp_stream *stream)
{
    gp_gen *chunks = gp_child(g, GP_NEW(stored, .stream = stream));
    return stream->storage->decode ? gp_child(g, stream->storage->decode(chunks, stream)) : chunks;
}

static bool read_tail(gp_gen *g, struct narrowed *f)
{
    const gp_error *error =
        read_piece(f->stream, (gp_mark){f->end.unit, 0}, f->end.within, &f->tail);
    return !error || gp_raise(g, error);
}

GP_GENERATOR(narrowed, struct narrowed, g, f)
{
    GP_BEGIN(g);
    if (f->stream->offset < f->stream->stop) {
        GP_YIELD_FROM(g, whole_units(g, f->stream));
    }
    gp_tally_reach(&f->stream->tally, f->stream->share_end); /* its cut may lie before that */
    if (f->end.within > 0) {
        GP_REQUIRE(g, gp_keep_buffer(g, &f->tail) && read_tail(g, f));
        GP_YIELD(g, gp_bytes(f->tail.data, f->tail.length));
    }
    GP_END(g);
}

const gp_error *gp_narrow_stream(gp_stream *stream, gp_mark from, gp_mark to)
{
    const bool is_short = from.unit.start >= to.unit.start;
    size_t head = is_short ? to.within : from.unit.length;
    head = gp_is_before(from, to) ? head - from.within : 0;
    to.within = is_short ? 0 : to.within;
    gp_gen *chunks = GP_NEW(narrowed, .stream = stream, .end = to);
    if (!chunks) {
        return no_memory(stream);
    }
    gp_child(stream->chunks, chunks);
    gp_unref(stream->chunks);
    stream->chunks = chunks;
    stream->offset = from.unit.end;
    stream->stop = is_short ? from.unit.end : to.unit.start;
    stream->peeked.length = 0;
    const gp_error *error = read_piece(stream, from, head, &stream->peeked);
    stream->unread = gp_bytes(head > 0 ? stream->peeked.data : "", stream->peeked.length);
    return error;
}
