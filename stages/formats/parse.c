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
    gp_cut_files *cut_files;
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
    const gp_error *error = gp_refuse_binary(source->stream);
    error = error ? error : gp_skip_bom(source->stream);
    if (error || options->skip <= 0) {
        return error;
    }
    if (!options->delimiter) {
        error = gp_csv_find_sep_line(source->stream, &options->delimiter);
    }
    return error ? error : gp_skip_lines(source, (uint64_t)options->skip);
}

static const gp_error *find_format(gp_stream *stream, const gp_parse_options *options,
                                   const gp_text_format **format)
{
    *format = options->format ? gp_format_named(options->format) : gp_format_of_path(stream->name);
    if (*format && (*format)->open) {
        return NULL;
    }
    const char *json;
    const gp_error *error = gp_sniff_json(stream, &json);
    *format = json ? gp_format_named(json) : &gp_csv_format;
    bool means_csv = gp_dialect_option(options) || options->skip != GP_SKIP_UNSET;
    return error || json || means_csv ? error : gp_refuse_json_values(stream);
}

/* Takes over the error. */
static const gp_error *with_utf16_hint(const gp_error *error, const gp_source *source)
{
    if (gp_error_code(error) != GP_EDATA || !gp_looks_like_utf16(source->stream->unread)) {
        return error;
    }
    gp_place place = {source->stream->name, source->first_line, "parse"};
    const gp_error *hinted =
        gp_error_new(GP_EDATA, place, "%s (" GP_UTF16_HINT ")", gp_error_detail(error));
    gp_error_unref(error);
    return hinted;
}

static const gp_error *open_source(gp_source *source, void *context)
{
    struct parse *f = context;
    gp_parse_options options = f->options;
    const gp_text_format *format = NULL;
    const gp_error *failure = reach_text(source, &options);
    failure = failure ? failure : find_format(source->stream, &f->options, &format);
    if (failure) {
        return failure;
    }
    if (!f->blocks.inputs.schema) {
        f->first_format = format;
        if (!format->has_dialect && gp_dialect_option(&f->options)) {
            return gp_error_new(GP_EUSAGE,
                                (gp_place){.file = source->stream->name, .stage = "parse"},
                                "%s does not apply to %s (if it is CSV: parse csv)",
                                gp_dialect_option(&f->options), format->name);
        }
    }
    source->unites = options.unite;
    source->max_record = (size_t)f->options.max_record;
    if (options.nulls.count > 0 || options.decimal_comma) {
        source->retouch = gp_retouch;
        source->retouch_context = &f->options;
    }
    failure = with_utf16_hint(format->open(source, &options), source);
    bool takes_share = !failure && source->schema && source->stream->shared_size > 0;
    return takes_share ? gp_take_share(source, f->cut_files) : failure;
}

static bool start(gp_gen *g, struct parse *f)
{
    gp_run_state *run = gp_run_of(g);
    f->cut_files = &run->cut_files;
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
    const gp_error *damage = bad_data ? gp_blocks_find_damage(&f->blocks, UINT64_MAX) : NULL;
    if (damage) {
        gp_raise(g, damage);
    }
}

GP_GENERATOR(parse, struct parse, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_YIELD(g, gp_announce(g, f->blocks.inputs.schema));
    GP_YIELD_FROM(g, gp_section_of_records(g));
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
