/* Turning what users call columns into places in a record. */
#ifndef GP_COLUMNS_H
#define GP_COLUMNS_H

#include "lib/gen/gen.h"
#include "lib/genpipe/stage.h"
#include "lib/record/path.h"

/* One column, in records of one shape. */
typedef struct gp_column {
    gp_value name; /* as a fixed schema spells it, else as it was asked for */
    size_t index;  /* GP_NO_COLUMN for a path, and where a record of an open stream lacks it */
    gp_path path;
} gp_column;

/* Fails g, with GP_EUSAGE, for a name that a fixed schema lacks or has twice. It borrows the
 * name. */
bool gp_find_column(gp_gen *g, const gp_schema *schema, gp_value name, gp_column *column);

/* Only a path can give GP_INVALID, and has then failed the stage. */
GP_HOT_INLINE gp_value gp_read_column(const gp_column *column, const gp_record *record)
{
    if (GP_LIKELY(column->index != GP_NO_COLUMN)) {
        return gp_read_cell(record, column->index);
    }
    return column->path.key ? gp_read_path(&column->path, record) : gp_null();
}

/* The columns that a COLS argument picks: names, positions, ranges and globs. */
typedef struct gp_columns {
    const gp_column *items; /* each once, at the first place that picks it */
    size_t count;
    bool by_pattern; /* whether another shape might give other names */
    bool has_paths;
    gp_words words;
    const gp_schema *bound; /* the shape that they were found in */
    uint64_t round;         /* of gp_is_named_again */
    gp_buffer room;
    gp_buffer picked; /* a flag for each column of that shape */
} gp_columns;

/* Prepares a zeroed list, to be released when g ends. It borrows the words. */
bool gp_keep_columns(gp_gen *g, gp_columns *columns, gp_words words);

bool gp_bind_columns(gp_gen *g, gp_columns *columns, const gp_schema *schema);

/* Whether any of the words could be a position, a range or a glob. */
bool gp_has_pattern(gp_words words);

/* Binds them again if the record has another shape, as one of an open stream may. */
static inline bool gp_fit_columns(gp_gen *g, gp_columns *columns, const gp_record *record)
{
    return GP_LIKELY(record->schema == columns->bound) ||
           gp_bind_columns(g, columns, record->schema);
}

/* For a stage that acts on whole columns: fails g if one of them is a path into this record. */
bool gp_refuse_paths(gp_gen *g, const gp_columns *columns, const gp_record *record);

static inline bool gp_is_picked(const gp_columns *columns, size_t index)
{
    return columns->picked.data[index];
}

/* How many comma-separated pieces the words have. */
size_t gp_count_pieces(gp_words words);

/* Takes the next comma-separated piece off the front of *list; false when none is left. */
bool gp_next_piece(gp_value *list, gp_value *piece);

#endif
