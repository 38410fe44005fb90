/* Opening CSV and TSV: the dialect is settled, and the header read. */
#include "lib/base/text.h"
#include "stages/formats/csv/dialect.h"
#include "stages/formats/csv/rewrite.h"
#include "stages/formats/readers.h"
#include "stages/formats/text.h"

#include <errno.h>
#include <stdlib.h>

struct header {
    const gp_parse_options *options;
    gp_csv_dialect dialect;
    gp_csv_sample sample;
    gp_buffer line;
    gp_text_window window;
    gp_buffer listing;
};

const gp_error *gp_csv_find_sep_line(gp_stream *stream, char *delimiter)
{
    /* Spreadsheets take it in quotes too. The question mark stands for the delimiter. */
    static const char *const patterns[] = {"sep=?\n", "\"sep=?\"\n"};
    for (size_t i = 0; i < GP_COUNT(patterns); i++) {
        char named = '\0';
        for (size_t at = 0;; at++) {
            const gp_error *error =
                at < stream->unread.length ? NULL : gp_stream_peek(stream, at + 1);
            if (error) {
                return error;
            }
            char byte = (char)(at < stream->unread.length ? stream->unread.text[at] : '\n');
            char wanted = patterns[i][at];
            if (wanted == '\n' && gp_is_line_end(byte)) {
                *delimiter = named;
                return NULL;
            }
            if (wanted == '?' && byte > '\0' && byte != '"' && !gp_is_line_end(byte)) {
                named = byte;
            } else if (wanted == '?' || gp_lower(byte) != wanted) {
                break;
            }
        }
    }
    return NULL;
}

bool gp_csv_describe(gp_source *source, const gp_csv_dialect *dialect, const gp_buffer *listing,
                     bool open)
{
    source->schema = open ? gp_new_shape(gp_bytes(listing->data, listing->length), true)
                          : gp_schema_of_listing(listing->data, listing->length, false);
    source->quote = (char)(dialect->quote != GP_CSV_NO_QUOTE ? dialect->quote : '\0');
    source->dialect = malloc(sizeof *dialect);
    if (source->dialect) {
        memcpy(source->dialect, dialect, sizeof *dialect);
    }
    return source->schema && source->dialect;
}

static const gp_error *no_memory(const struct header *header)
{
    return gp_memory_error(header->sample.source->stream->chunks->context);
}

/* The scanner reads the names, so that they are read just as cells are. */
static const gp_error *list_names(struct header *header, gp_value text, gp_place place)
{
    gp_text_window *window = &header->window;
    if (gp_utf8_prefix(text.text, text.length) < text.length) {
        return gp_error_new(GP_EDATA, place,
                            "the header is not UTF-8 (name the encoding, as in parse --encoding "
                            "utf-16 or windows-1252)");
    }
    if (!gp_buffer_append(&header->line, text.text, text.length) ||
        !gp_buffer_put(&header->line, '\n')) {
        return no_memory(header);
    }
    window->text = header->line.data;
    window->length = header->line.length;
    window->complete = true;
    if (gp_csv_needs_rewriting(&header->dialect)) {
        if (!gp_csv_rewrite(&header->dialect, window)) {
            return no_memory(header);
        }
        window->text = window->rewritten.data;
        window->length = window->rewritten.length;
    }
    size_t rows = gp_csv_index(&header->dialect, window, false);
    if (rows == GP_NOT_FOUND || !gp_buffer_reserve(&window->scratch, window->length)) {
        return no_memory(header);
    }
    if (rows == 0) {
        place.line += window->lines_to_open;
        return gp_error_new(GP_EDATA, place, "%s", gp_csv_syntax.unfinished);
    }
    gp_row row = gp_csv_row_of(&header->dialect, window->text, window->scratch.data);
    row.bounds = gp_csv_bounds(window);
    size_t width = gp_csv_row_width(row.text, row.bounds);
    const gp_csv_fault *fault = gp_csv_faults(window);
    size_t bad = fault && fault->row_start == 0 ? fault->cell : gp_csv_find_bad_quote(&row, width);
    if (bad != GP_NOT_FOUND) {
        return gp_error_new(GP_EDATA, place, "name %zu of the header has %s", bad + 1,
                            gp_csv_quote_fault(&header->dialect));
    }
    for (size_t i = 0; i < width; i++) {
        if (!gp_list_name(&header->listing, gp_row_cell(&row, i))) {
            return no_memory(header);
        }
    }
    return NULL;
}

