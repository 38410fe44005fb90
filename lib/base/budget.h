/* The memory that one run may hold, shared by all its stages and threads. */
#ifndef GP_BUDGET_H
#define GP_BUDGET_H

#include "lib/base/base.h"

#include <stdatomic.h>

typedef struct gp_budget {
    size_t limit;
    atomic_size_t used;
    atomic_bool refused; /* so that a failure can name --memory rather than the machine */
} gp_budget;

/* A NULL budget grants everything. */
bool gp_budget_take(gp_budget *budget, size_t size);
void gp_budget_return(gp_budget *budget, size_t size);

#endif
