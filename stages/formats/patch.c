#include "stages/formats/patch.h"

/* How far the overlay of one record has come. */
struct progress {
    uint32_t columns;
    uint32_t values;
};

bool gp_keep_patch(gp_gen *g, gp_patch *patch, bool (*change)(void *context, gp_value *cell),
                   void *context)
{
    patch->change = change;
    patch->context = context;
    patch->overlay.form = GP_FORM_OVERLAY;
    return gp_keep_buffer(g, &patch->slots) && gp_keep_buffer(g, &patch->values) &&
           gp_keep_arena(g, &patch->texts);
}

void gp_patch_suspect(gp_patch *patch, gp_value first_bytes)
{
    for (size_t i = 0; i < first_bytes.length; i++) {
        patch->suspects[(unsigned char)first_bytes.text[i]] = true;
    }
}

/* How many cells of the stretch surely stay as they are, before one that may not. */
GP_HOT_INLINE size_t count_innocent(const gp_patch *patch, gp_stretch stretch)
{
    const gp_row *row = stretch.row;
    size_t count = 0;
    for (; row && count < stretch.count; count++) {
        gp_value raw = gp_row_span(row, stretch.first + count, 1);
        const size_t quotes = raw.text[0] == row->quote;
        const unsigned char first = (unsigned char)raw.text[quotes];
        if (((raw.length <= 2 * quotes) & patch->suspects_empty) | patch->suspects[first]) {
            break;
        }
    }
    return count;
}

static gp_slot *keep_until(const gp_patch *patch, struct progress done, size_t end)
{
    gp_slot *slots = (gp_slot *)(void *)patch->slots.data;
    for (uint32_t column = done.columns; column < end; column++) {
        slots[column] = (gp_slot){.index = column, .run = (uint32_t)end - column};
    }
    return slots;
}

/* Valid until the next call. NULL if memory ran out. */
static const gp_record *patch_record(gp_patch *patch, const gp_record *record)
{
    const size_t width = record->schema->width;
    if (!gp_buffer_reserve(&patch->slots, width * sizeof(gp_slot)) ||
        !gp_buffer_reserve(&patch->values, width * sizeof(gp_value))) {
        return NULL;
    }
    gp_value *values = (gp_value *)(void *)patch->values.data;
    gp_arena_reset(&patch->texts);
    struct progress done = {0};
    for (size_t column = 0; column < width;) {
        gp_stretch stretch = gp_stretch_at(record, column);
        size_t innocent = count_innocent(patch, stretch);
        column += innocent;
        if (innocent == stretch.count) {
            continue;
        }
        gp_value *cell = &values[done.values];
        *cell = stretch.row ? gp_row_cell(stretch.row, stretch.first + innocent) : stretch.value;
        if (patch->change(patch->context, cell)) {
            if (cell->kind == GP_INVALID) {
                return NULL;
            }
            keep_until(patch, done, column)[column] = (gp_slot){.index = done.values++};
            done.columns = (uint32_t)column + 1;
        }
        column++;
    }
    if (done.values == 0) {
        return record;
    }
    patch->overlay.schema = record->schema;
    patch->overlay.slots = keep_until(patch, done, width);
    patch->overlay.values = values;
    patch->overlay.under = record;
    return &patch->overlay;
}

GP_GENERATOR(patched, gp_patch *, g, patch)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        item.record = patch_record(*patch, item.record);
        GP_REQUIRE(g, item.record || gp_fail_memory(g));
        GP_YIELD(g, item);
    }
    GP_RETURN(g, gp_input(g)->result);
    GP_END(g);
}

gp_gen *gp_patched(gp_gen *g, gp_patch *patch)
{
    return gp_child_of_input(g, gp_new(&patched_generator, (const void *)&patch));
}
