/* Streams that come from a descriptor. Files are read, not mapped: a mapped file counts toward the
 * memory in use, and raises SIGBUS if it shrinks. */
#include "lib/io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_CAPACITY (1024 * 1024)

struct file_chunks {
    gp_stream *stream; /* which owns this generator */
    const char *path;
    gp_buffer own;
    bool may_wait; /* it has paused since the last chunk */
};

static bool fail_reading(gp_gen *g, const gp_stream *stream, int code)
{
    return gp_raise(g, gp_error_system(code, stream->name, "read"));
}

/* O_NONBLOCK lets a FIFO open before it has a writer, so that the wait can be interrupted. */
static bool open_stream(gp_gen *g, gp_stream *stream, const char *path)
{
    if (path) {
        stream->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
        stream->owns_descriptor = stream->descriptor >= 0;
    }
    struct stat status;
    if ((path && stream->descriptor < 0) || fstat(stream->descriptor, &status) != 0) {
        return gp_raise(g, gp_error_system(errno, stream->name, "open"));
    }
    stream->regular = S_ISREG(status.st_mode);
    if (stream->regular) {
        off_t start = path ? 0 : lseek(stream->descriptor, 0, SEEK_CUR);
        stream->offset = start > 0 ? (uint64_t)start : 0;
        stream->size = (uint64_t)status.st_size;
        stream->stop = stream->size;
    }
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(status.st_mode)) {
        (void)fcntl(stream->descriptor, F_SETPIPE_SZ, PIPE_CAPACITY); /* only for speed */
    }
#endif
    return true;
}

static bool has_input(const gp_stream *stream)
{
    struct pollfd watched = {.fd = stream->descriptor, .events = POLLIN};
    return stream->regular || poll(&watched, 1, 0) > 0;
}

static const gp_error *shrunk(const gp_stream *stream)
{
    return gp_error_new(EIO, (gp_place){.file = stream->name}, "the file shrank while it was read");
}

/* Files such as those in /sys claim a size that they do not have, so ask again. */
static bool check_end(gp_gen *g, const gp_stream *stream)
{
    struct stat status;
    if (!stream->regular) {
        return true;
    }
    if (!stream->owns_descriptor) {
        (void)lseek(stream->descriptor, (off_t)stream->offset, SEEK_SET); /* as read would have */
    }
    if (fstat(stream->descriptor, &status) != 0) {
        return fail_reading(g, stream, errno);
    }
    return (uint64_t)status.st_size >= stream->size || gp_raise(g, shrunk(stream));
}

/* The next bytes; none at the end; null to try again; GP_INVALID after failing g. */
static gp_value read_chunk(gp_gen *g, struct file_chunks *f)
{
    gp_stream *stream = f->stream;
    gp_room room = gp_stream_room(stream->wrapped ? NULL : stream, &f->own);
    if (!room.data) {
        gp_fail_memory(g);
        return gp_invalid();
    }
    int code = f->may_wait ? gp_wait_for(stream->descriptor, POLLIN, stream->alarm) : 0;
    f->may_wait = false;
    if (code == 0) {
        ssize_t count = stream->regular
                            ? pread(stream->descriptor, room.data, room.size, (off_t)stream->offset)
                            : read(stream->descriptor, room.data, room.size);
        if (count >= 0) {
            stream->offset += (uint64_t)count;
            gp_tally_reach(&stream->tally, stream->offset);
            return gp_bytes(room.data, (size_t)count);
        }
        code = errno;
    }
    return code == EINTR || code == EAGAIN || fail_reading(g, stream, code) ? gp_null()
                                                                            : gp_invalid();
}

GP_GENERATOR(file_chunks, struct file_chunks, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->own) && open_stream(g, f->stream, f->path));
    for (;;) {
        if (!has_input(f->stream)) {
            f->may_wait = true;
            GP_PAUSE(g, GP_WOULD_BLOCK);
        }
        gp_value chunk;
        chunk = read_chunk(g, f);
        GP_REQUIRE(g, chunk.kind != GP_INVALID);
        if (chunk.kind == GP_BYTES && chunk.length == 0) {
            break;
        }
        if (chunk.kind == GP_BYTES) {
            GP_YIELD(g, chunk);
        }
    }
    GP_REQUIRE(g, check_end(g, f->stream));
    GP_END(g);
}

gp_stream *gp_file_stream(gp_gen *g, const char *path, int descriptor, const char *name,
                          gp_alarm *alarm)
{
    gp_stream *stream = gp_stream_new(name, alarm, gp_budget_of(g));
    gp_gen *chunks =
        stream ? gp_child(g, GP_NEW(file_chunks, .stream = stream, .path = path)) : NULL;
    if (!chunks) {
        gp_stream_unref(stream);
        return NULL;
    }
    struct stat status;
    stream->chunks = chunks;
    stream->descriptor = descriptor;
    stream->regular = path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return stream;
}

bool gp_stream_can_claim(const gp_stream *stream, size_t count)
{
    return stream->regular && !stream->wrapped && !stream->transcoded &&
           stream->unread.length == 0 && stream->offset + count <= stream->stop;
}

uint64_t gp_stream_claim(gp_stream *stream, size_t count)
{
    stream->offset += count;
    gp_tally_reach(&stream->tally, stream->offset);
    return stream->offset - count;
}

const gp_error *gp_stream_read_at(const gp_stream *stream, uint64_t offset, gp_room room)
{
    for (size_t done = 0; done < room.size;) {
        ssize_t count =
            pread(stream->descriptor, room.data + done, room.size - done, (off_t)(offset + done));
        if (count == 0) {
            return shrunk(stream);
        }
        if (count < 0 && errno != EINTR) {
            return gp_error_system(errno, stream->name, "read");
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return NULL;
}
