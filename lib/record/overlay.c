#include "lib/record/overlay.h"

#include "lib/record/columns.h"

/* No budget pays for a schema, so only one layout may hold on to a larger one. */
#define LARGE_SHAPE (32 * GP_KIB)

void gp_overlay_free(gp_overlay *overlay)
{
    for (size_t i = 0; i < GP_LAYOUTS_KEPT; i++) {
        gp_layout *layout = &overlay->layouts[i];
        gp_schema_hold(&layout->under, NULL);
        gp_schema_hold(&layout->schema, NULL);
        gp_buffer_free(&layout->slots);
        gp_buffer_free(&layout->values);
    }
    overlay->laid_over = NULL;
    overlay->record.schema = NULL;
    gp_buffer_free(&overlay->listing);
    gp_shapes_free(&overlay->shapes);
}

static void release(void *overlay)
{
    gp_overlay_free(overlay);
}

bool gp_keep_overlay(gp_gen *g, gp_overlay *overlay)
{
    return gp_defer(g, release, overlay);
}

static gp_layout *layout_of(gp_overlay *overlay)
{
    return &overlay->layouts[overlay->current];
}

static gp_slot *slots_of(gp_overlay *overlay)
{
    return (gp_slot *)(void *)layout_of(overlay)->slots.data;
}

static void use_layout(gp_overlay *overlay)
{
    const gp_layout *layout = layout_of(overlay);
    overlay->laid_over = layout->under;
    overlay->values = (gp_value *)(void *)layout->values.data;
    overlay->value_count = layout->values.length / sizeof(gp_value);
    overlay->record.schema = layout->schema;
    overlay->record.form = GP_FORM_OVERLAY;
    overlay->record.slots = slots_of(overlay);
    overlay->record.values = overlay->values;
}

bool gp_overlay_switch(gp_overlay *overlay, const gp_schema *under)
{
    for (size_t i = 0; i < GP_LAYOUTS_KEPT; i++) {
        if (overlay->layouts[i].under == under) {
            overlay->current = i;
            use_layout(overlay);
            return true;
        }
    }
    /* The layout that is about to be made takes the place of a large one, else of the oldest. */
    if (gp_schema_size(overlay->layouts[overlay->newest].under) <= LARGE_SHAPE) {
        overlay->newest = (overlay->newest + 1) % GP_LAYOUTS_KEPT;
    }
    overlay->current = overlay->newest;
    return false;
}

void gp_overlay_begin(gp_overlay *overlay, const gp_schema *under)
{
    gp_layout *layout = layout_of(overlay);
    gp_schema_hold(&layout->under, under);
    layout->slots.length = 0;
    layout->values.length = 0;
    overlay->laid_over = under;
    overlay->listing.length = 0;
    overlay->value_count = 0;
}

static gp_slot kept_column(size_t column)
{
    return (gp_slot){.index = (uint32_t)column, .run = 1};
}

static gp_slot new_value(gp_overlay *overlay)
{
    static const gp_value null = {.kind = GP_NULL};
    overlay->out_of_memory |= !gp_buffer_append(&layout_of(overlay)->values, &null, sizeof null);
    return (gp_slot){.index = (uint32_t)overlay->value_count++};
}

/* Adds so many slots for the caller to fill. NULL if memory ran out. */
static gp_slot *new_slots(gp_overlay *overlay, size_t count)
{
    gp_buffer *slots = &layout_of(overlay)->slots;
    if (!gp_buffer_reserve(slots, count * sizeof(gp_slot))) {
        overlay->out_of_memory = true;
        return NULL;
    }
    gp_slot *first = (gp_slot *)(void *)gp_buffer_end(slots);
    slots->length += count * sizeof(gp_slot);
    return first;
}

static void add_column(gp_overlay *overlay, gp_value name, gp_slot slot)
{
    gp_slot *added = new_slots(overlay, 1);
    if (added) {
        *added = slot;
    }
    overlay->out_of_memory |= !gp_list_name(&overlay->listing, name);
}

void gp_overlay_keep(gp_overlay *overlay, gp_value name, size_t column)
{
    add_column(overlay, name, kept_column(column));
}

size_t gp_overlay_add(gp_overlay *overlay, gp_value name)
{
    return gp_overlay_set(overlay, name, GP_NO_COLUMN);
}

void gp_overlay_begin_whole(gp_overlay *overlay, const gp_schema *under)
{
    gp_overlay_begin(overlay, under);
    gp_slot *slots = new_slots(overlay, under->width);
    for (size_t column = 0; slots && column < under->width; column++) {
        slots[column] = kept_column(column);
    }
    overlay->out_of_memory |= !gp_list_names(&overlay->listing, under, 0, under->width);
}

size_t gp_overlay_set(gp_overlay *overlay, gp_value name, size_t column)
{
    gp_slot slot = new_value(overlay);
    if (column == GP_NO_COLUMN) {
        add_column(overlay, name, slot);
    } else if (!overlay->out_of_memory) {
        slots_of(overlay)[column] = slot;
    }
    return slot.index;
}

bool gp_overlay_assign(gp_gen *g, gp_overlay *overlay, gp_value name)
{
    size_t column = gp_schema_find_exact(overlay->laid_over, name);
    if (column == GP_AMBIGUOUS) {
        return gp_find_column(g, overlay->laid_over, name, &(gp_column){0});
    }
    gp_overlay_set(overlay, name, column);
    return true;
}

static void join_runs(gp_slot *slots, size_t width)
{
    for (size_t next = width; next-- > 1;) {
        gp_slot *slot = &slots[next - 1];
        if (slot->run > 0 && slots[next].run > 0 && slots[next].index == slot->index + 1) {
            slot->run = slots[next].run + 1;
        }
    }
}

/* A NULL schema means that memory ran out. */
static bool finish_as(gp_gen *g, gp_overlay *overlay, const gp_schema *schema)
{
    if (!schema || overlay->out_of_memory) {
        return gp_fail_memory(g);
    }
    join_runs(slots_of(overlay), schema->width);
    gp_schema_hold(&layout_of(overlay)->schema, schema);
    use_layout(overlay);
    return true;
}

bool gp_overlay_finish(gp_gen *g, gp_overlay *overlay, bool open)
{
    const gp_buffer *listing = &overlay->listing;
    if (open) {
        bool from_header = overlay->laid_over && overlay->laid_over->from_header;
        return finish_as(
            g, overlay, gp_shape_of(&overlay->shapes, listing->data, listing->length, from_header));
    }
    const gp_schema *last = overlay->record.schema;
    if (last && gp_schema_lists(last, listing->data, listing->length)) {
        return finish_as(g, overlay, last);
    }
    const gp_schema *made = gp_schema_of_listing(listing->data, listing->length, false);
    bool finished = finish_as(g, overlay, made);
    gp_schema_unref(made);
    return finished;
}

bool gp_overlay_arrange(gp_gen *g, gp_overlay *overlay, const gp_schema *under,
                        const gp_schema *schema, const size_t *from)
{
    gp_overlay_begin(overlay, under);
    const gp_slot null = new_value(overlay);
    gp_slot *slots = new_slots(overlay, schema->width);
    for (size_t i = 0; slots && i < schema->width; i++) {
        slots[i] = from[i] == GP_NO_COLUMN ? null : kept_column(from[i]);
    }
    return finish_as(g, overlay, schema);
}
