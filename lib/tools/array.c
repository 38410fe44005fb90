/* Between generators and arrays. */
#include "lib/base/text.h"
#include "lib/gen/gen.h"
#include "lib/genpipe/record.h"
#include "lib/genpipe/tools.h"
#include "lib/tools/owned.h"

#include <stdlib.h>

bool gp_copy_value(gp_value value, gp_value *copy)
{
    *copy = value;
    if (value.kind == GP_RECORD) {
        copy->record = gp_record_copy(value.record);
        return copy->record != NULL;
    }
    if (gp_has_text(value)) {
        copy->pointer = gp_copy_text(value);
        return copy->pointer != NULL;
    }
    return true;
}

void gp_free_value(gp_value copy)
{
    if (copy.kind == GP_RECORD) {
        gp_record_free(copy.pointer);
    } else if (gp_has_text(copy)) {
        free(copy.pointer);
    }
}

static bool append(gp_array *array, gp_value item)
{
    if (array->count == array->capacity) {
        size_t capacity = gp_max(2 * array->capacity, 16);
        gp_value *items = reallocarray(array->items, capacity, sizeof *items);
        if (!items) {
            return false;
        }
        array->items = items;
        array->capacity = capacity;
    }
    bool copied = gp_copy_value(item, &array->items[array->count]);
    array->count += copied;
    return copied;
}

gp_status gp_collect(gp_gen *g, gp_array *array)
{
    gp_status status;
    while ((status = gp_next(g)) == GP_ITEM) {
        if (!append(array, gp_current(g))) {
            gp_raise(g, gp_error_no_memory());
            return gp_close(g);
        }
    }
    return status;
}

void gp_array_free(gp_array *array)
{
    for (size_t i = 0; i < array->count; i++) {
        gp_free_value(array->items[i]);
    }
    free(array->items);
    *array = (gp_array){0};
}

struct from_array {
    const gp_value *items;
    size_t count;
    size_t next;
};

GP_GENERATOR(from_array, struct from_array, g, f)
{
    GP_BEGIN(g);
    while (f->next < f->count) {
        GP_YIELD(g, f->items[f->next++]);
    }
    GP_END(g);
}

gp_gen *gp_from_array(const gp_value *items, size_t count)
{
    return GP_NEW(from_array, .items = items, .count = count);
}
