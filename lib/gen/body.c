/* What a body calls while it runs. */
#include "lib/gen/gen.h"

#include <errno.h>

bool gp_raise(gp_gen *g, const gp_error *error)
{
    g->error = gp_error_caused_by(error, g->error);
    g->traced = false;
    return false;
}

bool gp_fail(gp_gen *g, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    gp_place place = {.stage = g->context ? g->context->stage_name : NULL};
    const gp_error *error = gp_error_vnew(code, place, format, arguments);
    va_end(arguments);
    return gp_raise(g, error);
}

const gp_error *gp_memory_error(const gp_context *context)
{
    if (!context || !atomic_load(&context->budget->refused)) {
        return gp_error_no_memory();
    }
    return gp_error_new(ENOMEM, (gp_place){.stage = context->stage_name},
                        "needs more memory than --memory %zuM allows",
                        context->budget->limit / GP_MIB);
}

bool gp_fail_memory(gp_gen *g)
{
    return gp_raise(g, gp_memory_error(g->context));
}

static void free_buffer(void *buffer)
{
    gp_buffer_free(buffer);
}

bool gp_keep_buffer(gp_gen *g, gp_buffer *buffer)
{
    buffer->budget = gp_budget_of(g);
    return gp_defer(g, free_buffer, buffer);
}

static void free_arena(void *arena)
{
    gp_arena_free(arena);
}

bool gp_keep_arena(gp_gen *g, gp_arena *arena)
{
    arena->budget = gp_budget_of(g);
    return gp_defer(g, free_arena, arena);
}

bool gp_raise_from(gp_gen *g, gp_gen *input)
{
    switch (gp_state_of(input)) {
    case GP_FAILED:
        return gp_raise(g, gp_error_ref(gp_error_of(input)));
    case GP_RUNNING:
        return gp_fail(g, GP_EMISUSE, "%s cannot pull from %s, which is running",
                       g->generator->name, input->generator->name);
    default:
        return gp_fail(g, GP_EMISUSE, "%s yielded an invalid value, such as 4 GiB of text",
                       input->generator->name);
    }
}

bool gp_pull_from(gp_gen *g, gp_gen *input)
{
    gp_unref(g->head.input);
    g->head.input = input;
    return input || (!g->error && gp_fail_memory(g));
}

const gp_error *gp_take_error(gp_gen *g)
{
    const gp_error *error = g->error;
    g->error = NULL;
    return error;
}

int gp_catch(gp_gen *g)
{
    const gp_error *error = gp_take_error(g);
    int code = gp_error_code(error);
    gp_error_unref(error);
    return code;
}

gp_value gp_sent(const gp_gen *g)
{
    return g->sent;
}

bool gp_live(const gp_gen *g)
{
    return !g->error && !g->closing;
}

void gp_set_result(gp_gen *g, gp_value result)
{
    gp_value copy;
    if (!gp_copy_value(result, &copy)) {
        gp_raise(g, gp_error_no_memory());
        return;
    }
    gp_free_value(g->result);
    g->result = copy;
}

gp_step gp_step_yield_keyed(gp_gen *g, gp_value key, gp_value item)
{
    g->key = key;
    return gp_step_yield(g, item, GP_STEP_YIELD_KEYED);
}

gp_step gp_step_delegate(gp_gen *g, gp_gen *inner, gp_step step)
{
    gp_unref(g->delegate);
    g->delegate = inner;
    return step;
}

gp_step gp_step_relay(gp_gen *g, gp_gen *input)
{
    gp_pause reason = gp_pause_of(input);
    if (reason != GP_NOT_PAUSED) {
        return gp_step_yield(g, gp_int(reason), GP_STEP_PAUSE);
    }
    gp_raise_from(g, input);
    return GP_STEP_UNWIND;
}

gp_step gp_step_lost(gp_gen *g)
{
    if (g->head.point == GP_UNWINDING) {
        return GP_STEP_END;
    }
    gp_fail(g, GP_EMISUSE, "%s cannot resume at %s:%d: that yield is inside a switch",
            g->generator->name, g->generator->file, g->head.point);
    return GP_STEP_UNWIND;
}
