#include "stages/formats/csv/sample.h"

#include "stages/formats/text.h"

/* How far past the first row to look. What lies beyond is left to the scanner. */
#define REACH (2 * GP_MIB)

#define NO_BYTE (-1)

static size_t limit_of(const gp_csv_sample *sample)
{
    return REACH + (sample->count > 0 ? sample->rows[0].end : sample->source->max_record);
}

static int byte_at(gp_csv_sample *sample, size_t at)
{
    gp_stream *stream = sample->source->stream;
    if (at > limit_of(sample)) {
        return NO_BYTE;
    }
    if (at >= stream->unread.length && !sample->error && !sample->impatient) {
        sample->error = gp_stream_peek(stream, at + 1);
    }
    return at < stream->unread.length ? (unsigned char)stream->unread.text[at] : NO_BYTE;
}

static bool ends_row(int byte)
{
    return byte == NO_BYTE || gp_is_line_end((char)byte);
}

/* Its index, or GP_NOT_FOUND. */
static size_t candidate_of(const gp_csv_sample *sample, int byte)
{
    for (size_t i = 0; sample->candidates[i] != '\0'; i++) {
        if (sample->candidates[i] == byte) {
            return i;
        }
    }
    return GP_NOT_FOUND;
}

static bool is_in_use(const gp_csv_sample *sample, int byte)
{
    size_t candidate = candidate_of(sample, byte);
    return candidate != GP_NOT_FOUND && (sample->in_use >> candidate & 1);
}

static size_t after_quoted(gp_csv_sample *sample, size_t at)
{
    const gp_csv_dialect *dialect = sample->dialect;
    for (int byte; (byte = byte_at(sample, at)) != NO_BYTE; at++) {
        if (byte == dialect->quote && byte_at(sample, ++at) != dialect->quote) {
            break;
        }
        if (dialect->escape && byte == dialect->escape) {
            int next = byte_at(sample, at + 1);
            at += next == dialect->quote || next == dialect->escape;
        }
    }
    return at;
}

/* From the start of a row or just after a candidate: the next one outside quotes, or the end. */
static size_t next_break(gp_csv_sample *sample, size_t row_start, size_t at)
{
    if (at == row_start || is_in_use(sample, byte_at(sample, at - 1))) {
        while (sample->padded && byte_at(sample, at) == ' ' && !is_in_use(sample, ' ')) {
            at++;
        }
        if (sample->dialect->quote != GP_CSV_NO_QUOTE &&
            byte_at(sample, at) == sample->dialect->quote) {
            at = after_quoted(sample, at + 1);
        }
    }
    for (int byte; !ends_row(byte = byte_at(sample, at)); at++) {
        if (candidate_of(sample, byte) != GP_NOT_FOUND) {
            break;
        }
    }
    return at;
}

/* Where the line ends if it is blank or a comment, else GP_NOT_FOUND. */
static size_t end_of_gap(gp_csv_sample *sample, size_t at)
{
    bool is_comment = sample->dialect->comment && byte_at(sample, at) == sample->dialect->comment;
    for (int byte; !ends_row(byte = byte_at(sample, at)); at++) {
        bool is_delimiter = sample->count > 0 && is_in_use(sample, byte);
        if (!is_comment && (is_delimiter || !gp_is_blank((char)byte))) {
            return GP_NOT_FOUND;
        }
    }
    return at;
}

const gp_error *gp_csv_sample_skip_gaps(gp_csv_sample *sample)
{
    const gp_error *error = NULL;
    while (!error) {
        size_t end = end_of_gap(sample, 0);
        if (end == GP_NOT_FOUND || byte_at(sample, end) == NO_BYTE) {
            break;
        }
        error = gp_skip_lines(sample->source, 1);
    }
    return error;
}

static bool find_start(gp_csv_sample *sample, gp_csv_sample_row *row)
{
    size_t from = sample->count > 0 ? sample->rows[sample->count - 1].end : 0;
    row->start = from;
    for (size_t end; (end = end_of_gap(sample, row->start)) != GP_NOT_FOUND; row->start = end + 1) {
        if (byte_at(sample, end) == NO_BYTE) {
            return false;
        }
    }
    const char *text = sample->source->stream->unread.text;
    row->after_gap = gp_count_line_ends(text + from, row->start - from) > 1;
    return true;
}

static bool measure_next_row(gp_csv_sample *sample)
{
    gp_csv_sample_row row = {.widths = {1, 1, 1, 1}};
    if (!find_start(sample, &row)) {
        return false;
    }
    row.end = next_break(sample, row.start, row.start);
    for (int byte; !ends_row(byte = byte_at(sample, row.end));) {
        size_t candidate = candidate_of(sample, byte);
        int next = byte_at(sample, row.end + 1);
        row.widths[candidate]++;
        row.held |= 1U << candidate;
        /* A delimiter at the very end is excused, unless it is the only one. */
        if (next != ' ' && !(ends_row(next) && row.widths[candidate] > 2)) {
            row.unpadded |= 1U << candidate;
        }
        row.end = next_break(sample, row.start, row.end + 1);
    }
    const gp_stream *stream = sample->source->stream;
    bool ends_stream = row.end == stream->unread.length && gp_stream_ended(stream);
    if (!ends_stream && byte_at(sample, row.end) == NO_BYTE) {
        return false;
    }
    sample->rows[sample->count++] = row;
    return true;
}

const gp_csv_sample_row *gp_csv_sample_row_at(gp_csv_sample *sample, size_t index)
{
    while (sample->count <= index) {
        if (index >= GP_CSV_SAMPLE_ROWS || !measure_next_row(sample)) {
            return NULL;
        }
    }
    return &sample->rows[index];
}

void gp_csv_sample_assume(gp_csv_sample *sample, gp_candidate_set in_use, bool padded)
{
    sample->in_use = in_use;
    sample->padded = padded;
    sample->count = 0;
}

bool gp_csv_sample_next_cell(gp_csv_sample *sample, const gp_csv_sample_row *row, size_t candidate,
                             size_t *at, gp_value *cell)
{
    if (*at > row->end) {
        return false;
    }
    size_t end = next_break(sample, row->start, *at);
    while (end < row->end && byte_at(sample, end) != sample->candidates[candidate]) {
        end = next_break(sample, row->start, end + 1);
    }
    *cell = gp_span(GP_TEXT, sample->source->stream->unread.text + *at, end - *at);
    *at = end + 1;
    return true;
}

gp_value gp_csv_sample_text(const gp_csv_sample *sample, const gp_csv_sample_row *row)
{
    const char *text = sample->source->stream->unread.text;
    return gp_span(GP_TEXT, text + row->start, row->end - row->start);
}

gp_place gp_csv_sample_place(const gp_csv_sample *sample, const gp_csv_sample_row *row)
{
    const gp_stream *stream = sample->source->stream;
    uint64_t line_ends = gp_count_line_ends(stream->unread.text, row->start);
    return (gp_place){stream->name, sample->source->first_line + line_ends, "parse"};
}
