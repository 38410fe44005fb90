/* Between generators and arrays. */
#include "lib/gen/gen.h"
#include "lib/genpipe/tools.h"

#include <stdlib.h>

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
        gp_value item = gp_current(g);
        if (item.kind == GP_INVALID) {
            gp_refuse_item(g, "an invalid value");
            return GP_ERROR;
        }
        if (!append(array, item)) {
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
