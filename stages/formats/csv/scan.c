/* From the kernel's lists to a window of whole rows. */
#include "stages/formats/csv/scan.h"

#include "lib/base/text.h"

#define LONG_WINDOW (4 * GP_MIB)

#define SAMPLE (2 * GP_KIB)
#define ROWS_TO_BELIEVE 4

static uint32_t *end_of(const gp_buffer *list)
{
    return (uint32_t *)(void *)gp_buffer_end(list);
}

static void end_at(gp_buffer *list, const uint32_t *end)
{
    list->length = (size_t)((const char *)end - list->data);
}

/* The bound that ends the last row which ends at or before this one. */
static uint32_t *row_end_before(const gp_text_window *window, uint32_t *bound)
{
    while (bound > gp_csv_bounds(window) && !gp_is_line_end(window->text[*bound])) {
        bound--;
    }
    return bound;
}

/* Past the limit, a row's cells are listed as one: it is refused whatever they are. */
static void cap_open_row(gp_text_window *window)
{
    uint32_t *last = gp_csv_last_bound(window);
    if (last - gp_csv_bounds(window) <= GP_CSV_MOST_CELLS) {
        return;
    }
    uint32_t *row = row_end_before(window, last);
    if (last - row > GP_CSV_MOST_CELLS) {
        row[GP_CSV_MOST_CELLS] = *last;
        end_at(&window->index, row + GP_CSV_MOST_CELLS + 1);
    }
}

/* The place from which an open quote cannot close. Listing the line ends beyond it would take four
 * times their size, before the record was found too long. Short windows are not searched. */
static size_t past_last_quote(const gp_csv_dialect *dialect, const char *text, size_t length)
{
    if (length < LONG_WINDOW) {
        return length;
    }
    const char *last = memrchr(text, dialect->quote, length);
    return last ? (size_t)(last - text) + 1 : 0;
}

static bool run_kernel(gp_csv_scan *scan, const gp_csv_dialect *dialect, gp_text_window *window,
                       size_t length)
{
    static gp_csv_kernel *const kernels[] = GP_KERNELS(gp_csv_scan_words);
    const uint32_t before_start = UINT32_MAX;
    window->index.length = 0;
    window->extra.length = 0;
    if (!gp_buffer_append(&window->index, &before_start, sizeof before_start)) {
        return false;
    }
    const size_t quotes_end = past_last_quote(dialect, window->text, length);
    size_t from = 0;
    do {
        size_t to = gp_min(from + GP_CSV_PIECE, length);
        size_t room = (to - from + GP_CSV_SLACK) * sizeof(uint32_t);
        if (!gp_buffer_reserve(&window->index, room) || !gp_buffer_reserve(&window->extra, room)) {
            return false;
        }
        scan->ends = end_of(&window->index);
        scan->quoted_line_ends = end_of(&window->extra);
        kernels[dialect->isa](scan, dialect, window->text, from, to);
        end_at(&window->index, scan->ends);
        end_at(&window->extra, scan->quoted_line_ends);
        cap_open_row(window);
        from = to;
    } while (from < length && !(scan->inside && from > quotes_end));
    return true;
}

/* Forgets the quoted line ends from that place on, and returns how many they were. */
static size_t drop_quoted_line_ends(gp_buffer *list, size_t from)
{
    size_t dropped = 0;
    for (; list->length > 0 && end_of(list)[-1] >= from; dropped++) {
        list->length -= sizeof(uint32_t);
    }
    return dropped;
}

size_t gp_csv_index(const gp_csv_dialect *dialect, gp_text_window *window, bool starts_inside)
{
    const char *text = window->text;
    bool half_a_line_end =
        !window->complete && window->length > 0 && text[window->length - 1] == '\r';
    gp_csv_scan scan = {.inside = starts_inside ? UINT64_MAX : 0, .is_unsettled = starts_inside};
    if (!run_kernel(&scan, dialect, window, window->length - half_a_line_end)) {
        return GP_NOT_FOUND;
    }
    uint32_t *last = gp_csv_last_bound(window);
    uint32_t *row_end = row_end_before(window, last);
    window->consumed =
        gp_min((uint32_t)(gp_csv_before_next_row(text, *row_end) + 1), window->length);
    drop_quoted_line_ends(&window->extra, (uint32_t)(*last + 1));
    window->lines_to_open = drop_quoted_line_ends(&window->extra, window->consumed);
    window->lines = scan.rows + window->extra.length / sizeof(uint32_t);
    window->findings = scan.findings;
    *end_of(&window->extra) = UINT32_MAX;
    end_at(&window->index, row_end + 1);
    return scan.rows;
}

gp_csv_row_kind gp_csv_kind_of_row(gp_value text, size_t cells, size_t columns)
{
    if (cells > 1) {
        return text.length == cells - 1 && cells <= GP_CSV_MOST_CELLS ? GP_CSV_EMPTY_ROW
                                                                      : GP_CSV_FILLED_ROW;
    }
    if (text.length == 0 && columns == 1) {
        return GP_CSV_EMPTY_ROW;
    }
    return gp_trimmed(text).length == 0 ? GP_CSV_NO_ROW : GP_CSV_FILLED_ROW;
}

size_t gp_csv_find_bad_quote(const gp_row *row, size_t cells)
{
    for (size_t column = 0; column < cells; column++) {
        gp_value cell = gp_row_span(row, column, 1);
        if (cell.length == 0 || cell.text[0] != row->quote) {
            continue;
        }
        size_t at = 1;
        while (at + 1 < cell.length &&
               (cell.text[at] != row->quote || cell.text[at + 1] == row->quote)) {
            at += cell.text[at] == row->quote ? 2 : 1;
        }
        if (at != cell.length - 1 || cell.text[at] != row->quote) {
            return column;
        }
    }
    return GP_NOT_FOUND;
}

