/* Stackless generators. Whatever must outlive a yield is a member of the frame:
 *
 *     struct countdown { int left; };
 *
 *     GP_GENERATOR(countdown, struct countdown, g, f)
 *     {
 *         GP_BEGIN(g);
 *         while (f->left > 0) {
 *             GP_YIELD(g, gp_int(f->left--));
 *         }
 *         GP_END(g);
 *     }
 *
 *     gp_gen *three = GP_NEW(countdown, .left = 3);
 *
 * The macros that suspend are statements, one to a line, outside any switch of your own. */
#ifndef GENPIPE_STACKLESS_H
#define GENPIPE_STACKLESS_H

#include "generator.h"

GP_DECLARATIONS_BEGIN

/* How a body hands control back. Only the macros return these. */
typedef enum gp_step {
    GP_STEP_YIELD,
    GP_STEP_YIELD_KEYED,
    GP_STEP_TRY_YIELD,
    GP_STEP_DELEGATE,
    GP_STEP_TRY_DELEGATE,
    GP_STEP_PAUSE,
    GP_STEP_UNWIND,
    GP_STEP_END
} gp_step;

/* What GP_GENERATOR defines, as NAME_generator. */
typedef struct gp_generator {
    const char *name;
    const char *file;
    size_t frame_size;
    gp_step (*body)(gp_gen *g, void *frame);
} gp_generator;

/* A new generator, not yet started. The frame is copied; NULL gives zeros. */
GP_API gp_gen *gp_new(const gp_generator *generator, const void *frame);

/* Starts the definition of a body, naming its two parameters: the generator and its frame. */
#define GP_GENERATOR(name, frame_type, g, f)                                                       \
    typedef frame_type name##_frame;                                                               \
    static inline gp_step name##_body(gp_gen *, name##_frame *);                                   \
    static gp_step name##_step(gp_gen *generator, void *frame)                                     \
    {                                                                                              \
        return name##_body(generator, (name##_frame *)frame);                                      \
    }                                                                                              \
    static const gp_generator name##_generator = {#name, __FILE__, sizeof(name##_frame),           \
                                                  name##_step};                                    \
    static inline gp_step name##_body(gp_gen *g, name##_frame *f)

/* A new generator whose frame has these initialisers. */
#ifdef __cplusplus
#define GP_NEW(name, ...)                                                                          \
    ([](const name##_frame &frame) { return gp_new(&name##_generator, &frame); }({__VA_ARGS__}))
#else
#define GP_NEW(name, ...) gp_new(&name##_generator, &(name##_frame){__VA_ARGS__})
#endif

#define GP_BEGIN(g)                                                                                \
    switch (gp_head_of(g)->point) {                                                                \
    default:                                                                                       \
        return gp_step_lost(g);                                                                    \
    case 0:

/* What follows runs once, however a body that has started ends: return, failure or close. */
#define GP_FINALLY(g)                                                                              \
    return gp_step_at(g, __LINE__, GP_STEP_UNWIND);                                                \
    case GP_UNWINDING:

#define GP_END(g)                                                                                  \
    ;                                                                                              \
    }                                                                                              \
    return gp_step_at(g, __LINE__, GP_STEP_END)

/* A throw or a close at these goes to GP_FINALLY. GP_YIELD_FROM takes over the reference. */
#define GP_YIELD(g, item) GP_SUSPEND(g, gp_step_yield(g, item, GP_STEP_YIELD))
#define GP_YIELD_KEYED(g, key, item) GP_SUSPEND(g, gp_step_yield_keyed(g, key, item))
#define GP_YIELD_FROM(g, inner) GP_SUSPEND(g, gp_step_delegate(g, inner, GP_STEP_DELEGATE))

/* After a throw these carry on, so that gp_catch can take the error. A close still unwinds. */
#define GP_TRY_YIELD(g, item) GP_SUSPEND(g, gp_step_yield(g, item, GP_STEP_TRY_YIELD))
#define GP_TRY_YIELD_FROM(g, inner) GP_SUSPEND(g, gp_step_delegate(g, inner, GP_STEP_TRY_DELEGATE))

/* These leave through GP_FINALLY. GP_REQUIRE does so when a call that fails g returns false. */
#define GP_RETURN(g, result) return gp_set_result(g, result), GP_LEAVE(g)
#define GP_FAIL(g, ...) return gp_fail(g, __VA_ARGS__), GP_LEAVE(g)
#define GP_REQUIRE(g, success)                                                                     \
    if (!(success)) {                                                                              \
        return GP_LEAVE(g);                                                                        \
    } else                                                                                         \
        (void)0

/* Declares `item` and runs the loop for each item of the input. Pauses pass through, and a failure
 * goes to GP_FINALLY. Like any local, `item` is gone after a yield. */
#define GP_EACH(g, item, input)                                                                    \
    for (gp_value item;;)                                                                          \
        if (false) {                                                                               \
        case __LINE__:                                                                             \
            continue;                                                                              \
        } else if (((item) = gp_poll(input)).kind == GP_INVALID) {                                 \
            if (gp_ended(input)) {                                                                 \
                break;                                                                             \
            }                                                                                      \
            return gp_step_at(g, __LINE__, gp_step_relay(g, input));                               \
        } else

/* Suspends without an item. */
#define GP_PAUSE(g, reason) GP_SUSPEND(g, gp_step_yield(g, gp_int(reason), GP_STEP_PAUSE))

/* After gp_poll gave no item: passes on the input's pause or its failure. */
#define GP_RELAY(g, input) GP_SUSPEND(g, gp_step_relay(g, input))

/* ---- The macros' workings ---- */

#define GP_UNWINDING (-1)
#define GP_LEAVE(g) gp_step_at(g, __LINE__, GP_STEP_UNWIND)
#define GP_SUSPEND(g, step)                                                                        \
    do {                                                                                           \
        return gp_step_at(g, __LINE__, step);                                                      \
    case __LINE__:;                                                                                \
    } while (false)

/* The first bytes of every gp_gen, and all of it that the ABI fixes: a yield costs no call. */
typedef struct gp_gen_head {
    gp_value item;
    gp_gen *input;
    int point;
} gp_gen_head;

static inline gp_gen_head *gp_head_of(gp_gen *g)
{
    return (gp_gen_head *)(void *)g;
}

static inline gp_step gp_step_at(gp_gen *g, int line, gp_step step)
{
    gp_head_of(g)->point = line;
    return step;
}

static inline gp_step gp_step_yield(gp_gen *g, gp_value item, gp_step step)
{
    gp_head_of(g)->item = item;
    return step;
}

GP_API gp_step gp_step_yield_keyed(gp_gen *g, gp_value key, gp_value item);
GP_API gp_step gp_step_delegate(gp_gen *g, gp_gen *inner, gp_step step);
GP_API gp_step gp_step_relay(gp_gen *g, gp_gen *input);
GP_API gp_step gp_step_lost(gp_gen *g);

/* The first generator that g owns, borrowed. For use inside g's body. */
static inline gp_gen *gp_input(gp_gen *g)
{
    return gp_head_of(g)->input;
}

GP_DECLARATIONS_END

#endif
