#include "tests/fuzz/support.h"

#include "lib/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#define MOST_BUFFERS 64
#define MOST_SHOWN 2000

static gp_buffer buffers[MOST_BUFFERS];
static size_t buffer_count;

void expect(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "expected: %s\n", what);
        abort();
    }
}

static void show(const char *label, gp_value text)
{
    gp_buffer *visible = new_buffer();
    expect(gp_append_visible(visible, text.text, gp_min(text.length, MOST_SHOWN)), "memory");
    fprintf(stderr, "%s %.*s\n", label, (int)visible->length, bytes_of(visible).text);
}

void expect_same(gp_value first, gp_value second, const char *what)
{
    if (!gp_same_text(first, second)) {
        show("first: ", first);
        show("second:", second);
        expect(false, what);
    }
}

gp_buffer *new_buffer(void)
{
    expect(buffer_count < MOST_BUFFERS, "a free buffer");
    return &buffers[buffer_count++];
}

const char *printed(const char *format, ...)
{
    gp_buffer *buffer = new_buffer();
    va_list arguments;
    va_start(arguments, format);
    expect(gp_buffer_vprintf(buffer, format, arguments), "memory");
    va_end(arguments);
    return buffer->data;
}

void append(gp_buffer *buffer, gp_value bytes)
{
    expect(gp_buffer_append(buffer, bytes.text, bytes.length), "memory");
}

bool is_utf8(gp_value text)
{
    return gp_utf8_prefix(text.text, text.length) == text.length;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *line_end = memchr(bytes, '\n', size);
    size_t line_length = line_end ? (size_t)(line_end - bytes) : size;
    size_t data_start = line_end ? line_length + 1 : size;
    fuzz(&(fuzz_input){
        .line = printed("%.*s", (int)line_length, (const char *)bytes),
        .data = gp_bytes(bytes + data_start, size - data_start),
        .hash = XXH3_64bits(bytes, size),
    });
    while (buffer_count > 0) {
        gp_buffer_free(&buffers[--buffer_count]);
    }
    return 0;
}
