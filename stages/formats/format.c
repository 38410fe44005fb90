/* format: records to text. Rows are made in the lanes, and what comes once is put around them. */
#include "stages/formats/format.h"

#include "lib/base/text.h"
#include "lib/pipeline/plan.h"
#include "stages/codecs/codec.h"
#include "stages/formats/write/writer.h"
#include "stages/registry.h"

struct format {
    const char *name;
    const gp_text_format *format;
    gp_writing writing;
    bool tabulates; /* the rows must wait until all the columns are known */
};

GP_GENERATOR(format_rows, struct format, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, f->tabulates ? gp_flat_batches(g, &f->writing) : gp_rows(g, &f->writing));
    GP_END(g);
}

GP_GENERATOR(format, struct format, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, !f->tabulates || gp_pull_from(g, gp_tabulated(g, &f->writing)));
    GP_YIELD_FROM(g, gp_document(g, &f->writing));
    GP_END(g);
}

static bool check_options(gp_gen *g, const struct format *f)
{
    const gp_writing *writing = &f->writing;
    const gp_writer *writer = f->format->writer;
    const struct {
        const char *name;
        bool misplaced;
    } uses[] = {
        {"--delimiter", writing->delimiter && !writer->takes_delimiter},
        {"--no-header", writing->no_header && !writer->tabular},
        {"--null", writing->null && !writer->tabular},
        {"--decimal-comma", writing->decimal_comma && !writer->tabular},
        {"--strings", writing->strings.count > 0 && writer->tabular},
    };
    for (size_t i = 0; i < GP_COUNT(uses); i++) {
        if (uses[i].misplaced) {
            return gp_fail(g, GP_EUSAGE, "%s does not apply to %s", uses[i].name, f->format->name);
        }
    }
    return writing->delimiter != '"' || gp_fail(g, GP_EUSAGE, "the delimiter cannot be the quote");
}

/* Text in a file with one of these names would pass for what it is not. */
static bool check_extension(gp_gen *g, const char *path)
{
    static const char *const binary[] = {".xlsx", ".xls", ".ods", ".parquet", ".arrow", ".zip"};
    for (size_t i = 0; path && i < GP_COUNT(binary); i++) {
        if (gp_take_extension((gp_value[]){gp_string(path)}, binary[i])) {
            return gp_fail(
                g, GP_EUSAGE,
                "genpipe cannot write %s files (for a spreadsheet: format excel ! write FILE.csv)",
                binary[i]);
        }
    }
    return true;
}

static bool setup(gp_gen *g, void *frame)
{
    struct format *f = frame;
    const char *path = gp_destination_of(g)->path;
    f->format = f->name ? gp_format_named(f->name) : gp_format_of_path(path);
    if (!f->name) {
        gp_instance_of(g)->note = f->format ? f->format->name : "the format depends on the input";
    }
    return f->format ? check_options(g, f) : check_extension(g, path);
}

static const gp_text_format *usual_format(const gp_gen *g, const struct format *f,
                                          const gp_schema *schema)
{
    const gp_text_format *format = gp_format_named(gp_run_of(g)->input_format);
    if (gp_destination_of(g)->terminal_width > 0) {
        format = gp_format_named(schema->open ? "jsonl" : "table");
    }
    bool unfit =
        !format || f->writing.delimiter || (format->writer->one_column && schema->width != 1);
    return unfit ? &gp_csv_format : format;
}

static void free_keys(void *keys)
{
    gp_json_keys_free(keys);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct format *f = frame;
    gp_writing *writing = &f->writing;
    if (!f->format) {
        f->format = usual_format(g, f, schema);
    }
    if (!check_options(g, f)) {
        return false;
    }
    writing->writer = f->format->writer;
    writing->schema = schema;
    writing->terminal_width = gp_destination_of(g)->terminal_width;
    writing->delimiter = (char)(writing->delimiter ? writing->delimiter : ',');
    f->tabulates = schema->open && writing->writer->tabular;
    if (writing->writer->whole && !f->tabulates) {
        gp_stage_keep_serial(g);
    }
    return gp_keep_buffer(g, &writing->scratch) && gp_defer(g, free_keys, &writing->keys) &&
           gp_keep_columns(g, &writing->string_columns, writing->strings) &&
           gp_bind_columns(g, &writing->string_columns, schema);
}

static const gp_option option_table[] = {
    {
        .name = "FORMAT",
        .help = "By default, what the output's extension says, else the input's format.",
        .offset = offsetof(struct format, name),
        .choice = gp_writable_format,
    },
    {
        .name = "--no-header",
        .help = "Leaves out the names of the columns.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct format, writing.no_header),
    },
    {
        .name = "--delimiter",
        .value = "C",
        .help = "What stands between the cells of CSV; a comma by default.",
        .type = GP_OPTION_CHAR,
        .offset = offsetof(struct format, writing.delimiter),
    },
    {
        .name = "--strings",
        .value = "COLS",
        .help = "In JSON, writes these columns as strings even if they look like numbers.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct format, writing.strings),
    },
    {
        .name = "--null",
        .value = "TEXT",
        .help = "What to write for null; by default, nothing.",
        .offset = offsetof(struct format, writing.null),
    },
    {
        .name = "--decimal-comma",
        .help = "Writes numbers with a comma in place of the point.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct format, writing.decimal_comma),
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
