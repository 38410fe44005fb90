/* Checking one JSON value against RFC 8259, and listing an object's members on the way. */
#ifndef GP_JSON_CHECK_H
#define GP_JSON_CHECK_H

#include "lib/base/text.h"
#include "lib/simd/isa.h"

#define GP_JSON_MAX_DEPTH 1000

typedef enum gp_json_fault {
    GP_JSON_SOUND,
    GP_JSON_LONE_SURROGATE, /* the only one after which the check goes on */
    GP_JSON_NO_VALUE,
    GP_JSON_NO_KEY,
    GP_JSON_NO_COLON,
    GP_JSON_OPEN_OBJECT,
    GP_JSON_OPEN_ARRAY,
    GP_JSON_OPEN_STRING,
    GP_JSON_BAD_ESCAPE,
    GP_JSON_BAD_NUMBER,
    GP_JSON_BAD_WORD,
    GP_JSON_TRAILING_TEXT,
    GP_JSON_NOT_UTF8,
    GP_JSON_TOO_DEEP,
    GP_JSON_TOO_WIDE,
    GP_JSON_NO_MEMORY
} gp_json_fault;

/* Offsets into the checked text. */
typedef struct gp_json_member {
    uint32_t key; /* without its quotes */
    uint32_t key_length;
    uint32_t value;
    uint32_t value_length;
    bool key_is_escaped;
    bool is_encoded; /* a string with escapes, or an array or object with white space */
} gp_json_member;

/* Where the strings of a stretch of text may stop: its quotes, backslashes and control characters.
 * With these listed ahead, finding the end of one string does not wait for the one before. */
#define GP_JSON_STOPS_LISTED 1024

typedef struct gp_json_stops {
    size_t count;
    uint32_t offsets[GP_JSON_STOPS_LISTED + 128]; /* ascending, and then two zeros */
} gp_json_stops;

typedef struct gp_json_check {
    const char *text;
    const char *end;
    bool one_line; /* a line feed is not white space */

    /* Optional: see gp_json_list_stops_in. */
    gp_json_stops *stops;
    size_t next_stop;

    /* If set, this gets the members of an object, or one without a key for any other value. */
    gp_buffer *members;
    size_t most_members;

    /* These only grow. */
    size_t lines;
    size_t spaces; /* runs of white space */
    size_t escapes;

    gp_json_fault fault;
    const char *fault_at; /* `end` if more text could mend it */
} gp_json_check;

/* Returns the end of the value that starts just there, or NULL if its syntax is broken. It leaves
 * UTF-8 to the caller, and needs no padding. */
typedef const char *gp_json_kernel(gp_json_check *check, const char *at);
GP_DECLARE_KERNELS(gp_json_kernel, gp_json_check_value);
gp_json_kernel *gp_json_kernel_for(gp_isa isa);

/* Makes a check faster, if its text is followed by padding and it only ever moves forwards. */
static inline void gp_json_list_stops_in(gp_json_check *check, gp_json_stops *room)
{
    room->count = 0;
    room->offsets[0] = room->offsets[1] = 0;
    check->stops = room;
}

static inline bool gp_is_json_space(char c)
{
    return gp_is_blank(c) || gp_is_line_end(c);
}

GP_HOT_INLINE const char *gp_json_skip_space(gp_json_check *check, const char *at)
{
    if (GP_LIKELY(at == check->end || (unsigned char)*at > ' ')) {
        return at;
    }
    const char *start = at;
    while (at < check->end && gp_is_json_space(*at) && !(*at == '\n' && check->one_line)) {
        check->lines += *at++ == '\n';
    }
    check->spaces += at > start;
    return at;
}

/* Checks all of a text, which must be one value in UTF-8, with or without white space around it. */
gp_json_check gp_json_check_text(gp_isa isa, gp_value text);

/* Whether the text is a number as JSON spells them. */
bool gp_is_json_number(gp_value text);

/* Whether the text is an array or an object, valid and compact. */
bool gp_is_json_cell(gp_value text);

/* What is wrong, for a message. `rest` is the text from the fault on. */
typedef struct gp_json_complaint {
    char text[sizeof(gp_excerpt) + 128];
} gp_json_complaint;

gp_json_complaint gp_json_complain(gp_json_fault fault, gp_value rest);

#endif
