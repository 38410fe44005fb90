#include "lib/base/budget.h"

bool gp_budget_take(gp_budget *budget, size_t size)
{
    if (!budget) {
        return true;
    }
    size_t used = atomic_load(&budget->used);
    do {
        if (size > budget->limit - used) {
            atomic_store(&budget->refused, true);
            return false;
        }
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + size));
    return true;
}

void gp_budget_return(gp_budget *budget, size_t size)
{
    if (budget) {
        atomic_fetch_sub(&budget->used, size);
    }
}
