/* Reading the header, and finding the delimiter from it. */
#include "lib/base/text.h"
#include "stages/formats/csv/csv.h"
#include "stages/formats/csv/scan.h"

#include <stdlib.h>

#define BOM "\xEF\xBB\xBF"
#define FIRST_LOOK (4 * GP_KIB)

struct header {
    gp_source *source;
    gp_csv_dialect dialect;
    gp_window window;
    gp_buffer text;
    gp_row row;
    size_t cells; /* 0 if the input has no row */
    uint64_t line;
};

static gp_place place_of(const struct header *header)
{
    return (gp_place){header->source->stream->name, header->line, "parse"};
}

/* Leaves `row` as the first that is not blank among the whole rows of the text. */
static bool find_first_row(struct header *header)
{
    gp_window *window = &header->window;
    window->text = header->text.data;
    window->length = header->text.length;
    window->complete = true;
    header->cells = 0;
    header->line = header->source->first_line;
    if (gp_csv_index(&header->dialect, window, false) == GP_NOT_FOUND ||
        !gp_buffer_reserve(&window->scratch, window->length)) {
        return false;
    }
    header->row = (gp_row){
        .text = window->text,
        .scratch = window->scratch.data,
        .delimiter = header->dialect.delimiter,
        .quote = header->dialect.quote,
    };
    for (uint32_t *bounds = gp_csv_bounds(window); bounds < gp_csv_last_bound(window); bounds++) {
        bounds[0] = gp_csv_before_next_row(window->text, bounds[0]);
        header->row.bounds = bounds;
        size_t cells = gp_csv_row_width(window->text, bounds);
        if (cells > 1 || gp_trimmed(gp_row_span(&header->row, 0, 1)).length > 0) {
            header->cells = cells;
            break;
        }
        header->line++;
    }
    return true;
}

/* Looks at more and more of the stream until it has a row. */
static const gp_error *read_first_row(struct header *header)
{
    gp_stream *stream = header->source->stream;
    for (size_t size = FIRST_LOOK;;) {
        gp_value text = gp_bytes(stream->unread.text, gp_min(size, stream->unread.length));
        bool is_all = text.length == stream->unread.length;
        bool ends = is_all && gp_stream_ended(stream);
        bool half_a_line_end = !ends && text.length > 0 && text.text[text.length - 1] == '\r';
        header->text.length = 0;
        if (!gp_buffer_append(&header->text, text.text, text.length - half_a_line_end) ||
            (ends && !gp_buffer_put(&header->text, '\n'))) {
            return gp_memory_error(stream->chunks->context);
        }
        *gp_buffer_end(&header->text) = '\0';
        if (!find_first_row(header)) {
            return gp_memory_error(stream->chunks->context);
        }
        if (header->cells > 0 || (ends && header->window.consumed == header->text.length)) {
            return NULL;
        }
        if (ends) {
            header->line += header->window.lines_to_open;
            return gp_error_new(GP_EDATA, place_of(header), "%s", gp_csv_syntax.unfinished);
        }
        if (text.length > header->source->max_record) {
            return gp_record_too_long(header->source, header->line, true);
        }
        size = 2 * gp_max(text.length, FIRST_LOOK);
        size_t wanted = text.length < GP_CHUNK_SIZE ? text.length + 1 : size;
        const gp_error *error = is_all ? gp_stream_peek(stream, wanted) : NULL;
        if (error) {
            return error;
        }
    }
}

static const gp_error *choose_delimiter(struct header *header)
{
    static const char candidates[] = ",;\t|";
    char best = candidates[0];
    size_t most = 0;
    for (const char *candidate = candidates; *candidate != '\0'; candidate++) {
        header->dialect.delimiter = *candidate;
        const gp_error *error = read_first_row(header);
        if (error) {
            return error;
        }
        if (header->cells > most &&
            gp_csv_find_bad_quote(&header->row, header->cells) == GP_NOT_FOUND) {
            best = *candidate;
            most = header->cells;
        }
    }
    header->dialect.delimiter = best;
    return NULL;
}

static const gp_error *check_header(const struct header *header)
{
    gp_value text = gp_row_span(&header->row, 0, header->cells);
    if (gp_utf8_prefix(text.text, text.length) < text.length) {
        return gp_error_new(GP_EDATA, place_of(header),
                            "the header is not UTF-8 (name the encoding, as in parse --encoding "
                            "utf-16 or windows-1252)");
    }
    size_t bad = gp_csv_find_bad_quote(&header->row, header->cells);
    if (bad != GP_NOT_FOUND) {
        return gp_error_new(GP_EDATA, place_of(header),
                            "name %zu of the header has text after its closing quote", bad + 1);
    }
    if (header->cells > GP_MAX_COLUMNS) {
        return gp_error_new(GP_EDATA, place_of(header), "the header has more than %d columns",
                            GP_MAX_COLUMNS);
    }
    return text.length > header->source->max_record
               ? gp_record_too_long(header->source, header->line, false)
               : NULL;
}

static const gp_error *take_header(struct header *header)
{
    gp_source *source = header->source;
    gp_buffer listing = {0};
    bool listed = true;
    for (size_t i = 0; listed && i < header->cells; i++) {
        listed = gp_list_name(&listing, gp_row_cell(&header->row, i));
    }
    source->schema = listed ? gp_schema_of_listing(listing.data, listing.length, false) : NULL;
    gp_buffer_free(&listing);
    source->dialect = malloc(sizeof header->dialect);
    if (!source->schema || !source->dialect) {
        return gp_error_no_memory();
    }
    memcpy(source->dialect, &header->dialect, sizeof header->dialect);
    uint32_t end = gp_csv_before_next_row(header->row.text, header->row.bounds[header->cells]);
    source->first_line = header->line + 1;
    for (const uint32_t *quoted = (uint32_t *)(void *)header->window.extra.data; *quoted < end;
         quoted++) {
        source->first_line++;
    }
    gp_stream_skip(source->stream, gp_min(end + 1, source->stream->unread.length));
    return NULL;
}

static const gp_error *skip_bom(gp_stream *stream)
{
    const gp_error *error = gp_stream_peek(stream, 1);
    if (!error && stream->unread.length > 0 && stream->unread.text[0] == BOM[0]) {
        error = gp_stream_peek(stream, strlen(BOM));
    }
    if (stream->unread.length >= strlen(BOM) &&
        memcmp(stream->unread.text, BOM, strlen(BOM)) == 0) {
        gp_stream_skip(stream, strlen(BOM));
    }
    return error;
}

const gp_error *gp_csv_open(gp_source *source, const gp_parse_options *options)
{
    gp_budget *budget = source->stream->peeked.budget;
    struct header header = {
        .source = source,
        .dialect = {.delimiter = options->delimiter, .quote = '"', .isa = gp_choose_isa()},
        .text.budget = budget,
    };
    gp_window_init(&header.window, budget);
    source->syntax = &gp_csv_syntax;
    const gp_error *error = skip_bom(source->stream);
    if (!error && !options->delimiter) {
        error = choose_delimiter(&header);
    }
    error = error ? error : read_first_row(&header);
    if (!error && header.cells > 0) {
        error = check_header(&header);
        error = error ? error : take_header(&header);
    }
    gp_window_free(&header.window);
    gp_buffer_free(&header.text);
    return error;
}
