/* Records, from the inside. A record is a view: cells are found, unescaped and converted only when
 * somebody reads them. */
#ifndef GP_RECORD_H
#define GP_RECORD_H

#include "lib/record/schema.h"

typedef enum gp_record_form {
    GP_FORM_ROW,     /* delimited text, as scanned or as packed */
    GP_FORM_OVERLAY, /* some cells of another record, and some values */
    GP_FORM_VALUES,  /* an array of values */
    GP_FORM_CUSTOM   /* a function finds its cells */
} gp_record_form;

/* In a row's kinds: delimited text, which may be quoted. */
#define GP_RAW_CELL 0xFF

typedef struct gp_row {
    const char *text;       /* followed by GP_PADDING readable bytes */
    const uint32_t *bounds; /* cell i lies strictly between bounds[i] and bounds[i + 1] */
    const uint8_t *kinds;   /* NULL if every cell is raw */
    char *scratch;          /* as long as the row, or NULL if no cell has a doubled quote */
    char delimiter;
    char quote;
    bool is_tidy; /* only the cells that need quotes have them */
} gp_row;

/* Where an overlay finds a cell. */
typedef struct gp_slot {
    uint32_t index; /* a column of the record under it, or one of its values */
    uint32_t run;   /* how many columns from here on are neighbours there too; 0 for a value */
} gp_slot;

struct gp_record {
    const gp_schema *schema;
    gp_record_form form;
    union {
        gp_row row;
        struct {
            const gp_slot *slots;
            const gp_value *values;
        };
        struct {
            gp_value (*cell)(const gp_record *record, size_t column);
            void *state;
        };
    };
    const gp_record *under; /* the record that this one was made from, if any */

    /* The first record on the way down that has a file gives the place. */
    const char *file;
    uint64_t line;

    /* Only the record at the bottom has these. */
    gp_value source;    /* its text in the input, if that is known... */
    bool row_is_source; /* ...or the row is that text */
};

gp_value gp_unquote_cell(const gp_row *row, uint32_t start, uint32_t length);
gp_value gp_typed_cell(const gp_row *row, size_t column);

GP_HOT_INLINE gp_value gp_row_cell(const gp_row *row, size_t column)
{
    if (GP_UNLIKELY(row->kinds && row->kinds[column] != GP_RAW_CELL)) {
        return gp_typed_cell(row, column);
    }
    uint32_t start = row->bounds[column] + 1;
    uint32_t length = row->bounds[column + 1] - start;
    if (GP_UNLIKELY(row->text[start] == row->quote && length > 0)) {
        return gp_unquote_cell(row, start, length);
    }
    return gp_span(length > 0 ? GP_TEXT : GP_NULL, row->text + start, length);
}

/* The cell of a column that exists. */
GP_HOT_INLINE gp_value gp_read_cell(const gp_record *record, size_t column)
{
    while (record->form == GP_FORM_OVERLAY) {
        gp_slot slot = record->slots[column];
        if (slot.run == 0) {
            return record->values[slot.index];
        }
        column = slot.index;
        record = record->under;
    }
    if (GP_LIKELY(record->form == GP_FORM_ROW)) {
        return gp_row_cell(&record->row, column);
    }
    return record->form == GP_FORM_VALUES ? record->values[column] : record->cell(record, column);
}

/* Columns that can be copied as one span of a row's text; or, with no row, a single value. */
typedef struct gp_stretch {
    const gp_row *row;
    size_t first;
    size_t count;
    gp_value value;
} gp_stretch;

/* The longest stretch that starts at the column. */
GP_HOT_INLINE gp_stretch gp_stretch_at(const gp_record *record, size_t column)
{
    size_t count = record->schema->width - column;
    while (record->form == GP_FORM_OVERLAY && record->slots[column].run > 0) {
        count = gp_min(count, record->slots[column].run);
        column = record->slots[column].index;
        record = record->under;
    }
    if (record->form == GP_FORM_ROW) {
        const gp_row *row = &record->row;
        if (!row->kinds || row->kinds[column] == GP_RAW_CELL) {
            return (gp_stretch){.row = row, .first = column, .count = row->kinds ? 1 : count};
        }
    }
    return (gp_stretch){.count = 1, .value = gp_read_cell(record, column)};
}

/* The raw text of so many cells, with the delimiters between them. */
GP_HOT_INLINE gp_value gp_row_span(const gp_row *row, size_t first, size_t count)
{
    uint32_t start = row->bounds[first] + 1;
    return gp_span(GP_TEXT, row->text + start, row->bounds[first + count] - start);
}

static inline const gp_record *gp_origin_of(const gp_record *record)
{
    while (record->under && !record->file) {
        record = record->under;
    }
    return record;
}

/* Whether a value from the user's code is fit to be a cell. */
bool gp_is_cell(gp_value value);

/* The record's text in the input, or null. */
gp_value gp_source_of(const gp_record *record);

/* UTF-16 with no BOM often passes for UTF-8. This is only ever a reason to add a hint to an error.
 */
#define GP_UTF16_HINT                                                                              \
    "the text has NUL bytes; if it is UTF-16: parse --encoding utf-16le or utf-16be"

static inline bool gp_looks_like_utf16(gp_value text)
{
    return text.length > 0 && memchr(text.text, '\0', gp_min(text.length, 2)) != NULL;
}

#endif
