/* The `open` of each format of delimited text. */
#ifndef GP_READERS_H
#define GP_READERS_H

#include "stages/formats/format.h"

const gp_error *gp_csv_open(gp_source *source, const gp_parse_options *options);
const gp_error *gp_tsv_open(gp_source *source, const gp_parse_options *options);
const gp_error *gp_lines_open(gp_source *source, const gp_parse_options *options);

/* Sets the delimiter if the first line, such as sep=;, names one. Nothing is consumed. */
const gp_error *gp_csv_find_sep_line(gp_stream *stream, char *delimiter);

const gp_error *gp_jsonl_open(gp_source *source, const gp_parse_options *options);
const gp_error *gp_json_open(gp_source *source, const gp_parse_options *options);

/* Sets *format to "jsonl" or "json" if the stream starts as those do, else to NULL. It takes
 * nothing from the stream, and waits for no byte that it does not need. */
const gp_error *gp_sniff_json(gp_stream *stream, const char **format);

/* An error if the first line is, or starts, a JSON array: as CSV that would be a header. */
const gp_error *gp_refuse_json_values(gp_stream *stream);

#endif
