/* filter and map, with a C function in place of an expression. */
#include "lib/record/columns.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

struct callback {
    gp_record_test *test;
    gp_record_function *compute;
    void *context;
    gp_threading threading;
    const char *column;
    gp_arena scratch;
    gp_overlay overlay;
};

/* A record that the test has rejected is dropped, whatever it returns. */
static inline bool passes(gp_gen *g, struct callback *f, const gp_record *record)
{
    uint64_t rejected = gp_instance_of(g)->rejected;
    return f->test(g, record, f->context) && gp_instance_of(g)->rejected == rejected;
}

GP_GENERATOR(filter_with, struct callback, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        gp_arena_reset(&f->scratch);
        if (passes(g, f, item.record)) {
            GP_YIELD(g, item);
        } else {
            GP_REQUIRE(g, !g->error);
        }
    }
    GP_END(g);
}

static bool lay_out(gp_gen *g, struct callback *f, const gp_schema *schema)
{
    gp_overlay_begin_whole(&f->overlay, schema);
    return gp_overlay_assign(g, &f->overlay, gp_string(f->column)) &&
           gp_overlay_finish(g, &f->overlay, schema->open);
}

/* False if the record is to be left out, or g has failed. */
static bool set_cell(gp_gen *g, struct callback *f, const gp_record *record)
{
    gp_instance *instance = gp_instance_of(g);
    uint64_t rejected = instance->rejected;
    gp_arena_reset(&f->scratch);
    gp_value value = f->compute(g, record, f->context);
    if (GP_UNLIKELY(g->error || instance->rejected != rejected)) {
        return false;
    }
    if (GP_UNLIKELY(!gp_is_cell(value))) {
        gp_reject(g, record, "the value for %s is invalid, not finite or not UTF-8", f->column);
        return false;
    }
    value.kind = value.kind == GP_BYTES ? GP_STRING : value.kind;
    f->overlay.values[0] = value;
    return true;
}

GP_GENERATOR(map_with, struct callback, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, gp_overlay_refit(&f->overlay, item.record) ||
                          lay_out(g, f, item.record->schema));
        if (set_cell(g, f, item.record)) {
            GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
        } else {
            GP_REQUIRE(g, !g->error);
        }
    }
    GP_END(g);
}

gp_value gp_textf(gp_gen *g, const char *format, ...)
{
    gp_arena *scratch = g->context ? gp_instance_of(g)->scratch : NULL;
    if (!scratch) {
        gp_fail(g, GP_EMISUSE, "gp_textf is for the callbacks of filter and map");
        return gp_invalid();
    }
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length >= 0 ? gp_arena_take(scratch, (size_t)length + 1) : NULL;
    if (!text) {
        gp_fail_memory(g);
        return gp_invalid();
    }
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return gp_span(GP_STRING, text, (size_t)length);
}

static bool setup(gp_gen *g, void *frame)
{
    struct callback *f = frame;
    if (f->threading != GP_PARALLEL) {
        gp_stage_keep_serial(g);
    }
    gp_instance_of(g)->scratch = &f->scratch;
    return gp_keep_arena(g, &f->scratch) && gp_keep_overlay(g, &f->overlay);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct callback *f = frame;
    return lay_out(g, f, schema) && (schema->open || gp_stage_yields(g, f->overlay.record.schema));
}

gp_gen *gp_filter_with(gp_gen *input, gp_record_test *test, void *context, gp_threading threading)
{
    static const gp_stage stage = {
        .size = sizeof(gp_stage),
        .name = "filter",
        .traits = GP_STAGE_PARALLEL,
        .generator = &filter_with_generator,
        .setup = setup,
    };
    struct callback frame = {.test = test, .context = context, .threading = threading};
    return gp_add_stage(input, &stage, &frame, NULL, NULL);
}

gp_gen *gp_map_with(gp_gen *input, const char *column, gp_record_function *compute, void *context,
                    gp_threading threading)
{
    static const gp_option options[] = {
        {.name = "COLUMN", .required = true, .offset = offsetof(struct callback, column)},
        {0},
    };
    static const gp_stage stage = {
        .size = sizeof(gp_stage),
        .name = "map",
        .traits = GP_STAGE_PARALLEL,
        .generator = &map_with_generator,
        .options = options,
        .setup = setup,
        .bind = bind,
    };
    struct callback frame = {.compute = compute, .context = context, .threading = threading};
    return gp_add_stage(input, &stage, &frame, NULL, column);
}
