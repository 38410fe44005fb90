/* parse: streams to records. */
#include "lib/base/text.h"
#include "lib/pipeline/section.h"
#include "stages/formats/format.h"
#include "stages/formats/readers.h"
#include "stages/formats/retouch.h"
#include "stages/formats/text.h"
#include "stages/registry.h"

struct parse {
    gp_parse_options options;
    gp_blocks blocks;
    const gp_text_format *first_format;
};

static bool is_utf8(const char *encoding)
{
    return !encoding || gp_is_word(gp_string(encoding), "utf-8") ||
           gp_is_word(gp_string(encoding), "utf8");
}

/* What comes before any format. A line that names the delimiter does so even if it is skipped. */
static const gp_error *reach_text(gp_source *source, gp_parse_options *options)
{
    if (!is_utf8(options->encoding) && !gp_transcode(source->stream, options->encoding)) {
        return gp_error_no_memory();
    }
    const gp_error *error = gp_skip_bom(source->stream);
    if (error || options->skip <= 0) {
        return error;
    }
    if (!options->delimiter) {
        error = gp_csv_find_sep_line(source->stream, &options->delimiter);
    }
    return error ? error : gp_skip_lines(source, (uint64_t)options->skip);
}

static const gp_error *open_source(gp_source *source, void *context)
{
    struct parse *f = context;
    gp_parse_options options = f->options;
    const gp_error *failure = reach_text(source, &options);
    if (failure) {
        return failure;
    }
    const gp_text_format *format = gp_format_named(f->options.format);
    if (!format) {
        format = gp_format_of_path(source->stream->name);
    }
    if (!format || !format->open) {
        const char *json;
        failure = gp_sniff_json(source->stream, &json);
        if (failure) {
            return failure;
        }
        format = json ? gp_format_named(json) : &gp_csv_format;
    }
    if (!f->blocks.schema) {
        f->first_format = format;
    }
    source->max_record = (size_t)f->options.max_record;
    if (options.nulls.count > 0 || options.decimal_comma) {
        source->retouch = gp_retouch;
        source->retouch_context = &f->options;
    }
    return format->open(source, &options);
}

static bool start(gp_gen *g, struct parse *f)
{
    gp_run_state *run = gp_run_of(g);
    if (!gp_keep_blocks(g, &f->blocks, &run->cancel, open_source, f) ||
        !gp_blocks_start(g, &f->blocks)) {
        return false;
    }
    gp_instance_of(g)->blocks = &f->blocks;
    if (!run->input_format && f->first_format) {
        run->input_format = f->first_format->name;
    }
    return true;
}

/* A damaged stream yields garbage before its checksum says so. The damage is the real cause. */
static void blame_damage(gp_gen *g, struct parse *f)
{
    bool bad_data = gp_run_of(g)->met_bad_record || gp_error_code(gp_error_of(g)) == GP_EDATA;
    const gp_error *damage = bad_data ? gp_blocks_find_damage(&f->blocks) : NULL;
    if (damage) {
        gp_raise(g, damage);
    }
}

GP_GENERATOR(parse, struct parse, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_YIELD(g, gp_announce(g, f->blocks.schema));
    GP_YIELD_FROM(g, gp_section_of_records(g, &f->blocks));
    GP_FINALLY(g);
    blame_damage(g, f);
    GP_END(g);
}

const void *gp_parse_frame(const gp_parse_options *options, gp_arena *arena)
{
    struct parse *frame = gp_arena_zeros(arena, 1, sizeof *frame);
    if (frame) {
        frame->options = *options;
    }
    return frame;
}

static bool setup(gp_gen *g, void *frame)
{
    const struct parse *f = frame;
    gp_instance_of(g)->note =
        f->options.format ? "the dialect depends on the data" : "the format depends on the file";
    return gp_check_parse_options(g, &f->options);
}

static const gp_option option_table[] = {
    {
        .name = "FORMAT",
        .help = "By default, what the extension or the start of the data says.",
        .offset = offsetof(struct parse, options.format),
        .choice = gp_readable_format,
    },
    {
        .name = "options",
        .type = GP_OPTION_GROUP,
        .offset = offsetof(struct parse, options),
        .group = gp_parse_option_table,
    },
    {0},
};

const gp_stage gp_parse_stage = {
    .size = sizeof(gp_stage),
    .name = "parse",
    .summary = "Turns text into records.",
    .example = "read orders.csv ! parse csv --delimiter , ! head 2",
    .takes = GP_FLOW_STREAMS,
    .traits = GP_STAGE_IMPLIED | GP_STAGE_ANNOUNCES,
    .generator = &parse_generator,
    .defaults = &(const struct parse){.options = GP_PARSE_DEFAULTS},
    .options = option_table,
    .setup = setup,
};

gp_gen *gp_parse(gp_gen *input, const char *options)
{
    return gp_add_stage(input, &gp_parse_stage, NULL, options, NULL);
}
