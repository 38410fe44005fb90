/* Making and sharing errors. They are immutable and counted, so threads may share them. */
#ifndef GP_ERROR_H
#define GP_ERROR_H

#include "lib/base/base.h"
#include "lib/genpipe/error.h"

#include <stdarg.h>

/* Where an error arose. Any part may be NULL or 0. */
typedef struct gp_place {
    const char *file;
    uint64_t line;
    const char *stage;
} gp_place;

/* These never return NULL: without memory they return gp_error_no_memory(). */
const gp_error *gp_error_new(int code, gp_place place, const char *format, ...) GP_PRINTF(3, 4);
const gp_error *gp_error_vnew(int code, gp_place place, const char *format, va_list arguments)
    GP_PRINTF(3, 0);
const gp_error *gp_error_no_memory(void);

/* "FILE: cannot ACTION: the system's reason". */
const gp_error *gp_error_system(int code, const char *file, const char *action);

/* The message without its place. */
const char *gp_error_detail(const gp_error *error);

/* These two take over their arguments, and return the error with more known about it. */
const gp_error *gp_error_passing(const gp_error *error, gp_level level);
const gp_error *gp_error_caused_by(const gp_error *error, const gp_error *cause);

/* Takes over an error that has a line, and returns it with that offset instead, or with neither. */
const gp_error *gp_error_at_byte(const gp_error *error, const uint64_t *offset);

/* Takes over an error that names no file, and returns it in this one, at the same line. */
const gp_error *gp_error_in_file(const gp_error *error, const char *file);

/* Where a wrong command goes wrong: a span of bytes within a text, such as an expression. */
typedef struct gp_spot {
    const char *source; /* NULL for no spot */
    size_t offset;
    size_t length;
} gp_spot;

/* Takes over the error, and returns it with a copy of the spot. */
const gp_error *gp_error_at_spot(const gp_error *error, gp_spot spot);

/* The source is borrowed from the error. */
gp_spot gp_error_spot(const gp_error *error);

const gp_error *gp_error_ref(const gp_error *error);
void gp_error_unref(const gp_error *error);

#endif
