/* A stream is one input: a name, and a generator of chunks of bytes. Stages that change the bytes
 * wrap that generator in place. One consumer then reads it, by peeking, skipping and reading. */
#ifndef GP_STREAM_H
#define GP_STREAM_H

#include "lib/gen/gen.h"
#include "lib/io/alarm.h"
#include "lib/io/watch.h"

#define GP_CHUNK_SIZE (64 * GP_KIB)

/* A buffer to be filled. */
typedef struct gp_room {
    char *data;
    size_t size;
} gp_room;

typedef struct gp_stream {
    atomic_uint references;
    const char *name; /* the run keeps it */
    gp_gen *chunks;   /* pauses before it blocks */
    bool regular;     /* a file: opening and reading it early do no harm */
    bool foreign;     /* the user's code makes it, so only the caller's thread may pull */
    gp_alarm *alarm;  /* ends a wait for input */

    /* Set once it is open. */
    int descriptor;
    bool owns_descriptor;
    uint64_t offset; /* of a regular file: where its next chunk starts */
    uint64_t size;
    uint64_t stop; /* its size, unless the stream has been narrowed */

    /* For a reader that takes only a share. */
    uint64_t shared_size; /* of the file when it was shared out; 0 if the reader has all of it */
    uint64_t share_start; /* of the stored bytes */
    uint64_t share_end;
    const struct gp_storage *storage; /* NULL unless its text can be read from any place */
    uint64_t peeked_in_all;
    bool is_blank; /* its parser found not even a header */

    gp_tally tally;

    bool wrapped;     /* the chunks are no longer the file's own bytes */
    bool transcoded;  /* nor those of its codec, so none may be claimed and no room is lent */
    uint64_t members; /* how many parts of a compressed stream have been verified */
    bool has_light_serial_decoder; /* which needs a thread of its own, and little memory */

    /* The consumer's side. */
    gp_room lent;
    gp_value unread; /* what is left of the last chunk, or of `peeked` */
    gp_buffer peeked;
} gp_stream;

/* With no chunks yet. NULL if memory ran out. */
gp_stream *gp_stream_new(const char *name, gp_alarm *alarm, gp_budget *budget);
gp_stream *gp_stream_ref(gp_stream *stream);
void gp_stream_unref(gp_stream *stream);

/* The stream of a path, or with no path of an open descriptor, which stays open. A path is opened
 * at the first pull. */
gp_stream *gp_file_stream(gp_gen *g, const char *path, int descriptor, const char *name,
                          gp_alarm *alarm);

/* For whoever makes the chunks that the consumer will see: the buffer that it has lent, else
 * `own`, grown to GP_CHUNK_SIZE. No data means no memory. Ask again after each suspension. */
gp_room gp_stream_room(gp_stream *stream, gp_buffer *own);

/* Waits until `unread` holds that many bytes or all that there are, followed by padding. Returns
 * the error that stopped it short, which the caller owns, or NULL. */
const gp_error *gp_stream_peek(gp_stream *stream, size_t wanted);

static inline void gp_stream_skip(gp_stream *stream, size_t count)
{
    stream->unread = gp_bytes(stream->unread.text + count, stream->unread.length - count);
}

/* Whether there is nothing beyond `unread`. */
static inline bool gp_stream_ended(const gp_stream *stream)
{
    return gp_ended(stream->chunks);
}

/* Fills the room and returns the count. It is short if the chunks have paused, ended or failed,
 * and after each foreign chunk, since those are pulled only as they are needed. */
size_t gp_stream_read(gp_stream *stream, gp_room room);

/* Whether so many of the next bytes lie in a regular file, from which any thread can read them. */
bool gp_stream_can_claim(const gp_stream *stream, size_t count);

/* Skips those bytes and returns their offset, for gp_stream_read_at. */
uint64_t gp_stream_claim(gp_stream *stream, size_t count);

/* Fills the room, or returns an error that the caller owns. */
const gp_error *gp_stream_read_at(const gp_stream *stream, uint64_t offset, gp_room room);

#endif