static const gp_error *take_header(struct header *header, const gp_csv_sample_row *row)
{
    gp_source *source = header->sample.source;
    gp_value text = gp_csv_sample_text(&header->sample, row);
    gp_place place = gp_csv_sample_place(&header->sample, row);
    if (text.length > source->max_record) {
        return gp_record_too_long(source, place.line, false);
    }
    if (row->widths[0] > GP_MAX_COLUMNS) {
        return gp_error_new(GP_EDATA, place, "the header has more than %d columns", GP_MAX_COLUMNS);
    }
    if (header->options->no_header) {
        return gp_csv_list_numbered(&header->listing, 0, row->widths[0]) ? NULL : no_memory(header);
    }
    const gp_error *error = list_names(header, text, place);
    if (error) {
        return error;
    }
    source->first_line = place.line + gp_count_line_ends(text.text, text.length);
    gp_stream_skip(source->stream, row->end);
    return gp_skip_lines(source, 1);
}

/* Then the input is empty, or its first row could not be had. */
static const gp_error *lack_of_header(const gp_csv_sample *sample)
{
    const gp_source *source = sample->source;
    bool is_empty = gp_stream_ended(source->stream);
    return is_empty ? NULL : gp_record_too_long(source, source->first_line, true);
}

static bool has_quoted_name(gp_csv_sample *sample)
{
    const gp_csv_sample_row *row = gp_csv_sample_row_at(sample, 0);
    gp_value name;
    for (size_t at = row->start; gp_csv_sample_next_cell(sample, row, 0, &at, &name);) {
        if (name.length >= 2 && name.text[0] == '"' && name.text[name.length - 1] == '"') {
            return true;
        }
    }
    return false;
}

static const gp_error *read_header(struct header *header)
{
    const gp_parse_options *options = header->options;
    gp_csv_dialect *dialect = &header->dialect;
    gp_csv_sample *sample = &header->sample;
    if (dialect->quote == GP_CSV_NO_QUOTE && !options->no_header &&
        gp_csv_sample_row_at(sample, 0) && has_quoted_name(sample)) {
        dialect->quote = '"';
        gp_csv_sample_assume(sample, GP_ALL_CANDIDATES, true);
    }
    if (dialect->escape == dialect->quote) {
        dialect->escape = '\0';
    }
    const gp_error *error =
        gp_csv_sample_row_at(sample, 0) ? gp_csv_settle_dialect(sample, options, dialect) : NULL;
    if (error || !gp_csv_sample_row_at(sample, 0)) {
        return error ? error : lack_of_header(sample);
    }
    error = take_header(header, &sample->rows[0]);
    if (error) {
        return error;
    }
    if (gp_csv_needs_rewriting(dialect)) {
        sample->source->syntax = &gp_csv_rewritten_syntax;
    }
    bool open = options->ragged || options->unite;
    return gp_csv_describe(sample->source, dialect, &header->listing, open) ? NULL
                                                                            : no_memory(header);
}

/* The delimiter and the quote are the format's own, for where the options name none. */
static const gp_error *open_table(gp_source *source, const gp_parse_options *options,
                                  const char *candidates, char quote)
{
    gp_budget *budget = source->stream->peeked.budget;
    struct header header = {
        .options = options,
        .dialect.quote = (char)(options->quote ? options->quote : quote),
        .dialect.escape = options->escape,
        .dialect.comment = options->comment,
        .dialect.trim = options->trim,
        .dialect.ragged = options->ragged,
        .dialect.isa = gp_choose_isa(),
        .sample = {.source = source, .dialect = &header.dialect},
        .line.budget = budget,
        .listing.budget = budget,
    };
    char named = '\0';
    const gp_error *error =
        options->skip == GP_SKIP_UNSET ? gp_csv_find_sep_line(source->stream, &named) : NULL;
    header.sample.candidates[0] = (char)(options->delimiter ? options->delimiter : named);
    if (!header.sample.candidates[0]) {
        memcpy(header.sample.candidates, candidates, strlen(candidates) + 1);
    }
    gp_csv_sample_assume(&header.sample, GP_ALL_CANDIDATES, true);
    gp_window_init(&header.window, budget);
    source->syntax = &gp_csv_syntax;
    error = error ? error : gp_skip_lines(source, named != '\0');
    error = error || options->no_header ? error : gp_csv_sample_skip_gaps(&header.sample);
    error = error ? error : read_header(&header);
    gp_window_free(&header.window);
    gp_buffer_free(&header.line);
    gp_buffer_free(&header.listing);

    /* A stream that has failed is the cause of any trouble here. If there was none, its failure is
     * met again after the rows that came before it. */
    const gp_error *failure = header.sample.error;
    bool is_cause = failure && (error || gp_error_code(failure) == ENOMEM);
    gp_error_unref(is_cause ? error : failure);
    return is_cause ? failure : error;
}

const gp_error *gp_csv_open(gp_source *source, const gp_parse_options *options)
{
    return open_table(source, options, ",;\t|", '"');
}

const gp_error *gp_tsv_open(gp_source *source, const gp_parse_options *options)
{
    return open_table(source, options, "\t", GP_CSV_NO_QUOTE);
}
