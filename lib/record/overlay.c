#include "lib/record/overlay.h"

#include "lib/record/columns.h"

void gp_overlay_free(gp_overlay *overlay)
{
    gp_schema_hold(&overlay->laid_over, NULL);
    gp_schema_hold(&overlay->record.schema, NULL);
    gp_buffer_free(&overlay->slots);
    gp_buffer_free(&overlay->listing);
    gp_buffer_free(&overlay->value_room);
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

void gp_overlay_begin(gp_overlay *overlay, const gp_schema *under)
{
    gp_schema_hold(&overlay->laid_over, under);
    overlay->slots.length = 0;
    overlay->listing.length = 0;
    overlay->value_room.length = 0;
    overlay->value_count = 0;
}

static void add_column(gp_overlay *overlay, gp_value name, gp_slot slot)
{
    overlay->out_of_memory |= !gp_buffer_append(&overlay->slots, &slot, sizeof slot) ||
                              !gp_list_name(&overlay->listing, name);
}

void gp_overlay_keep(gp_overlay *overlay, gp_value name, size_t column)
{
    add_column(overlay, name, (gp_slot){.index = (uint32_t)column, .run = 1});
}

static gp_slot new_value(gp_overlay *overlay)
{
    gp_value null = gp_null();
    overlay->out_of_memory |= !gp_buffer_append(&overlay->value_room, &null, sizeof null);
    return (gp_slot){.index = (uint32_t)overlay->value_count++};
}

size_t gp_overlay_add(gp_overlay *overlay, gp_value name)
{
    return gp_overlay_set(overlay, name, GP_NO_COLUMN);
}

void gp_overlay_begin_whole(gp_overlay *overlay, const gp_schema *under)
{
    gp_overlay_begin(overlay, under);
    for (size_t column = 0; column < under->width; column++) {
        gp_overlay_keep(overlay, under->names[column], column);
    }
}

size_t gp_overlay_set(gp_overlay *overlay, gp_value name, size_t column)
{
    gp_slot slot = new_value(overlay);
    if (column == GP_NO_COLUMN) {
        add_column(overlay, name, slot);
    } else if (!overlay->out_of_memory) {
        ((gp_slot *)(void *)overlay->slots.data)[column] = slot;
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

bool gp_overlay_finish(gp_gen *g, gp_overlay *overlay, bool open)
{
    const gp_buffer *listing = &overlay->listing;
    const gp_schema *schema = overlay->record.schema;
    if (overlay->out_of_memory) {
        return gp_fail_memory(g);
    }
    if (open) {
        bool from_header = overlay->laid_over && overlay->laid_over->from_header;
        schema = gp_schema_ref(
            gp_shape_of(&overlay->shapes, listing->data, listing->length, from_header));
    } else if (schema && gp_schema_lists(schema, listing->data, listing->length)) {
        gp_schema_ref(schema);
    } else {
        schema = gp_schema_of_listing(listing->data, listing->length, false);
    }
    if (!schema) {
        return gp_fail_memory(g);
    }
    gp_slot *slots = (gp_slot *)(void *)overlay->slots.data;
    join_runs(slots, schema->width);
    overlay->values = (gp_value *)(void *)overlay->value_room.data;
    gp_schema_unref(overlay->record.schema);
    overlay->record = (gp_record){
        .schema = schema,
        .form = GP_FORM_OVERLAY,
        .slots = slots,
        .values = overlay->values,
    };
    return true;
}
