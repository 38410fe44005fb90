/* Turning what users call columns into places in a record. */
#ifndef GP_COLUMNS_H
#define GP_COLUMNS_H

#include "lib/gen/gen.h"
#include "lib/genpipe/stage.h"
#include "lib/record/record.h"

/* One column, in records of one shape. */
typedef struct gp_column {
    gp_value name; /* as the schema spells it, else as it was asked for */
    size_t index;  /* GP_NO_COLUMN where a record of an open stream lacks it */
} gp_column;

/* Fails g, with GP_EUSAGE, for a name that a fixed schema lacks or has twice. */
bool gp_find_column(gp_gen *g, const gp_schema *schema, gp_value name, gp_column *column);

GP_HOT_INLINE gp_value gp_read_column(const gp_column *column, const gp_record *record)
{
    return GP_LIKELY(column->index != GP_NO_COLUMN) ? gp_read_cell(record, column->index)
                                                    : gp_null();
}

/* The columns that a COLS argument picks: names, positions, ranges and globs. */
typedef struct gp_columns {
    const gp_column *items; /* each once, at the first place that picks it */
    size_t count;
    bool by_pattern; /* whether another shape might give other names */
    gp_words words;
    const gp_schema *bound; /* the shape that they were found in */
    gp_buffer room;
    gp_buffer picked; /* a flag for each column of that shape */
} gp_columns;

/* Prepares a zeroed list, to be released when g ends. It borrows the words. */
bool gp_keep_columns(gp_gen *g, gp_columns *columns, gp_words words);

bool gp_bind_columns(gp_gen *g, gp_columns *columns, const gp_schema *schema);

/* Binds them again if the record has another shape, as one of an open stream may. */
static inline bool gp_fit_columns(gp_gen *g, gp_columns *columns, const gp_record *record)
{
    return GP_LIKELY(record->schema == columns->bound) ||
           gp_bind_columns(g, columns, record->schema);
}

static inline bool gp_is_picked(const gp_columns *columns, size_t index)
{
    return columns->picked.data[index];
}

/* How many comma-separated pieces the words have. */
size_t gp_count_pieces(gp_words words);

/* Takes the next comma-separated piece off the front of *list; false when none is left. */
bool gp_next_piece(gp_value *list, gp_value *piece);

#endif
