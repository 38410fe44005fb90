/* Values: what a generator yields and what a cell holds. A value owns nothing. */
#ifndef GENPIPE_VALUE_H
#define GENPIPE_VALUE_H

#include "api.h"

#include <string.h>

GP_DECLARATIONS_BEGIN

typedef struct gp_record gp_record;

typedef enum gp_kind {
    GP_NULL,
    GP_BOOL,    /* integer is 0 or 1 */
    GP_INT,     /* integer */
    GP_DECIMAL, /* integer / 10^length, exactly */
    GP_DOUBLE,  /* real */
    GP_DATE,    /* integer is seconds since 1970 in UTC; gp_value_text prints it */
    GP_TEXT,    /* text: an untyped cell, whose use decides what it is */
    GP_STRING,  /* text: known to be a string, even if it looks like a number */
    GP_NUMBER,  /* text: a number that keeps its spelling, which JSON allows */
    GP_JSON,    /* text: a JSON array or object, with no white space outside strings */
    GP_BYTES,   /* text: any bytes */
    GP_RECORD,  /* record */
    GP_POINTER, /* pointer */
    GP_INVALID  /* no value at all; yielding it is an error */
} gp_kind;

/* Sixteen bytes, so it travels in two registers. Text is not NUL-terminated. */
typedef struct gp_value {
    gp_kind kind;
    uint32_t length;
    union {
        int64_t integer;
        double real;
        const char *text;
        const gp_record *record;
        void *pointer;
    };
} gp_value;

static inline gp_value gp_value_of(gp_kind kind, uint32_t length, int64_t integer)
{
    gp_value value;
    value.kind = kind;
    value.length = length;
    value.integer = integer;
    return value;
}

static inline gp_value gp_null(void)
{
    return gp_value_of(GP_NULL, 0, 0);
}

static inline gp_value gp_invalid(void)
{
    return gp_value_of(GP_INVALID, 0, 0);
}

static inline gp_value gp_bool(bool truth)
{
    return gp_value_of(GP_BOOL, 0, truth);
}

static inline gp_value gp_int(int64_t integer)
{
    return gp_value_of(GP_INT, 0, integer);
}

/* coefficient / 10^places, printed with that many places. More than 18 is GP_INVALID. */
static inline gp_value gp_decimal(int64_t coefficient, uint32_t places)
{
    return places > 18 ? gp_invalid()
                       : gp_value_of(places > 0 ? GP_DECIMAL : GP_INT, places, coefficient);
}

static inline gp_value gp_double(double real)
{
    gp_value value = gp_value_of(GP_DOUBLE, 0, 0);
    value.real = real;
    return value;
}

/* Borrows the text. At 4 GiB or more the value is GP_INVALID. */
static inline gp_value gp_span(gp_kind kind, const char *text, size_t length)
{
    gp_value value = gp_value_of(length > UINT32_MAX ? GP_INVALID : kind, (uint32_t)length, 0);
    value.text = text;
    return value;
}

/* Borrows a NUL-terminated UTF-8 string. */
static inline gp_value gp_string(const char *text)
{
    return gp_span(GP_STRING, text, strlen(text));
}

/* Borrows the bytes. */
static inline gp_value gp_bytes(const void *data, size_t length)
{
    return gp_span(GP_BYTES, (const char *)data, length);
}

/* Borrows the record. */
static inline gp_value gp_record_value(const gp_record *record)
{
    gp_value value = gp_value_of(GP_RECORD, 0, 0);
    value.record = record;
    return value;
}

/* Borrows whatever is pointed to. */
static inline gp_value gp_pointer(void *pointer)
{
    gp_value value = gp_value_of(GP_POINTER, 0, 0);
    value.pointer = pointer;
    return value;
}

/* Whether text and length are the members in use. */
static inline bool gp_has_text(gp_value value)
{
    return value.kind >= GP_TEXT && value.kind <= GP_BYTES;
}

/* Null or the empty text. */
static inline bool gp_is_empty(gp_value value)
{
    return value.kind == GP_NULL || (value.length == 0 && gp_has_text(value));
}

/* Room to print any value that has no text of its own. */
typedef struct gp_spelling {
    char text[64];
} gp_spelling;

/* The value as it would be written; null is "". The result points into the value or into room. */
GP_API gp_value gp_value_text(gp_value value, gp_spelling *room);

/* False, leaving *out alone, unless the value is a whole number that fits. */
GP_API bool gp_value_int(gp_value value, int64_t *out);

/* The same for the value times 10^places, with up to 18 places: 2 reads a price as cents. */
GP_API bool gp_value_scaled(gp_value value, unsigned places, int64_t *out);

/* False, leaving *out alone, unless the value is a number within the range of a double. */
GP_API bool gp_value_double(gp_value value, double *out);

GP_DECLARATIONS_END

#endif
