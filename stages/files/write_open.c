/* write, to what a C program has already: a FILE, or memory. */
#include "lib/pipeline/outputs.h"
#include "stages/registry.h"

#include <errno.h>

struct write_open {
    FILE *file;
    char **data;
    size_t *size;
    gp_buffer bytes; /* the caller's to be, so no part of the budget */
};

static bool put(gp_gen *g, FILE *file, gp_value chunk)
{
    errno = EBADF;
    bool written =
        file && fwrite(chunk.text, 1, chunk.length, file) == chunk.length && fflush(file) == 0;
    return written || gp_raise(g, gp_error_system(errno, "output", "write"));
}

GP_GENERATOR(write_file, struct write_open, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, chunk, gp_input(g)) {
        GP_REQUIRE(g, put(g, f->file, chunk));
    }
    GP_END(g);
}

GP_GENERATOR(write_memory, struct write_open, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, chunk, gp_input(g)) {
        GP_REQUIRE(g, gp_buffer_append(&f->bytes, chunk.text, chunk.length) || gp_fail_memory(g));
    }
    GP_REQUIRE(g, gp_buffer_put(&f->bytes, '\0') || gp_fail_memory(g));
    gp_run_hand_over(gp_run_of(g), &f->bytes, f->data, f->size);
    GP_FINALLY(g);
    gp_buffer_free(&f->bytes);
    GP_END(g);
}

#define SINK(body)                                                                                 \
    {                                                                                              \
        .size = sizeof(gp_stage), .name = "write", .takes = GP_FLOW_BYTES, .yields = GP_FLOW_END,  \
        .generator = (body)                                                                        \
    }

gp_gen *gp_write_file(gp_gen *input, FILE *file)
{
    static const gp_stage stage = SINK(&write_file_generator);
    return gp_add_stage(input, &stage, &(struct write_open){.file = file}, NULL, NULL);
}

gp_gen *gp_write_memory(gp_gen *input, char **data, size_t *size)
{
    static const gp_stage stage = SINK(&write_memory_generator);
    *data = NULL;
    *size = 0;
    return gp_add_stage(input, &stage, &(struct write_open){.data = data, .size = size}, NULL,
                        NULL);
}
