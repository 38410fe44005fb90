/* The JSON scanner. It checks every record and lists where its members lie; what they hold is left
 * for whoever reads them. */
#ifndef GP_JSON_SCAN_H
#define GP_JSON_SCAN_H

#include "lib/io/source.h"
#include "lib/json/check.h"

typedef enum gp_json_layout {
    GP_JSON_LINES,
    GP_JSON_SEQUENCE, /* values one after another, on any number of lines */
    GP_JSON_ARRAY
} gp_json_layout;

typedef struct gp_json_dialect {
    gp_json_layout layout;
    gp_isa isa;
} gp_json_dialect;

/* A window's state. The other two layouts are always outside the array. */
enum {
    GP_JSON_OUTSIDE_ARRAY,
    GP_JSON_AFTER_BRACKET,
    GP_JSON_AFTER_ELEMENT,
    GP_JSON_AFTER_COMMA
};

/* A window's `extra` holds one of these for each record, good or bad, and its `index` the
 * gp_json_members of the good ones. */
typedef struct gp_json_entry {
    uint32_t start;
    uint32_t length;
    uint32_t line; /* counted from the window's first */
    gp_json_fault fault;
    union {
        uint32_t member_count;
        uint32_t fault_at; /* from `start` */
    };
} gp_json_entry;

/* A window's findings. */
enum {
    GP_JSON_SOME_NOT_UTF8 = 1
};

extern const gp_syntax gp_json_lines_syntax;
extern const gp_syntax gp_json_document_syntax;

gp_gen *gp_json_records(const gp_source *source, gp_text_window *window);

#endif
