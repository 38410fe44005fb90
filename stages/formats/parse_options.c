/* The options of parse, which other stages that read a file take too. */
#include "stages/formats/format.h"
#include "stages/formats/text.h"

const gp_option gp_parse_option_table[] = {
    {
        .name = "--delimiter",
        .value = "C",
        .help = "What stands between cells; by default, whichever of , ; tab | the header holds.",
        .type = GP_OPTION_CHAR,
        .offset = offsetof(gp_parse_options, delimiter),
    },
    {
        .name = "--quote",
        .value = "C",
        .help = "What encloses a cell; \" by default, and nothing in TSV.",
        .type = GP_OPTION_CHAR,
        .offset = offsetof(gp_parse_options, quote),
    },
    {
        .name = "--escape",
        .value = "C",
        .help = "Makes data of a quote, or of itself, that follows it.",
        .type = GP_OPTION_CHAR,
        .offset = offsetof(gp_parse_options, escape),
    },
    {
        .name = "--comment",
        .value = "C",
        .help = "Leaves out the rows that start with it.",
        .type = GP_OPTION_CHAR,
        .offset = offsetof(gp_parse_options, comment),
    },
    {
        .name = "--skip",
        .value = "N",
        .help = "Leaves out N lines, and takes the next as it is.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(gp_parse_options, skip),
        .most = INT64_MAX,
    },
    {
        .name = "--no-header",
        .help = "The first row is a record; the columns are c1, c2 and so on.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(gp_parse_options, no_header),
    },
    {
        .name = "--trim",
        .help = "Drops the spaces around cells.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(gp_parse_options, trim),
    },
    {
        .name = "--ragged",
        .help = "Pads short rows, and names extra cells by their place, as c7.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(gp_parse_options, ragged),
    },
    {
        .name = "--union",
        .help = "Takes the columns of every file.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(gp_parse_options, unite),
    },
    {
        .name = "--null",
        .value = "TEXT",
        .help = "Reads such a cell as empty. It may be given more than once.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(gp_parse_options, nulls),
    },
    {
        .name = "--decimal-comma",
        .help = "Reads 1.234,5 as 1234.5.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(gp_parse_options, decimal_comma),
    },
    {
        .name = "--encoding",
        .value = "NAME",
        .help = "Such as utf-16, windows-1252 or latin1; UTF-8 by default.",
        .type = GP_OPTION_TEXT,
        .offset = offsetof(gp_parse_options, encoding),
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

const char *gp_dialect_option(const gp_parse_options *options)
{
    const struct {
        const char *name;
        bool given;
    } uses[] = {
        {"--delimiter", options->delimiter != '\0'},
        {"--quote", options->quote != '\0'},
        {"--escape", options->escape != '\0'},
        {"--comment", options->comment != '\0'},
        {"--no-header", options->no_header},
        {"--trim", options->trim},
        {"--ragged", options->ragged},
    };
    for (size_t i = 0; i < GP_COUNT(uses); i++) {
        if (uses[i].given) {
            return uses[i].name;
        }
    }
    return NULL;
}

bool gp_check_parse_options(gp_gen *g, const gp_parse_options *options)
{
    const gp_text_format *format = gp_format_named(options->format);
    if (format && !format->has_dialect && gp_dialect_option(options)) {
        return gp_fail(g, GP_EUSAGE, "%s does not apply to %s", gp_dialect_option(options),
                       format->name);
    }
    char quote = (char)(options->quote ? options->quote : '"');
    const char *delimiters = options->delimiter ? (char[]){options->delimiter, '\0'} : ",;\t|";
    if (strchr(delimiters, quote) || gp_is_blank(quote)) {
        return gp_fail(g, GP_EUSAGE, "%s cannot be the quote",
                       gp_is_blank(quote) ? "a space or a tab" : "the delimiter");
    }
    if (options->escape && strchr(delimiters, options->escape)) {
        return gp_fail(g, GP_EUSAGE, "the delimiter cannot be the escape");
    }
    return !options->encoding || gp_check_encoding(g, options->encoding);
}
