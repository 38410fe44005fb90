/* The list of formats. */
#include "stages/formats/format.h"

#include "stages/codecs/codec.h"
#include "stages/formats/readers.h"

static const gp_text_format tsv = {
    .name = "tsv",
    .extensions = {".tsv", ".tab"},
    .open = gp_tsv_open,
};

static const gp_text_format jsonl = {
    .name = "jsonl",
    .extensions = {".jsonl", ".ndjson"},
    .open = gp_jsonl_open,
};

static const gp_text_format json = {
    .name = "json",
    .extensions = {".json"},
    .open = gp_json_open,
};

static const gp_text_format lines = {.name = "lines", .open = gp_lines_open};

static const gp_text_format *const formats[] = {&gp_csv_format, &tsv, &jsonl, &json, &lines};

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
    for (size_t i = 0; i < GP_COUNT(formats); i++) {
        if (formats[i]->rows && index-- == 0) {
            return formats[i]->name;
        }
    }
    return NULL;
}