/* Empty rows at the end are taken off the index and listed. Returns how many rows went, or
 * GP_NOT_FOUND if memory ran out. */
static size_t set_trailing_blanks_aside(gp_text_window *window, size_t columns)
{
    size_t rows = 0;
    uint32_t *last = gp_csv_last_bound(window);
    while (last > gp_csv_bounds(window)) {
        uint32_t *before = row_end_before(window, last - 1);
        uint32_t start = gp_csv_before_next_row(window->text, *before) + 1;
        gp_csv_row_kind kind = gp_csv_kind_of_row(gp_bytes(window->text + start, *last - start),
                                                  (size_t)(last - before), columns);
        if (kind == GP_CSV_FILLED_ROW) {
            break;
        }
        if (kind == GP_CSV_EMPTY_ROW &&
            !gp_add_blank_run(&window->blanks_after, (gp_blank_run){.line = rows, .count = 1})) {
            return GP_NOT_FOUND;
        }
        last = before;
        rows++;
    }
    end_at(&window->index, last + 1);
    return rows;
}

/* If every row's worth of bounds ends at a line end, and there are no others, all rows fit. */
static bool is_regular(const gp_text_window *window, size_t rows, size_t columns)
{
    const uint32_t *bounds = gp_csv_bounds(window);
    size_t count = (size_t)(gp_csv_last_bound(window) - bounds);
    if (count != rows * columns) {
        return false;
    }
    bool regular = true;
    if (columns == 1) {
        /* A line of spaces has the right width and is still no record. */
        for (size_t i = 1; i <= count; i++) {
            regular &= !gp_is_blank(window->text[bounds[i] - (bounds[i] > 0)]);
        }
        return regular;
    }
    for (size_t i = columns; i <= count; i += columns) {
        char last = window->text[bounds[i]];
        regular &= (last == '\n') | (last == '\r');
    }
    return regular;
}

static bool scan(const gp_source *source, gp_text_window *window)
{
    const gp_csv_dialect *dialect = source->dialect;
    size_t columns = source->schema->width;
    size_t rows = gp_csv_index(dialect, window, false);
    size_t blanks = rows == GP_NOT_FOUND ? rows : set_trailing_blanks_aside(window, columns);
    if (blanks == GP_NOT_FOUND) {
        return false;
    }
    rows -= blanks;
    window->lines_after_records = blanks;
    window->has_records = rows > 0;
    if (rows == 0) {
        return true;
    }
    window->findings |= is_regular(window, rows, columns) ? 0 : GP_CSV_IRREGULAR;
    window->findings |=
        gp_is_utf8(dialect->isa, window->text, window->consumed) ? 0 : GP_CSV_NOT_UTF8;
    return !(window->findings & GP_CSV_DOUBLED_QUOTES) ||
           gp_buffer_reserve(&window->scratch, window->consumed);
}

/* Supposing that the sample starts inside quotes or not: where its second row starts, and in
 * *doubt how badly that and the next rows fit. */
static size_t second_row(const gp_source *source, gp_text_window *sample, bool inside,
                         size_t *doubt)
{
    size_t rows = gp_csv_index(source->dialect, sample, inside);
    if (rows == 0 || rows == GP_NOT_FOUND) {
        *doubt = SIZE_MAX;
        return GP_NOT_FOUND;
    }
    const uint32_t *bounds = gp_csv_bounds(sample);
    bounds += gp_csv_row_width(sample->text, bounds);
    size_t start = gp_csv_before_next_row(sample->text, *bounds) + 1;
    *doubt = (sample->findings & GP_CSV_TEXT_AFTER_QUOTE) ? ROWS_TO_BELIEVE : rows == 1;
    for (size_t row = 1; row < gp_min(rows, ROWS_TO_BELIEVE); row++) {
        size_t width = gp_csv_row_width(sample->text, bounds);
        *doubt += width != source->schema->width;
        bounds += width;
    }
    return start;
}

static size_t guess_start(const gp_source *source, gp_text_window *window)
{
    const gp_csv_dialect *dialect = source->dialect;
    const char *text = window->text;
    const size_t length = window->length;
    /* A quote at the very start could be anything. */
    size_t skipped = 0;
    while (skipped < length && (text[skipped] == dialect->quote ||
                                (skipped > 0 && text[skipped - 1] == dialect->quote))) {
        skipped++;
    }
    window->text += skipped;
    window->complete = false;
    for (size_t size = SAMPLE;; size *= 8) {
        window->length = gp_min(size, length - skipped);
        size_t doubt_outside;
        size_t doubt_inside = SIZE_MAX;
        size_t start = second_row(source, window, false, &doubt_outside);
        if (doubt_outside > 0) {
            size_t start_inside = second_row(source, window, true, &doubt_inside);
            start = doubt_inside < doubt_outside ? start_inside : start;
        }
        bool whole = window->length == length - skipped;
        if (whole || gp_min(doubt_inside, doubt_outside) == 0 ||
            (start != GP_NOT_FOUND && size > SAMPLE)) {
            return start == GP_NOT_FOUND ? start : start + skipped;
        }
    }
}

const gp_syntax gp_csv_syntax = {
    .guess_start = guess_start,
    .scan = scan,
    .records = gp_csv_records,
    .can_be_cut = true,
    .unfinished = GP_CSV_UNFINISHED,
    .return_ends_line = true,
};
