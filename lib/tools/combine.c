/* Generators made of other generators. */
#include "lib/gen/gen.h"
#include "lib/genpipe/tools.h"

struct chain {
    gp_gen *second; /* owned through gp_own */
};

GP_GENERATOR(chain, struct chain, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    GP_YIELD_FROM(g, gp_ref(f->second));
    GP_RETURN(g, gp_sent(g));
    GP_END(g);
}

gp_gen *gp_chain(gp_gen *first, gp_gen *second)
{
    return gp_own(gp_own(GP_NEW(chain, .second = second), first), second);
}

struct zip {
    gp_gen *items; /* owned through gp_own */
    gp_value key;  /* a copy, since the two may be one generator */
};

GP_GENERATOR(zip, struct zip, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, key, gp_input(g)) {
        gp_free_value(f->key);
        GP_REQUIRE(g, gp_copy_value(key, &f->key) || gp_fail_memory(g));
        GP_EACH(g, item, f->items) {
            GP_YIELD_KEYED(g, f->key, item);
            break;
        }
        if (gp_ended(f->items)) {
            break;
        }
    }
    GP_FINALLY(g);
    gp_free_value(f->key);
    GP_END(g);
}

gp_gen *gp_zip(gp_gen *keys, gp_gen *items)
{
    return gp_own(gp_own(GP_NEW(zip, .items = items), keys), items);
}

GP_GENERATOR(take, uint64_t, g, left)
{
    GP_BEGIN(g);
    if (*left > 0) {
        GP_EACH(g, item, gp_input(g)) {
            GP_YIELD_KEYED(g, gp_key(gp_input(g)), item);
            if (--*left == 0) {
                break;
            }
        }
    }
    GP_END(g);
}

gp_gen *gp_take(gp_gen *input, uint64_t count)
{
    return gp_own(gp_new(&take_generator, &count), input);
}

struct take_while {
    bool (*test)(gp_gen *g, gp_value item, void *context);
    void *context;
};

GP_GENERATOR(take_while, struct take_while, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        if (!f->test(g, item, f->context)) {
            break;
        }
        GP_YIELD_KEYED(g, gp_key(gp_input(g)), item);
    }
    GP_END(g);
}

gp_gen *gp_take_while(gp_gen *input, bool (*test)(gp_gen *g, gp_value item, void *context),
                      void *context)
{
    return gp_own(GP_NEW(take_while, .test = test, .context = context), input);
}

struct flat_map {
    gp_gen *(*expand)(gp_gen *g, gp_value item, void *context);
    void *context;
};

GP_GENERATOR(flat_map, struct flat_map, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_YIELD_FROM(g, f->expand(g, item, f->context));
    }
    GP_END(g);
}

gp_gen *gp_flat_map(gp_gen *input, gp_gen *(*expand)(gp_gen *g, gp_value item, void *context),
                    void *context)
{
    return gp_own(GP_NEW(flat_map, .expand = expand, .context = context), input);
}

struct reduce {
    gp_value (*fold)(gp_gen *g, gp_value so_far, gp_value item, void *context);
    void *context;
    gp_value so_far; /* owned */
};

static bool keep(gp_gen *g, struct reduce *f, gp_value value)
{
    gp_value copy;
    if (!gp_copy_value(value, &copy)) {
        return gp_fail_memory(g);
    }
    gp_free_value(f->so_far);
    f->so_far = copy;
    return gp_live(g);
}

GP_GENERATOR(reduce, struct reduce, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, keep(g, f, f->fold(g, f->so_far, item, f->context)));
    }
    GP_YIELD(g, f->so_far);
    GP_RETURN(g, f->so_far);
    GP_END(g);
}

static void free_so_far(void *frame)
{
    gp_free_value(((struct reduce *)frame)->so_far);
}

gp_gen *gp_reduce(gp_gen *input, gp_value start,
                  gp_value (*fold)(gp_gen *g, gp_value so_far, gp_value item, void *context),
                  void *context)
{
    gp_gen *g = GP_NEW(reduce, .fold = fold, .context = context);
    void *frame = g ? g->frame : NULL;
    if (g && gp_defer(g, free_so_far, frame)) {
        keep(g, frame, start);
    }
    return gp_own(g, input);
}
