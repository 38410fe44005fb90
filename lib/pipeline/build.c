/* Adding stages to a pipeline. Their arguments are only stored: the plan parses them. */
#include "lib/pipeline/frame.h"
#include "lib/pipeline/options.h"

static void release(void *resource)
{
    struct pipeline *f = resource;
    gp_plan_free(&f->plan);
    gp_schema_unref(f->input_schema);
    gp_buffer_free(&f->explanation);
    gp_run_unref(f->run);
}

/* Takes over a reference to the run. */
static gp_gen *pipeline_in(gp_run_state *run)
{
    gp_gen *g = run ? gp_new(gp_pipeline_generator, NULL) : NULL;
    struct pipeline *f = gp_as_pipeline(g);
    if (!f) {
        gp_run_unref(run);
        return NULL;
    }
    f->run = run;
    f->plan.run = run;
    run->committer = g;
    if (!gp_attach(g, (gp_attachment){.kind = GP_AT_FREE, .release = release, .resource = f})) {
        gp_unref(g);
        return NULL;
    }
    return g;
}

gp_gen *gp_pipeline_new(gp_registry *registry)
{
    return pipeline_in(gp_run_new(registry));
}

/* The run of the pipeline that feeds this generator, if nobody else can pull from that. */
static gp_run_state *run_upstream(gp_gen *g)
{
    for (; g && g->phase == GP_PHASE_NEW && g->references == 1; g = gp_input(g)) {
        struct pipeline *f = gp_as_pipeline(g);
        if (f) {
            f->run->references++;
            return f->run;
        }
    }
    return NULL;
}

gp_gen *gp_pipeline_over(gp_gen *input, gp_registry *registry)
{
    if (!input ||
        (gp_as_pipeline(input) && input->phase == GP_PHASE_NEW && input->references == 1)) {
        return input;
    }
    gp_run_state *run = run_upstream(input);
    return gp_own(pipeline_in(run ? run : gp_run_new(registry)), input);
}

static bool add_request(struct pipeline *f, gp_request request)
{
    gp_request *copy = gp_arena_take(&f->run->arena, sizeof *copy);
    if (!copy) {
        return false;
    }
    *copy = request;
    *(f->last ? &f->last->next : &f->first) = copy;
    f->last = copy;
    return true;
}

static bool copy_words(gp_words *copies, gp_words words, gp_arena *arena)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i] ? words.items[i] : "";
        const char *copy = gp_arena_copy(arena, word, strlen(word));
        if (!copy || !gp_add_word(copies, copy, arena)) {
            return false;
        }
    }
    return true;
}

/* The words are the run's own. */
static const gp_error *add_command(struct pipeline *f, gp_words words)
{
    const gp_error *error = gp_take_settings(&f->run->settings, &words, &f->run->arena);
    size_t start = 0;
    for (size_t end = 0; !error && words.count > 0 && end <= words.count; end++) {
        if (end == words.count || strcmp(words.items[end], "!") == 0) {
            if (!add_request(f, (gp_request){.words = {words.items + start, end - start}})) {
                error = gp_error_no_memory();
            }
            start = end + 1;
        }
    }
    return error;
}

static gp_gen *failing_with(gp_gen *pipeline, const gp_error *error)
{
    if (error && gp_live(pipeline)) {
        gp_raise(pipeline, error);
    } else {
        gp_error_unref(error);
    }
    return pipeline;
}

gp_gen *gp_pipeline_add_words(gp_gen *pipeline, gp_words words)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    gp_words copies = {0};
    if (!f) {
        return NULL;
    }
    bool copied = copy_words(&copies, words, &f->run->arena);
    return failing_with(pipeline, copied ? add_command(f, copies) : gp_error_no_memory());
}

gp_gen *gp_pipeline_add_text(gp_gen *pipeline, const char *text)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    gp_words words = {0};
    if (!f) {
        return NULL;
    }
    const gp_error *error = gp_split_words(text, &f->run->arena, &words);
    return failing_with(pipeline, error ? error : add_command(f, words));
}

gp_gen *gp_pipeline_add_stage(gp_gen *pipeline, const gp_stage *stage, const void *frame,
                              const char *options, gp_words values)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (!f) {
        return NULL;
    }
    gp_arena *arena = &f->run->arena;
    gp_request request = {.stage = stage};
    const gp_error *error = options ? gp_split_words(options, arena, &request.words) : NULL;
    if (frame) {
        request.frame = gp_arena_copy(arena, frame, stage->generator->frame_size);
    }
    bool added = (request.frame || !frame) &&
                 (values.count == 0 || gp_add_word(&request.words, "--", arena)) &&
                 copy_words(&request.words, values, arena) && add_request(f, request);
    return failing_with(pipeline, error || added ? error : gp_error_no_memory());
}

gp_gen *gp_pipeline_register(gp_gen *pipeline, const gp_stage *stage)
{
    struct pipeline *f = gp_as_pipeline(pipeline);
    if (!f) {
        return NULL;
    }
    if (!stage || stage->size != sizeof *stage || !stage->name || !stage->generator) {
        return failing_with(
            pipeline,
            gp_error_new(GP_EMISUSE, (gp_place){0},
                         "a stage needs a name, a generator, and sizeof(gp_stage) as its size"));
    }
    bool added = gp_buffer_append(&f->run->own_stages, &stage, sizeof(gp_stage *));
    return failing_with(pipeline, added ? NULL : gp_error_no_memory());
}
