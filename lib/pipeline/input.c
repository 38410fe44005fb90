#include "lib/pipeline/input.h"

#include "lib/genpipe/pipeline.h"
#include "lib/io/conform.h"

gp_flow gp_flow_of_input(gp_value first, gp_flow taken)
{
    bool bytes = first.kind == GP_INVALID ? taken != GP_FLOW_RECORDS : gp_has_text(first);
    if (!bytes) {
        return GP_FLOW_RECORDS;
    }
    return taken >= GP_FLOW_TEXT ? GP_FLOW_TEXT : GP_FLOW_FILES;
}

const gp_schema *gp_schema_of_input(gp_gen *input, gp_value first)
{
    const gp_schema *known = first.kind == GP_RECORD ? first.record->schema : gp_schema_of(input);
    return known && !known->open ? gp_schema_ref(known) : gp_schema_of_listing(NULL, 0, true);
}

struct adopted_records {
    gp_run_state *run;
    gp_record record;
    const char *file;
};

/* A packed record only points to its file's name, so the name must last as long as the run. */
static bool keep_file_name(gp_gen *g, struct adopted_records *f, const char *file)
{
    if (!f->file || strcmp(f->file, file) != 0) {
        f->file = gp_run_keep_name(f->run, file);
    }
    return f->file || gp_fail_memory(g);
}

GP_GENERATOR(adopted_records, struct adopted_records, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, gp_check_run(g, f->run));
        if (gp_record_file(item.record)) {
            GP_REQUIRE(g, keep_file_name(g, f, gp_record_file(item.record)));
            f->record = *item.record;
            f->record.line = gp_record_line(item.record);
            f->record.file = f->file;
            item.record = &f->record;
        }
        GP_YIELD(g, item);
    }
    GP_END(g);
}

struct adopted_chunks {
    gp_run_state *run;
    gp_value rest;
};

/* In pieces, since whoever peeks at a chunk copies it. */
static gp_value take_piece(gp_value *rest)
{
    gp_value piece = gp_bytes(rest->text, gp_min(rest->length, GP_CHUNK_SIZE));
    *rest = gp_bytes(rest->text + piece.length, rest->length - piece.length);
    return piece;
}

GP_GENERATOR(adopted_chunks, struct adopted_chunks, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        if (!gp_has_text(item)) {
            GP_FAIL(g, GP_EMISUSE, "a generator that began with bytes yielded something else");
        }
        GP_REQUIRE(g, gp_check_run(g, f->run));
        for (f->rest = item; f->rest.length > 0;) {
            GP_YIELD(g, take_piece(&f->rest));
        }
    }
    GP_END(g);
}

struct adopted_stream {
    gp_run_state *run;
    gp_stream *stream;
};

GP_GENERATOR(adopted_stream, struct adopted_stream, g, f)
{
    GP_BEGIN(g);
    f->stream = gp_stream_new("input", &f->run->cancel, &f->run->budget);
    GP_REQUIRE(g, f->stream || gp_fail_memory(g));
    f->stream->chunks = gp_ref(gp_input(g));
    f->stream->foreign = true;
    GP_YIELD(g, gp_pointer(f->stream));
    GP_FINALLY(g);
    gp_stream_unref(f->stream);
    GP_END(g);
}

gp_gen *gp_adapt_input(gp_gen *input, gp_flow flow, const gp_schema *schema, gp_run_state *run)
{
    if (flow == GP_FLOW_RECORDS) {
        return gp_own(GP_NEW(adopted_records, .run = run), gp_conform(input, schema));
    }
    gp_gen *chunks = gp_own(GP_NEW(adopted_chunks, .run = run), input);
    return flow == GP_FLOW_FILES ? gp_own(GP_NEW(adopted_stream, .run = run), chunks) : chunks;
}
