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

/* The search for a repeated name goes on from where it stopped: `passed` holds how far that was,
 * at the name's first place. */
static size_t free_place_named(const gp_schema *shape, gp_value name, size_t *passed)
{
    const size_t first = gp_schema_find_first(shape, name);
    if (first >= shape->width) {
        return GP_NO_COLUMN;
    }
    size_t place = first + passed[first];
    while (place < shape->width && !gp_same_text(shape->names[place], name)) {
        place++;
    }
    passed[first] = place + 1 - first;
    return place;
}

/* As match_columns, but exact names choose first, and repeated ones pair off in order. Returns a
 * flag for each column of `own` that has found a place, for the caller to free; or NULL. */
static bool *match_to_shape(const gp_schema *own, const gp_schema *shape, size_t *from)
{
    size_t *passed = calloc(shape->width + 1, sizeof *passed);
    bool *placed = passed ? calloc(own->width + 1, sizeof *placed) : NULL;
    for (size_t i = 0; i < shape->width; i++) {
        from[i] = GP_NO_COLUMN;
    }
    for (int loosely = 0; placed && loosely <= 1; loosely++) {
        for (size_t column = 0; column < own->width; column++) {
            if (placed[column]) {
                continue;
            }
            gp_value name = own->names[column];
            size_t place =
                loosely ? gp_schema_find_loose(shape, name) : free_place_named(shape, name, passed);
            if (place < shape->width && from[place] == GP_NO_COLUMN) {
                from[place] = column;
                placed[column] = true;
            }
        }
    }
    free(passed);
    return placed;
}

/* The shape's names, then those of `own` that it lacks. NULL if memory ran out. */
static const gp_schema *widened(const gp_schema *shape, const gp_schema *own, size_t *from)
{
    gp_buffer listing = {0};
    bool *placed = match_to_shape(own, shape, from);
    bool listed = placed && gp_buffer_append(&listing, shape->listing.text, shape->listing.length);
    for (size_t column = 0; listed && column < own->width; column++) {
        listed = placed[column] || gp_list_name(&listing, own->names[column]);
    }
    const gp_schema *wider =
        listed ? gp_new_shape(gp_bytes(listing.data, listing.length), true) : NULL;
    gp_buffer_free(&listing);
    free(placed);
    return wider;
}

const gp_error *gp_unite(const gp_schema **united, gp_source *source, const char *stage)
{
    const gp_schema *own = source->schema;
    if (!*united || gp_same_names(own, *united)) {
        gp_schema_hold(united, own);
        return NULL;
    }
    gp_place place = {.file = source->stream->name, .stage = stage};
    size_t *from = calloc((*united)->width + 1, sizeof *from);
    const gp_schema *wider = from ? widened(*united, own, from) : NULL;
    const gp_error *error = wider ? NULL : gp_error_no_memory();
    if (wider && !source->unites) {
        error = check_names(own, *united, place, from);
    } else if (wider && wider->width > GP_MAX_COLUMNS) {
        error = gp_error_new(GP_EDATA, place, "the files have more than %d different columns",
                             GP_MAX_COLUMNS);
    }
    if (!error) {
        gp_schema_hold(united, wider);
        gp_schema_hold(&source->layout, gp_same_names(own, wider) ? NULL : wider);
    }
    gp_schema_unref(wider);
    free(from);
    return error;
}

struct conform {
    const gp_schema *schema;
    gp_overlay overlay;
    size_t *from;
};

static bool lay_out_by_shape(gp_gen *g, struct conform *f, const gp_schema *own)
{
    bool *placed = match_to_shape(own, f->schema, f->from);
    if (!placed) {
        return gp_fail_memory(g);
    }
    gp_overlay_begin(&f->overlay, own);
    for (size_t i = 0; i < f->schema->width; i++) {
        if (f->from[i] == GP_NO_COLUMN) {
            gp_overlay_add(&f->overlay, f->schema->names[i]);
        } else {
            gp_overlay_keep(&f->overlay, f->schema->names[i], f->from[i]);
        }
    }
    for (size_t column = 0; column < own->width; column++) {
        if (!placed[column]) {
            gp_overlay_keep(&f->overlay, own->names[column], column);
        }
    }
    free(placed);
    return gp_overlay_finish(g, &f->overlay, true);
}

static bool lay_out(gp_gen *g, struct conform *f, const gp_record *record)
{
    const gp_schema *own = record->schema;
    if (f->schema->from_header) {
        return lay_out_by_shape(g, f, own);
    }
    if (f->schema->open) {
        gp_overlay_begin_whole(&f->overlay, own);
        return gp_overlay_finish(g, &f->overlay, true);
    }
    const gp_error *error = NULL;
    if (gp_same_names(own, f->schema)) {
        for (size_t i = 0; i < own->width; i++) {
            f->from[i] = i;
        }
    } else {
        gp_place place = {gp_record_file(record), gp_record_line(record),
                          g->context ? g->context->stage_name : NULL};
        error = check_names(own, f->schema, place, f->from);
    }
    return error ? gp_raise(g, error) : gp_overlay_arrange(g, &f->overlay, own, f->schema, f->from);
}

static bool conforms(const gp_schema *own, const gp_schema *schema)
{
    return own == schema || (own->open && schema->open && !schema->from_header);
}

GP_GENERATOR(conform, struct conform, g, f)
{
    GP_BEGIN(g);
    f->from = gp_alloc(g, f->schema->width, sizeof *f->from);
    GP_REQUIRE(g, f->from && gp_keep_overlay(g, &f->overlay));
    GP_EACH(g, item, gp_input(g)) {
        if (item.kind != GP_RECORD) {
            GP_FAIL(g, GP_EMISUSE, "%s yielded something other than a record",
                    gp_level_of(gp_input(g)).name);
        }
        if (conforms(item.record->schema, f->schema)) {
            GP_YIELD(g, item);
            continue;
        }
        GP_REQUIRE(g, gp_overlay_refit(&f->overlay, item.record) || lay_out(g, f, item.record));
        GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
    }
    GP_RETURN(g, gp_input(g)->result);
    GP_END(g);
}

gp_gen *gp_conform(gp_gen *records, const gp_schema *schema)
{
    return gp_own(GP_NEW(conform, .schema = schema), records);
}
