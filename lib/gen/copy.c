/* Values that own their text or their record. */
#include "lib/base/text.h"
#include "lib/gen/gen.h"
#include "lib/genpipe/record.h"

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
