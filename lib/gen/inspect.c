/* Reading a generator without running it. */
#include "lib/gen/gen.h"

gp_value gp_current(gp_gen *g)
{
    if (GP_LIKELY(g && g->leaf->phase < GP_PHASE_PAUSED)) {
        return g->leaf->head.item;
    }
    const gp_gen *leaf = g ? gp_find_leaf(g) : NULL;
    return leaf && leaf->phase != GP_PHASE_PAUSED ? leaf->head.item : gp_null();
}

gp_value gp_key(gp_gen *g)
{
    const gp_gen *leaf = g ? gp_find_leaf(g) : NULL;
    if (!leaf || leaf->phase >= GP_PHASE_PAUSED) {
        return gp_null();
    }
    return leaf->phase == GP_PHASE_YIELDED_KEYED ? leaf->key
                                                 : gp_int((int64_t)(leaf->next_key - 1));
}

bool gp_result(const gp_gen *g, gp_value *result)
{
    if (!g || g->phase != GP_PHASE_RETURNED) {
        return false;
    }
    *result = g->result;
    return true;
}

const gp_error *gp_error_of(const gp_gen *g)
{
    if (!g) {
        return gp_error_no_memory();
    }
    return g->phase >= GP_PHASE_NEW && !gp_is_delegating(g) ? g->error : NULL;
}

gp_state gp_state_of(gp_gen *g)
{
    switch (g ? g->phase : GP_PHASE_FAILED) {
    case GP_PHASE_NEW:
        return GP_CREATED;
    case GP_PHASE_RETURNED:
        return GP_RETURNED;
    case GP_PHASE_FAILED:
        return GP_FAILED;
    case GP_PHASE_CLOSED:
        return GP_CLOSED;
    default:
        return gp_find_leaf(g)->phase == GP_PHASE_RUNNING ? GP_RUNNING : GP_SUSPENDED;
    }
}

gp_pause gp_pause_of(gp_gen *g)
{
    const gp_gen *leaf = g ? gp_find_leaf(g) : NULL;
    return leaf && leaf->phase == GP_PHASE_PAUSED ? (gp_pause)leaf->head.item.integer
                                                  : GP_NOT_PAUSED;
}

bool gp_ended(const gp_gen *g)
{
    return g && (g->phase == GP_PHASE_RETURNED || g->phase == GP_PHASE_CLOSED);
}

gp_level gp_level_of(const gp_gen *g)
{
    if (!g) {
        return (gp_level){.name = "", .file = ""};
    }
    return (gp_level){g->generator->name, g->generator->file, g->head.point};
}

gp_gen *gp_delegate_of(const gp_gen *g)
{
    return g && gp_is_delegating(g) ? g->delegate : NULL;
}

size_t gp_trace(const gp_gen *g, gp_level *levels, size_t capacity)
{
    size_t depth = 0;
    for (; g; g = gp_delegate_of(g)) {
        if (depth < capacity) {
            levels[depth] = gp_level_of(g);
        }
        depth++;
    }
    return depth;
}
