/* A growable run of bytes. All zeros is an empty buffer that is charged to no budget. */
#ifndef GP_BUFFER_H
#define GP_BUFFER_H

#include "lib/base/budget.h"

#include <stdarg.h>
#include <string.h>

typedef struct gp_buffer {
    char *data; /* GP_PADDING more bytes past the capacity may be read and written */
    size_t length;
    size_t capacity;
    gp_budget *budget;
} gp_buffer;

/* The slow half of gp_buffer_reserve. */
bool gp_buffer_grow(gp_buffer *buffer, size_t more);

/* Makes room for `more` bytes after the length. On success data is never NULL. */
static inline bool gp_buffer_reserve(gp_buffer *buffer, size_t more)
{
    return GP_LIKELY(more < buffer->capacity - buffer->length) || gp_buffer_grow(buffer, more);
}

static inline char *gp_buffer_end(const gp_buffer *buffer)
{
    return buffer->data + buffer->length;
}

static inline bool gp_buffer_append(gp_buffer *buffer, const void *data, size_t length)
{
    if (!gp_buffer_reserve(buffer, length)) {
        return false;
    }
    if (length > 0) {
        memcpy(gp_buffer_end(buffer), data, length);
        buffer->length += length;
    }
    return true;
}

static inline bool gp_buffer_put(gp_buffer *buffer, char byte)
{
    return gp_buffer_append(buffer, &byte, 1);
}

/* These two leave a NUL after the length. */
bool gp_buffer_printf(gp_buffer *buffer, const char *format, ...) GP_PRINTF(2, 3);
bool gp_buffer_vprintf(gp_buffer *buffer, const char *format, va_list arguments) GP_PRINTF(2, 0);

/* Empties it, and gives back the memory that one huge record made it take. */
void gp_buffer_clear(gp_buffer *buffer);

/* Leaves it empty and usable. */
void gp_buffer_free(gp_buffer *buffer);

#endif
