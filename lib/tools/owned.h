/* Values that own their text or their record. */
#ifndef GP_OWNED_H
#define GP_OWNED_H

#include "lib/genpipe/value.h"

/* False if memory ran out. */
bool gp_copy_value(gp_value value, gp_value *copy);
void gp_free_value(gp_value copy);

#endif
