/* read, from what a C program has already: a descriptor, a FILE or bytes in memory. */
#include "lib/io/stream.h"
#include "stages/registry.h"

#include <errno.h>

struct read_open {
    const char *name;
    const gp_generator *chunks; /* NULL for a descriptor */
    int descriptor;
    FILE *file;
    const char *data;
    size_t size;
    gp_stream *stream;
    gp_buffer own;
};

GP_GENERATOR(memory_chunks, struct read_open, g, f)
{
    GP_BEGIN(g);
    for (; f->size > GP_CHUNK_SIZE; f->size -= GP_CHUNK_SIZE, f->data += GP_CHUNK_SIZE) {
        GP_YIELD(g, gp_bytes(f->data, GP_CHUNK_SIZE));
    }
    if (f->size > 0) {
        GP_YIELD(g, gp_bytes(f->data, f->size));
    }
    GP_END(g);
}

GP_GENERATOR(stdio_chunks, struct read_open, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->own));
    GP_REQUIRE(g, gp_buffer_reserve(&f->own, GP_CHUNK_SIZE) || gp_fail_memory(g));
    while (!feof(f->file)) {
        f->own.length = fread(f->own.data, 1, GP_CHUNK_SIZE, f->file);
        GP_REQUIRE(g, !ferror(f->file) || gp_raise(g, gp_error_system(errno, f->name, "read")));
        if (f->own.length > 0) {
            GP_YIELD(g, gp_bytes(f->own.data, f->own.length));
        }
    }
    GP_END(g);
}

static bool open_stream(gp_gen *g, struct read_open *f)
{
    gp_alarm *cancel = &gp_run_of(g)->cancel;
    if (!f->chunks) {
        f->stream = gp_file_stream(g, NULL, f->descriptor, f->name, cancel);
    } else {
        f->stream = gp_stream_new(f->name, cancel, gp_budget_of(g));
    }
    if (f->stream && !f->chunks) {
        gp_watch *watch = &gp_run_of(g)->watch;
        watch->total += gp_watch_size_up(watch, NULL, f->descriptor);
        f->stream->tally = gp_tally_for(watch);
    }
    if (f->stream && f->chunks) {
        f->stream->chunks = gp_child(g, gp_new(f->chunks, f));
        f->stream->foreign = f->file != NULL;
        f->stream->regular = f->file == NULL;
    }
    return (f->stream && f->stream->chunks) || gp_fail_memory(g);
}

GP_GENERATOR(read_open, struct read_open, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, open_stream(g, f));
    GP_YIELD(g, gp_pointer(f->stream));
    GP_FINALLY(g);
    gp_stream_unref(f->stream);
    GP_END(g);
}

static const gp_stage stage = {
    .size = sizeof(gp_stage),
    .name = "read",
    .takes = GP_FLOW_START,
    .yields = GP_FLOW_FILES,
    .generator = &read_open_generator,
    .options =
        (const gp_option[]){{.name = "NAME", .offset = offsetof(struct read_open, name)}, {0}},
};

static gp_gen *start(struct read_open frame, const char *name)
{
    name = name ? name : "input";
    return gp_start_with(&stage, &frame, (gp_words){&name, 1});
}

gp_gen *gp_read_fd(int descriptor, const char *name)
{
    return start((struct read_open){.descriptor = descriptor}, name);
}

gp_gen *gp_read_file(FILE *file, const char *name)
{
    if (!file) {
        return gp_read_fd(-1, name);
    }
    return start((struct read_open){.chunks = &stdio_chunks_generator, .file = file}, name);
}

gp_gen *gp_read_memory(const void *data, size_t size, const char *name)
{
    return start((struct read_open){.chunks = &memory_chunks_generator, .data = data, .size = size},
                 name);
}
