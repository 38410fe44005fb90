/* parse: streams to records. */
#include "lib/pipeline/section.h"
#include "stages/formats/format.h"
#include "stages/registry.h"

struct parse {
    gp_parse_options options;
    gp_blocks blocks;
    const gp_text_format *first_format;
};

static const gp_error *open_source(gp_source *source, void *context)
{
    struct parse *f = context;
    const gp_text_format *format = gp_format_named(f->options.format);
    if (!format) {
        format = gp_format_of_path(source->stream->name);
    }
    if (!format || !format->open) {
        format = &gp_csv_format;
    }
    if (!f->blocks.schema) {
        f->first_format = format;
    }
    source->max_record = (size_t)f->options.max_record;
    return format->open(source, &f->options);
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

static bool setup(gp_gen *g, void *frame)
{
    const struct parse *f = frame;
    gp_instance_of(g)->note =
        f->options.format ? "the dialect depends on the data" : "the format depends on the file";
    return f->options.delimiter != '"' ||
           gp_fail(g, GP_EUSAGE, "the delimiter cannot be the quote");
}

const gp_option gp_parse_option_table[] = {
    {
        .name = "--delimiter",
        .value = "C",
        .help = "What stands between cells; by default, whichever of , ; tab | the header holds.",
        .type = GP_OPTION_CHAR,
        .offset = offsetof(gp_parse_options, delimiter),
    },
    {
        .name = "--max-record",
        .value = "SIZE",
        .help = "The longest record to accept; 64M by default.",
        .type = GP_OPTION_SIZE,
        .offset = offsetof(gp_parse_options, max_record),
        .least = 1,
        .most = 1024 * GP_MIB,
    },
    {0},
};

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
