/* An error is a list. Its last node says what went wrong; each node before that adds a level of
 * the trace, a cause or a spot. So generators that share an error each have their own trace. */
#include "lib/base/error.h"

#include "lib/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

struct gp_error {
    atomic_uint references;
    int code;
    const char *message;
    const char *detail;
    const char *file;
    uint64_t line;
    const char *after_line; /* the rest of the message */
    gp_level level;         /* no name unless this node adds one */
    const gp_error *cause;  /* borrowed from a later node unless owns_cause */
    bool owns_cause;
    const gp_error *inner;  /* owned */
    struct gp_error *dying; /* links nodes while they are freed */
    gp_spot spot;           /* no source unless this node adds one */
    char text[];
};

static const gp_error no_memory = {
    .code = ENOMEM,
    .message = "out of memory",
    .detail = "out of memory",
};

const gp_error *gp_error_no_memory(void)
{
    return &no_memory;
}

static bool append_place(gp_buffer *out, gp_place place)
{
    if (place.file) {
        if (!gp_append_visible(out, place.file, strlen(place.file)) ||
            (place.line > 0 && !gp_buffer_printf(out, ":%" PRIu64, place.line)) ||
            !gp_buffer_printf(out, ": ")) {
            return false;
        }
    }
    return !place.stage || gp_buffer_printf(out, "%s: ", place.stage);
}

static const gp_error *assemble(int code, gp_place place, const gp_buffer *detail, gp_buffer *text)
{
    if (!append_place(text, place)) {
        return &no_memory;
    }
    size_t detail_at = text->length;
    if (!gp_append_visible(text, detail->data, detail->length) || !gp_buffer_put(text, '\0')) {
        return &no_memory;
    }
    size_t file_at = text->length;
    if (place.file && !gp_buffer_append(text, place.file, strlen(place.file) + 1)) {
        return &no_memory;
    }
    gp_error *error = calloc(1, sizeof *error + text->length);
    if (!error) {
        return &no_memory;
    }
    memcpy(error->text, text->data, text->length);
    atomic_init(&error->references, 1);
    error->code = code;
    error->message = error->text;
    error->detail = error->text + detail_at;
    error->file = place.file ? error->text + file_at : NULL;
    error->line = place.line;
    error->after_line = error->detail - (place.stage ? strlen(place.stage) + strlen(": ") : 0);
    return error;
}

const gp_error *gp_error_vnew(int code, gp_place place, const char *format, va_list arguments)
{
    gp_buffer detail = {0};
    gp_buffer text = {0};
    const gp_error *error = &no_memory;
    if (gp_buffer_vprintf(&detail, format, arguments)) {
        error = assemble(code != 0 ? code : GP_EMISUSE, place, &detail, &text);
    }
    gp_buffer_free(&detail);
    gp_buffer_free(&text);
    return error;
}

const gp_error *gp_error_new(int code, gp_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const gp_error *error = gp_error_vnew(code, place, format, arguments);
    va_end(arguments);
    return error;
}

const gp_error *gp_error_system(int code, const char *file, const char *action)
{
    return gp_error_new(code, (gp_place){.file = file}, "cannot %s: %s", action, strerror(code));
}

const gp_error *gp_error_at_byte(const gp_error *error, const uint64_t *offset)
{
    gp_place place = {.file = error->file};
    const gp_error *placed = offset ? gp_error_new(error->code, place, "byte %" PRIu64 ": %s",
                                                   *offset, error->after_line)
                                    : gp_error_new(error->code, place, "%s", error->after_line);
    gp_error_unref(error);
    return placed;
}

static gp_error *wrap(const gp_error *inner, size_t text_size)
{
    gp_error *error = calloc(1, sizeof *error + text_size);
    if (error) {
        atomic_init(&error->references, 1);
        error->code = inner->code;
        error->message = inner->message;
        error->detail = inner->detail;
        error->file = inner->file;
        error->line = inner->line;
        error->after_line = inner->after_line;
        error->cause = inner->cause;
        error->inner = inner;
    }
    return error;
}

const gp_error *gp_error_passing(const gp_error *error, gp_level level)
{
    gp_error *outer = wrap(error, 0);
    if (!outer) {
        return error;
    }
    outer->level = level;
    return outer;
}

const gp_error *gp_error_caused_by(const gp_error *error, const gp_error *cause)
{
    gp_error *outer = cause ? wrap(error, 0) : NULL;
    if (!outer) {
        gp_error_unref(cause);
        return error;
    }
    outer->cause = cause;
    outer->owns_cause = true;
    return outer;
}

const gp_error *gp_error_at_spot(const gp_error *error, gp_spot spot)
{
    gp_error *outer = spot.source ? wrap(error, strlen(spot.source) + 1) : NULL;
    if (!outer) {
        return error;
    }
    outer->spot = spot;
    outer->spot.source = memcpy(outer->text, spot.source, strlen(spot.source) + 1);
    return outer;
}

gp_spot gp_error_spot(const gp_error *error)
{
    while (error->inner && !error->spot.source) {
        error = error->inner;
    }
    return error->spot;
}

const gp_error *gp_error_in_file(const gp_error *error, const char *file)
{
    gp_place place = {.file = file, .line = error->line};
    const gp_error *placed = gp_error_new(error->code, place, "%s", error->message);
    placed = gp_error_at_spot(placed, gp_error_spot(error));
    gp_error_unref(error);
    return placed;
}

/* The count is the one mutable part, and the static error has none. */
static gp_error *counted(const gp_error *error)
{
    return error == &no_memory ? NULL : (gp_error *)error;
}

const gp_error *gp_error_ref(const gp_error *error)
{
    if (counted(error)) {
        atomic_fetch_add(&counted(error)->references, 1);
    }
    return error;
}

static void drop(const gp_error *error, gp_error **dying)
{
    gp_error *node = counted(error);
    if (node && atomic_fetch_sub(&node->references, 1) == 1) {
        node->dying = *dying;
        *dying = node;
    }
}

void gp_error_unref(const gp_error *error)
{
    gp_error *dying = NULL;
    drop(error, &dying);
    while (dying) {
        gp_error *node = dying;
        dying = node->dying;
        drop(node->inner, &dying);
        drop(node->owns_cause ? node->cause : NULL, &dying);
        free(node);
    }
}

int gp_error_code(const gp_error *error)
{
    return error ? error->code : 0;
}

const char *gp_error_message(const gp_error *error)
{
    return error ? error->message : "no error";
}

const char *gp_error_detail(const gp_error *error)
{
    return error->detail;
}

const char *gp_error_file(const gp_error *error)
{
    return error ? error->file : NULL;
}

uint64_t gp_error_line(const gp_error *error)
{
    return error ? error->line : 0;
}

const gp_error *gp_error_cause(const gp_error *error)
{
    return error ? error->cause : NULL;
}

size_t gp_error_trace(const gp_error *error, gp_level *levels, size_t capacity)
{
    size_t depth = 0;
    for (; error; error = error->inner) {
        if (!error->level.name) {
            continue;
        }
        if (depth < capacity) {
            levels[depth] = error->level;
        }
        depth++;
    }
    return depth;
}
