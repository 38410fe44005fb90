/* One group: merging its value, and making its record. */
#include "stages/groups/groups.h"
#include "stages/groups/partial.h"

bool gp_merge_group(const gp_grouping *grouping, char *value, gp_buffer *texts, const char *other,
                    const gp_buffer *other_texts, bool is_new)
{
    const gp_measures *measures = &grouping->measures;
    if (is_new && other_texts->length == 0) {
        memcpy(value, other, measures->state_size + grouping->by.count);
        return true;
    }
    if (is_new) {
        memcpy(value + measures->state_size, other + measures->state_size, grouping->by.count);
    }
    for (const gp_measure *each = measures->items; each < measures->items + measures->count;
         each++) {
        if (!each->accumulator->merge(value + each->offset, texts, other + each->offset,
                                      other_texts)) {
            return false;
        }
    }
    return true;
}

bool gp_keep_group_record(gp_gen *g, gp_group_record *group, const gp_grouping *grouping)
{
    group->cells = gp_alloc(g, grouping->schema->width, sizeof *group->cells);
    group->rooms = gp_alloc(g, grouping->measures.count, sizeof *group->rooms);
    group->record =
        (gp_record){.schema = grouping->schema, .form = GP_FORM_VALUES, .values = group->cells};
    group->arrays = gp_alloc(g, grouping->measures.count, sizeof *group->arrays);
    bool ready = group->cells && group->rooms && group->arrays;
    for (size_t i = 0; ready && grouping->saves && i < grouping->measures.count; i++) {
        ready = gp_keep_buffer(g, &group->arrays[i]);
    }
    return ready;
}

/* The key holds only text. A cell that was typed gets the nearest kind that has text. */
static gp_value with_kind(gp_value cell, gp_kind kind)
{
    if (kind == GP_BOOL) {
        return gp_bool(gp_is_word(cell, "true"));
    }
    if (kind == GP_NULL) {
        return gp_null();
    }
    if (kind < GP_TEXT) {
        kind = kind == GP_DATE ? GP_STRING : GP_NUMBER;
    }
    return gp_span(kind, cell.kind == GP_NULL ? "" : cell.text, cell.length);
}

bool gp_finish_group(gp_gen *g, gp_group_record *group, const gp_grouping *grouping, gp_value key,
                     char *value, gp_buffer *texts)
{
    const gp_measures *measures = &grouping->measures;
    gp_value *cell = group->cells;
    for (size_t i = 0; i < grouping->by.count; i++) {
        *cell++ = with_kind(gp_take_key_cell(&key), (gp_kind)value[measures->state_size + i]);
    }
    for (size_t i = 0; i < measures->count; i++, cell++) {
        const gp_measure *measure = &measures->items[i];
        if (grouping->saves) {
            gp_buffer *array = &group->arrays[i];
            gp_buffer_clear(array);
            if (!gp_save_state(array, measure, value + measure->offset, texts)) {
                return gp_fail_memory(g);
            }
            *cell = gp_saved_array(array);
            continue;
        }
        *cell = measure->accumulator->finish(value + measure->offset, texts, &group->rooms[i]);
        if (cell->kind == GP_INVALID) {
            return gp_fail(g, GP_EDATA, "%s %s", gp_excerpt_of(measure->source).text, cell->text);
        }
    }
    return true;
}
