#include "lib/io/stream.h"

#include <stdlib.h>
#include <unistd.h>

gp_stream *gp_stream_new(const char *name, gp_alarm *alarm, gp_budget *budget)
{
    gp_stream *stream = calloc(1, sizeof *stream);
    if (stream) {
        atomic_init(&stream->references, 1);
        stream->name = name;
        stream->alarm = alarm;
        stream->descriptor = -1;
        stream->unread = gp_bytes("", 0);
        stream->peeked.budget = budget;
    }
    return stream;
}

gp_stream *gp_stream_ref(gp_stream *stream)
{
    atomic_fetch_add(&stream->references, 1);
    return stream;
}

void gp_stream_unref(gp_stream *stream)
{
    if (!stream || atomic_fetch_sub(&stream->references, 1) > 1) {
        return;
    }
    gp_unref(stream->chunks);
    if (stream->owns_descriptor) {
        close(stream->descriptor);
    }
    gp_buffer_free(&stream->peeked);
    free(stream);
}

gp_room gp_stream_room(gp_stream *stream, gp_buffer *own)
{
    if (stream && stream->lent.data && !stream->transcoded) {
        return stream->lent;
    }
    return (gp_room){gp_buffer_reserve(own, GP_CHUNK_SIZE) ? own->data : NULL, GP_CHUNK_SIZE};
}

/* Leaves `unread` as the whole of `peeked`. */
static bool gather_unread(gp_stream *stream)
{
    gp_buffer *peeked = &stream->peeked;
    gp_value unread = stream->unread;
    /* If the bytes are in `peeked` already they fit, and it does not move. */
    peeked->length = 0;
    if (!gp_buffer_reserve(peeked, unread.length) || !peeked->data) {
        return false;
    }
    memmove(peeked->data, unread.text, unread.length);
    peeked->length = unread.length;
    stream->unread = gp_bytes(peeked->data, peeked->length);
    return true;
}

const gp_error *gp_stream_peek(gp_stream *stream, size_t wanted)
{
    gp_buffer *peeked = &stream->peeked;
    bool held = gather_unread(stream);
    while (held && peeked->length < wanted && gp_next(stream->chunks) == GP_ITEM) {
        gp_value chunk = gp_current(stream->chunks);
        stream->peeked_in_all += chunk.length;
        held = gp_buffer_append(peeked, chunk.text, chunk.length);
        stream->unread = gp_bytes(peeked->data, peeked->length);
    }
    if (!held) {
        return gp_memory_error(stream->chunks->context);
    }
    return peeked->length < wanted ? gp_error_ref(gp_error_of(stream->chunks)) : NULL;
}

size_t gp_stream_read(gp_stream *stream, gp_room room)
{
    size_t count = 0;
    while (count < room.size) {
        if (stream->unread.length == 0 && stream->foreign && count > 0) {
            break;
        }
        if (stream->unread.length == 0) {
            stream->lent = (gp_room){room.data + count, room.size - count};
            gp_value chunk = gp_poll(stream->chunks);
            stream->lent = (gp_room){0};
            if (chunk.kind == GP_INVALID) {
                break;
            }
            stream->unread = chunk;
        }
        size_t taken = gp_min(stream->unread.length, room.size - count);
        if (stream->unread.text != room.data + count) {
            memcpy(room.data + count, stream->unread.text, taken);
        }
        gp_stream_skip(stream, taken);
        count += taken;
    }
    if (stream->unread.length == 0) {
        stream->unread = gp_bytes("", 0);
        gp_buffer_clear(&stream->peeked);
    }
    return count;
}
