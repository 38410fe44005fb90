#include "lib/base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define SMALLEST 64
#define LARGE (2 * GP_MIB)
#define HUGE_PAGE (2 * GP_MIB)

/* Large buffers grow by less, since the budget pays for the slack. */
static size_t next_capacity(size_t capacity)
{
    if (capacity < LARGE) {
        return gp_max(2 * capacity, SMALLEST);
    }
    /* A huge page that is begun in small ones stays so: where it can, growth ends between two. */
    size_t size = capacity + GP_PADDING + capacity / 8;
    return (capacity / 8 >= HUGE_PAGE ? size - size % HUGE_PAGE : size) - GP_PADDING;
}

/* What the budget gets back must leave the process, and malloc may keep it. */
static bool is_mapped(const gp_buffer *buffer, size_t capacity)
{
    return buffer->budget && capacity > GP_MIB;
}

/* The buffer's bytes in memory of that capacity, or NULL. */
static char *reallocate(const gp_buffer *buffer, size_t capacity)
{
    const size_t size = capacity + GP_PADDING;
    const size_t old_size = buffer->capacity + GP_PADDING;
    if (!is_mapped(buffer, capacity)) {
        return realloc(buffer->data, size);
    }
    if (is_mapped(buffer, buffer->capacity)) {
        char *moved = mremap(buffer->data, old_size, size, MREMAP_MAYMOVE);
        return moved == MAP_FAILED ? NULL : moved;
    }
    char *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        return NULL;
    }
    (void)madvise(mapped, size, MADV_HUGEPAGE);
    if (buffer->data) {
        memcpy(mapped, buffer->data, old_size);
        free(buffer->data);
    }
    return mapped;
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
    char *data = reallocate(buffer, capacity);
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
    if (is_mapped(buffer, buffer->capacity)) {
        munmap(buffer->data, buffer->capacity + GP_PADDING);
    } else {
        free(buffer->data);
    }
    *buffer = (gp_buffer){.budget = buffer->budget};
}
