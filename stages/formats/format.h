/* Formats: what `parse` and `format` choose between. */
#ifndef GP_FORMAT_H
#define GP_FORMAT_H

#include "lib/io/source.h"
#include "lib/pipeline/batch.h"

typedef struct gp_parse_options {
    const char *format;
    char delimiter; /* these four are 0 unless given */
    char quote;
    char escape;
    char comment;
    int64_t skip;
    bool no_header;
    bool trim;
    bool ragged;
    bool unite;
    bool decimal_comma;
    gp_words nulls;
    const char *encoding;
    int64_t max_record;
} gp_parse_options;

#define GP_SKIP_UNSET (-1)

#define GP_PARSE_DEFAULTS                                                                          \
    {                                                                                              \
        .skip = GP_SKIP_UNSET, .max_record = 64 * GP_MIB                                           \
    }

/* Fills a gp_parse_options, but for its format. */
extern const gp_option gp_parse_option_table[];

/* A frame for the parse stage with these options, in the arena. NULL if memory ran out. */
const void *gp_parse_frame(const gp_parse_options *options, gp_arena *arena);

/* The first of those given that only a format with a dialect takes, or NULL. */
const char *gp_dialect_option(const gp_parse_options *options);

/* For a stage's `setup`. False after failing g. */
bool gp_check_parse_options(gp_gen *g, const gp_parse_options *options);

typedef struct gp_text_format {
    const char *name;
    const char *extensions[3];
    bool has_dialect; /* it takes --delimiter and the other options for rows of cells */

    /* Reads the header, as a gp_source_opener does. NULL if the format cannot be read. */
    const gp_error *(*open)(gp_source *source, const gp_parse_options *options);

    const struct gp_writer *writer;
} gp_text_format;

extern const gp_text_format gp_csv_format;

/* NULL if there is none. */
const gp_text_format *gp_format_named(const char *name);

/* By the extension, in any letter case, under that of a codec. */
const gp_text_format *gp_format_of_path(const char *path);

/* The names, as the choices of an option. */
const char *gp_readable_format(size_t index);
const char *gp_writable_format(size_t index);

#endif
