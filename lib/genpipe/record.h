/* Records and their schemas. A record that a generator yields is borrowed until the next pull,
 * and so is everything read from it. Columns count from 0. */
#ifndef GENPIPE_RECORD_H
#define GENPIPE_RECORD_H

#include "value.h"

GP_DECLARATIONS_BEGIN

/* The names of the columns. Immutable and counted; threads may share one. */
typedef struct gp_schema gp_schema;

#define GP_NO_COLUMN SIZE_MAX

/* Copies the names. The caller owns the result, which is NULL if memory ran out. */
GP_API const gp_schema *gp_schema_new(const char *const *names, size_t count);
GP_API const gp_schema *gp_schema_ref(const gp_schema *schema);
GP_API void gp_schema_unref(const gp_schema *schema);

GP_API size_t gp_schema_width(const gp_schema *schema);

/* A string that the schema owns, with a NUL after it; null past the last column. */
GP_API gp_value gp_schema_name(const gp_schema *schema, size_t column);

/* The column with that name, else the one that differs only in letter case, surrounding spaces or
 * Unicode normal form. GP_NO_COLUMN if there is none, or more than one. */
GP_API size_t gp_schema_find(const gp_schema *schema, const char *name);

/* Whether each record of the stream has names of its own, as JSON records do. */
GP_API bool gp_schema_is_open(const gp_schema *schema);

/* Borrowed from the record. */
GP_API const gp_schema *gp_record_schema(const gp_record *record);

/* The cell, borrowed from the record. GP_INVALID if there is no such column, except that a name
 * missing from a record of an open stream is null. */
GP_API gp_value gp_cell_at(const gp_record *record, size_t column);
GP_API gp_value gp_cell_named(const gp_record *record, gp_value name);

static inline gp_value gp_cell(const gp_record *record, const char *name)
{
    return gp_cell_named(record, gp_string(name));
}

/* Where the record was read: NULL and 0 if it was not. The name is borrowed from the record. */
GP_API const char *gp_record_file(const gp_record *record);
GP_API uint64_t gp_record_line(const gp_record *record);

/* ---- Records of your own. Each is NULL if memory ran out, and is freed with gp_record_free. ----
 */

/* With every cell null. It takes a reference of its own to the schema. */
GP_API gp_record *gp_record_new(const gp_schema *schema);

/* With the same cells, kinds and place. It outlives the original and its pipeline. */
GP_API gp_record *gp_record_copy(const gp_record *record);

/* These copy the value. A name that is not there, exactly, becomes a new last column. They return
 * false if memory ran out, or the value is no cell: a pointer, not finite, or not UTF-8. */
GP_API bool gp_record_set_at(gp_record *record, size_t column, gp_value value);
GP_API bool gp_record_set(gp_record *record, const char *name, gp_value value);

GP_API void gp_record_free(gp_record *record);

GP_DECLARATIONS_END

#endif
