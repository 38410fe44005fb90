#include "lib/io/conform.h"

#include "lib/base/text.h"
#include "lib/record/overlay.h"

#include <stdlib.h>

/* For each column of the schema, which of `own` it is, or GP_NO_COLUMN. Returns a column of `own`
 * that has no place to itself there, or GP_NO_COLUMN. */
static size_t match_columns(const gp_schema *own, const gp_schema *schema, size_t *from)
{
    for (size_t i = 0; i < schema->width; i++) {
        from[i] = GP_NO_COLUMN;
    }
    for (size_t column = 0; column < own->width; column++) {
        size_t place = gp_schema_find_loose(schema, own->names[column]);
        if (place >= schema->width || from[place] != GP_NO_COLUMN) {
            return column;
        }
        from[place] = column;
    }
    return GP_NO_COLUMN;
}

static const gp_error *check_names(const gp_schema *own, const gp_schema *schema, gp_place place,
                                   size_t *from)
{
    size_t stray = match_columns(own, schema, from);
    if (stray == GP_NO_COLUMN) {
        return NULL;
    }
    gp_excerpt name = gp_excerpt_of(own->names[stray]);
    if (gp_schema_find_loose(schema, own->names[stray]) != GP_NO_COLUMN) {
        return gp_error_new(GP_EDATA, place,
                            "the columns differ from the earlier ones, and cannot be matched by "
                            "name because more than one is called \"%s\"",
                            name.text);
    }
    return gp_error_new(GP_EDATA, place,
                        "column \"%s\" is new (to take the columns of every file: parse --union)",
                        name.text);
}

const gp_error *gp_check_conformity(const gp_source *source, const gp_schema *schema,
                                    const char *stage)
{
    if (schema->open) {
        return NULL;
    }
    size_t *from = calloc(schema->width + 1, sizeof *from);
    gp_place place = {.file = source->stream->name, .stage = stage};
    const gp_error *error =
        from ? check_names(source->schema, schema, place, from) : gp_error_no_memory();
    free(from);
    return error;
}

struct conform {
    const gp_schema *schema;
    gp_overlay overlay;
    size_t *from;
};

static bool lay_out(gp_gen *g, struct conform *f, const gp_record *record)
{
    const gp_schema *own = record->schema;
    const gp_schema *schema = f->schema->open ? own : f->schema;
    gp_place place = {gp_record_file(record), gp_record_line(record),
                      g->context ? g->context->stage_name : NULL};
    bool same = gp_same_names(own, schema);
    const gp_error *error = same ? NULL : check_names(own, schema, place, f->from);
    if (error) {
        return gp_raise(g, error);
    }
    gp_overlay_begin(&f->overlay, own);
    for (size_t i = 0; i < schema->width; i++) {
        size_t from = same ? i : f->from[i];
        if (from == GP_NO_COLUMN) {
            gp_overlay_add(&f->overlay, schema->names[i]);
        } else {
            gp_overlay_keep(&f->overlay, schema->names[i], from);
        }
    }
    return gp_overlay_finish(g, &f->overlay, f->schema->open);
}

GP_GENERATOR(conform, struct conform, g, f)
{
    GP_BEGIN(g);
    f->from = gp_alloc(g, f->schema->width, sizeof *f->from);
    GP_REQUIRE(g, f->from && gp_keep_overlay(g, &f->overlay));
    f->overlay.record.schema = gp_schema_ref(f->schema);
    GP_EACH(g, item, gp_input(g)) {
        if (item.kind != GP_RECORD) {
            GP_FAIL(g, GP_EMISUSE, "%s yielded something other than a record",
                    gp_level_of(gp_input(g)).name);
        }
        if (item.record->schema == f->schema || (item.record->schema->open && f->schema->open)) {
            GP_YIELD(g, item);
            continue;
        }
        GP_REQUIRE(g, gp_overlay_fits(&f->overlay, item.record) || lay_out(g, f, item.record));
        GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
    }
    GP_RETURN(g, gp_input(g)->result);
    GP_END(g);
}

gp_gen *gp_conform(gp_gen *records, const gp_schema *schema)
{
    return gp_own(GP_NEW(conform, .schema = schema), records);
}
