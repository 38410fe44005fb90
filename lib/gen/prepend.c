/* Putting back an item that has been pulled. */
#include "lib/gen/gen.h"

GP_GENERATOR(prepend, gp_value, g, first)
{
    GP_BEGIN(g);
    GP_YIELD(g, *first);
    GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    GP_RETURN(g, gp_sent(g));
    GP_END(g);
}

gp_gen *gp_prepend(gp_value first, gp_gen *rest)
{
    return gp_own(gp_new(&prepend_generator, &first), rest);
}
