#include "lib/base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

#define SMALLEST 64
#define LARGE (2 * GP_MIB)

/* Large buffers grow by less, since the budget pays for the slack. */
static size_t next_capacity(size_t capacity)
{
    return capacity < LARGE ? gp_max(2 * capacity, SMALLEST) : capacity + capacity / 8;
}

bool gp_buffer_grow(gp_buffer *buffer, size_t more)
{
    if (more > SIZE_MAX / 2 - buffer->length) {
        return false;
    }
    size_t capacity = gp_max(buffer->length + more + 1, next_capacity(buffer->capacity));
    size_t growth = capacity - buffer->capacity;
    if (!gp_budget_take(buffer->budget, growth)) {
        return false;
    }
    char *data = realloc(buffer->data, capacity + GP_PADDING);
    if (!data) {
        gp_budget_return(buffer->budget, growth);
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool gp_buffer_vprintf(gp_buffer *buffer, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0 || !gp_buffer_reserve(buffer, (size_t)length)) {
        return false;
    }
    (void)vsnprintf(gp_buffer_end(buffer), (size_t)length + 1, format, arguments);
    buffer->length += (size_t)length;
    return true;
}

bool gp_buffer_printf(gp_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool printed = gp_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
    return printed;
}

void gp_buffer_clear(gp_buffer *buffer)
{
    if (buffer->capacity > LARGE) {
        gp_buffer_free(buffer);
    }
    buffer->length = 0;
}

void gp_buffer_free(gp_buffer *buffer)
{
    gp_budget_return(buffer->budget, buffer->capacity);
    free(buffer->data);
    *buffer = (gp_buffer){.budget = buffer->budget};
}
