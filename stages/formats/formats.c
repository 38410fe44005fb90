/* The list of formats. */
#include "stages/formats/format.h"

#include "stages/codecs/codec.h"
#include "stages/formats/readers.h"
#include "stages/formats/write/writer.h"

const gp_text_format gp_csv_format = {
    .name = "csv",
    .extensions = {".csv"},
    .has_dialect = true,
    .open = gp_csv_open,
    .writer = &gp_csv_writer,
};

static const gp_text_format tsv = {
    .name = "tsv",
    .extensions = {".tsv", ".tab"},
    .has_dialect = true,
    .open = gp_tsv_open,
    .writer = &gp_tsv_writer,
};

static const gp_text_format jsonl = {
    .name = "jsonl",
    .extensions = {".jsonl", ".ndjson"},
    .open = gp_jsonl_open,
    .writer = &gp_jsonl_writer,
};

static const gp_text_format json = {
    .name = "json",
    .extensions = {".json"},
    .open = gp_json_open,
    .writer = &gp_json_writer,
};

static const gp_text_format lines = {
    .name = "lines",
    .open = gp_lines_open,
    .writer = &gp_lines_writer,
};

static const gp_text_format table = {.name = "table", .writer = &gp_table_writer};

static const gp_text_format markdown = {
    .name = "markdown",
    .extensions = {".md", ".markdown"},
    .writer = &gp_markdown_writer,
};

static const gp_text_format excel = {.name = "excel", .writer = &gp_excel_writer};

static const gp_text_format *const formats[] = {
    &gp_csv_format, &tsv, &jsonl, &json, &lines, &table, &markdown, &excel,
};

const gp_text_format *gp_format_named(const char *name)
{
    for (size_t i = 0; name && i < GP_COUNT(formats); i++) {
        if (strcmp(formats[i]->name, name) == 0) {
            return formats[i];
        }
    }
    return NULL;
}

const gp_text_format *gp_format_of_path(const char *path)
{
    gp_value name = gp_string(path ? path : "");
    gp_take_codec_extension(&name);
    for (size_t i = 0; i < GP_COUNT(formats); i++) {
        for (const char *const *extension = formats[i]->extensions; *extension; extension++) {
            if (gp_take_extension(&name, *extension)) {
                return formats[i];
            }
        }
    }
    return NULL;
}

const char *gp_readable_format(size_t index)
{
    for (size_t i = 0; i < GP_COUNT(formats); i++) {
        if (formats[i]->open && index-- == 0) {
            return formats[i]->name;
        }
    }
    return NULL;
}

const char *gp_writable_format(size_t index)
{
    return index < GP_COUNT(formats) ? formats[index]->name : NULL;
}
