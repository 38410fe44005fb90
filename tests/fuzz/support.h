/* What the fuzzers share. An input is a line that steers the target, and then the data. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include "lib/base/buffer.h"
#include "lib/genpipe.h"

typedef struct fuzz_input {
    const char *line; /* with a NUL after it */
    gp_value data;    /* with nothing after it, so that a read past its end is seen */
    uint64_t hash;    /* of both, for choices that a saved input must repeat */
} fuzz_input;

/* Each target defines this. */
void fuzz(const fuzz_input *input);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Both abort, after saying what was expected, so that libFuzzer saves the input. */
void expect(bool holds, const char *what);
void expect_same(gp_value first, gp_value second, const char *what);

/* These last until the input is done with. A text has a NUL after it. */
gp_buffer *new_buffer(void);
const char *printed(const char *format, ...) GP_PRINTF(1, 2);

void append(gp_buffer *buffer, gp_value bytes);
bool is_utf8(gp_value text);

static inline gp_value bytes_of(const gp_buffer *buffer)
{
    return gp_bytes(buffer->length > 0 ? buffer->data : "", buffer->length);
}

#endif
