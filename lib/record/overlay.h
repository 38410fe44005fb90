/* Overlays: how select, map and their kin change a record without copying it. */
#ifndef GP_OVERLAY_H
#define GP_OVERLAY_H

#include "lib/gen/gen.h"
#include "lib/record/record.h"

#define GP_LAYOUTS_KEPT 4

/* Where an overlay finds its cells, over records of one shape. It owns all that it points to. */
typedef struct gp_layout {
    const gp_schema *under;
    const gp_schema *schema;
    gp_buffer slots;
    gp_buffer values;
} gp_layout;

typedef struct gp_overlay {
    gp_record record;
    const gp_schema *laid_over; /* the shape for which it is laid out */
    gp_value *values;           /* for the stage to fill, one for each gp_overlay_add */
    size_t value_count;

    /* The records of an open stream often alternate between a few shapes. */
    gp_layout layouts[GP_LAYOUTS_KEPT];
    size_t current;
    size_t newest;

    /* For making a layout. */
    gp_buffer listing;
    gp_shapes shapes;
    bool out_of_memory;
} gp_overlay;

/* Prepares a zeroed overlay, to be released when g ends. */
bool gp_keep_overlay(gp_gen *g, gp_overlay *overlay);
void gp_overlay_free(gp_overlay *overlay);

/* To lay one out: begin, keep and add columns in their new order, and finish. Only the last of
 * these reports a failure. */
void gp_overlay_begin(gp_overlay *overlay, const gp_schema *under);
void gp_overlay_keep(gp_overlay *overlay, gp_value name, size_t column);

/* Returns the index of the column's value, which starts as null. */
size_t gp_overlay_add(gp_overlay *overlay, gp_value name);
bool gp_overlay_finish(gp_gen *g, gp_overlay *overlay, bool open);

/* Another way to begin: with every column kept. The next two may then stand for keep and add. */
void gp_overlay_begin_whole(gp_overlay *overlay, const gp_schema *under);

/* Gives the column a value in place of its cell; GP_NO_COLUMN adds one with that name. Returns the
 * index of the value. */
size_t gp_overlay_set(gp_overlay *overlay, gp_value name, size_t column);

/* The same for the column with exactly that name. Fails g if there are two. */
bool gp_overlay_assign(gp_gen *g, gp_overlay *overlay, gp_value name);

/* Lays it out in one call, for a schema that exists. `from` has a column of `under` for each of the
 * schema's, or GP_NO_COLUMN for a null. */
bool gp_overlay_arrange(gp_gen *g, gp_overlay *overlay, const gp_schema *under,
                        const gp_schema *schema, const size_t *from);

/* Only in an open stream can this turn false: then lay it out again. */
static inline bool gp_overlay_fits(const gp_overlay *overlay, const gp_record *under)
{
    return GP_LIKELY(under->schema == overlay->laid_over);
}

/* The slow half of gp_overlay_refit. */
bool gp_overlay_switch(gp_overlay *overlay, const gp_schema *under);

/* As gp_overlay_fits, but it goes back to a recent layout if one fits. Whatever else the stage
 * keeps about a shape must then be fitted apart from laying out. */
static inline bool gp_overlay_refit(gp_overlay *overlay, const gp_record *under)
{
    return gp_overlay_fits(overlay, under) || gp_overlay_switch(overlay, under->schema);
}

static inline gp_value gp_overlay_on(gp_overlay *overlay, const gp_record *under)
{
    overlay->record.under = under;
    return gp_record_value(&overlay->record);
}

#endif
