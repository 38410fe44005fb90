/* The `open` of each format of delimited text. */
#ifndef GP_READERS_H
#define GP_READERS_H

#include "stages/formats/format.h"

const gp_error *gp_csv_open(gp_source *source, const gp_parse_options *options);
const gp_error *gp_tsv_open(gp_source *source, const gp_parse_options *options);
const gp_error *gp_lines_open(gp_source *source, const gp_parse_options *options);

/* Sets the delimiter if the first line, such as sep=;, names one. Nothing is consumed. */
const gp_error *gp_csv_find_sep_line(gp_stream *stream, char *delimiter);

#endif
