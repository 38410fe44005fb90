/* format: records to text. */
#include "stages/formats/format.h"

#include "stages/registry.h"

struct format {
    gp_format_options options;
    const gp_text_format *format;
    const gp_schema *schema;
};

GP_GENERATOR(format_rows, struct format, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, f->format->rows(g, &f->options, f->schema));
    GP_END(g);
}

GP_GENERATOR(format, struct format, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, f->format->document(g, &f->options, f->schema));
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct format *f = frame;
    f->format = gp_format_named(f->options.format);
    if (!f->format) {
        f->format = gp_format_of_path(gp_run_of(g)->output_path);
        gp_instance_of(g)->note = f->format ? f->format->name : "the format depends on the input";
    }
    return f->options.delimiter != '"' ||
           gp_fail(g, GP_EUSAGE, "the delimiter cannot be the quote");
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct format *f = frame;
    f->schema = schema;
    if (!f->format) {
        f->format = gp_format_named(gp_run_of(g)->input_format);
    }
    if (!f->format || !f->format->rows) {
        f->format = &gp_csv_format;
    }
    return true;
}

static const gp_option option_table[] = {
    {
        .name = "FORMAT",
        .help = "By default, what the output's extension says, else the input's format.",
        .offset = offsetof(struct format, options.format),
        .choice = gp_writable_format,
    },
    {
        .name = "--no-header",
        .help = "Leaves out the names of the columns.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct format, options.no_header),
    },
    {
        .name = "--delimiter",
        .value = "C",
        .help = "What stands between the cells of CSV; a comma by default.",
        .type = GP_OPTION_CHAR,
        .offset = offsetof(struct format, options.delimiter),
    },
    {0},
};

static const gp_stage rows = {
    .size = sizeof(gp_stage),
    .generator = &format_rows_generator,
    .setup = setup,
    .bind = bind,
};

const gp_stage gp_format_stage = {
    .size = sizeof(gp_stage),
    .name = "format",
    .summary = "Turns records into text.",
    .example = "read orders.csv ! head 2 ! format csv --delimiter ';'",
    .yields = GP_FLOW_TEXT,
    .traits = GP_STAGE_IMPLIED,
    .generator = &format_generator,
    .options = option_table,
    .setup = setup,
    .bind = bind,
    .per_block = &rows,
};

gp_gen *gp_format(gp_gen *input, const char *options)
{
    return gp_add_stage(input, &gp_format_stage, NULL, options, NULL);
}
