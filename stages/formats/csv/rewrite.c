#include "stages/formats/csv/rewrite.h"

#include "lib/base/text.h"
#include "stages/formats/text.h"

struct rewriter {
    const gp_csv_dialect *dialect;
    gp_buffer *out;
    gp_gen *padded_cells; /* NULL unless libcsv splits the lines */
    gp_buffer unescaped;  /* a line for libcsv, or else the cell so far */

    /* Of the row in hand. */
    uint64_t lines; /* that it has used up */
    size_t cells;
    uint64_t cell_line; /* on which the next cell starts */
};

static bool needs_quotes(const gp_csv_dialect *dialect, gp_value cell)
{
    if (dialect->quote == GP_CSV_NO_QUOTE || cell.kind == GP_NULL) {
        return false;
    }
    bool special = cell.length == 0 || gp_is_blank(cell.text[0]);
    for (size_t i = 0; i < cell.length; i++) {
        char c = cell.text[i];
        special |= (c == dialect->delimiter) | (c == dialect->quote) | (c == '\n') | (c == '\r');
    }
    return special;
}

/* With a delimiter after it, of which the last becomes the line end. */
static bool put_cell(struct rewriter *r, gp_value cell)
{
    const gp_csv_dialect *dialect = r->dialect;
    if (!gp_buffer_reserve(r->out, 2 * (size_t)cell.length + 3)) {
        return false;
    }
    char *out = gp_buffer_end(r->out);
    bool quoted = needs_quotes(dialect, cell);
    if (quoted) {
        *out++ = dialect->quote;
    }
    for (size_t i = 0; i < cell.length; i++) {
        *out++ = cell.text[i];
        if (cell.text[i] == dialect->quote) {
            *out++ = dialect->quote;
        }
    }
    if (quoted) {
        *out++ = dialect->quote;
    }
    *out++ = dialect->delimiter;
    r->out->length = (size_t)(out - r->out->data);
    r->cells++;
    r->cell_line = r->lines;
    return true;
}

/* The line's end comes after anything that is asked about here. */
static bool is_escape(const gp_csv_dialect *dialect, const char *at)
{
    return dialect->escape && at[0] == dialect->escape && !gp_is_line_end(at[1]) &&
           (at[1] == dialect->quote || at[1] == dialect->escape);
}

static bool ends_cell(const gp_csv_dialect *dialect, char c)
{
    return c == dialect->delimiter || gp_is_line_end(c);
}

/* libcsv knows only doubled quotes. */
static gp_value with_doubled_quotes(struct rewriter *r, gp_value line)
{
    char *out = r->unescaped.data;
    for (const char *at = line.text; at < line.text + line.length; at++) {
        if (is_escape(r->dialect, at) && *++at == r->dialect->quote) {
            *out++ = *at;
        }
        *out++ = *at;
    }
    return gp_span(GP_TEXT, r->unescaped.data, (size_t)(out - r->unescaped.data));
}

static gp_csv_outcome split_padded(struct rewriter *r, gp_value line)
{
    gp_status status =
        gp_send(r->padded_cells, r->dialect->escape ? with_doubled_quotes(r, line) : line);
    for (; status == GP_ITEM; status = gp_next(r->padded_cells)) {
        gp_value item = gp_current(r->padded_cells);
        if (item.kind == GP_INT) {
            return (gp_csv_outcome)item.integer;
        }
        if (!put_cell(r, item)) {
            break;
        }
    }
    return GP_CSV_NO_MEMORY;
}

/* Adds to the cell so far. Returns what follows the closing quote, or NULL if there is none. */
static const char *take_quoted(struct rewriter *r, const char *at, const char *end)
{
    char quote = r->dialect->quote;
    for (; at < end; at++) {
        if (is_escape(r->dialect, at) || (at[0] == quote && at[1] == quote)) {
            at++;
        } else if (*at == quote) {
            return at + 1;
        }
        r->unescaped.data[r->unescaped.length++] = *at;
    }
    return NULL;
}

static const char *take_bare(struct rewriter *r, const char *at)
{
    for (; !ends_cell(r->dialect, *at); at++) {
        at += is_escape(r->dialect, at);
        r->unescaped.data[r->unescaped.length++] = *at;
    }
    return at;
}

static gp_csv_outcome split_unpadded(struct rewriter *r, gp_value line)
{
    const gp_csv_dialect *dialect = r->dialect;
    bool resumed = r->lines > 0;
    for (const char *at = line.text;; at++, resumed = false) {
        bool quoted = resumed || (*at == dialect->quote && !gp_is_line_end(*at));
        at = quoted ? take_quoted(r, at + !resumed, line.text + line.length) : take_bare(r, at);
        if (!at) {
            return GP_CSV_ROW_GOES_ON;
        }
        gp_value cell = gp_span(GP_TEXT, r->unescaped.data, r->unescaped.length);
        cell = dialect->trim ? gp_trimmed(cell) : cell;
        r->unescaped.length = 0;
        if (!ends_cell(dialect, *at)) {
            return GP_CSV_ROW_IS_BAD;
        }
        if (!put_cell(r, quoted || cell.length > 0 ? cell : gp_null())) {
            return GP_CSV_NO_MEMORY;
        }
        if (gp_is_line_end(*at)) {
            return GP_CSV_ROW_ENDED;
        }
    }
}

static bool holds(gp_value text, char c)
{
    return c != '\0' && memchr(text.text, c, text.length) != NULL;
}

static gp_csv_outcome put_whole(struct rewriter *r, gp_value text)
{
    return gp_buffer_append(r->out, text.text, text.length) && gp_buffer_put(r->out, '\n')
               ? GP_CSV_ROW_ENDED
               : GP_CSV_NO_MEMORY;
}

static gp_csv_outcome take_line(struct rewriter *r, gp_value line)
{
    const gp_csv_dialect *dialect = r->dialect;
    if (r->lines == 0) {
        gp_value text = gp_without_line_end(line);
        if (dialect->comment && line.text[0] == dialect->comment) {
            return put_whole(r, gp_string(" ")); /* unlike an empty line, that is never a cell */
        }
        bool is_blank = gp_trimmed(text).length == 0 && !holds(text, dialect->delimiter);
        if (is_blank ||
            (!dialect->trim && !holds(text, dialect->quote) && !holds(text, dialect->escape))) {
            return put_whole(r, text);
        }
    }
    if (!gp_buffer_reserve(&r->unescaped, line.length)) {
        return GP_CSV_NO_MEMORY;
    }
    return r->padded_cells ? split_padded(r, line) : split_unpadded(r, line);
}

/* One quoted cell, on as many lines as the bad row has. */
static bool put_stand_in(struct rewriter *r)
{
    bool put = gp_buffer_put(r->out, r->dialect->quote);
    for (uint64_t line = 1; put && line < r->lines; line++) {
        put = gp_buffer_put(r->out, '\n');
    }
    return put && gp_buffer_put(r->out, r->dialect->quote) && gp_buffer_put(r->out, '\n');
}

static gp_csv_outcome take_row(struct rewriter *r, gp_text_window *window)
{
    size_t start = r->out->length;
    size_t at = window->consumed;
    gp_csv_outcome outcome = GP_CSV_ROW_GOES_ON;
    r->cells = 0;
    r->cell_line = 0;
    for (r->lines = 0; outcome == GP_CSV_ROW_GOES_ON; r->lines++) {
        size_t length = gp_line_length(window->text + at, window->length - at, window->complete);
        if (length == GP_NOT_FOUND) {
            r->out->length = start;
            return outcome;
        }
        outcome = take_line(r, gp_span(GP_TEXT, window->text + at, length));
        at += length;
    }
    gp_csv_fault fault = {(uint32_t)window->consumed, (uint32_t)r->cells, (uint32_t)r->cell_line};
    window->consumed = at;
    if (outcome == GP_CSV_ROW_ENDED) {
        gp_buffer_end(r->out)[-1] = '\n';
        return outcome;
    }
    r->out->length = start;
    bool noted = outcome == GP_CSV_ROW_IS_BAD && put_stand_in(r) &&
                 gp_buffer_append(&window->faults, &fault, sizeof fault);
    return noted ? GP_CSV_ROW_ENDED : GP_CSV_NO_MEMORY;
}

bool gp_csv_rewrite(const gp_csv_dialect *dialect, gp_text_window *window)
{
    gp_budget *budget = window->rewritten.budget;
    struct rewriter r = {.dialect = dialect, .out = &window->rewritten, .unescaped.budget = budget};
    window->rewritten.length = 0;
    window->faults.length = 0;
    window->consumed = 0;
    bool started = gp_buffer_reserve(r.out, 0);
    if (started && dialect->trim && dialect->quote != GP_CSV_NO_QUOTE) {
        r.padded_cells = gp_csv_padded_cells(dialect, budget);
        started = gp_next(r.padded_cells) == GP_ITEM;
    }
    gp_csv_outcome outcome = started ? GP_CSV_ROW_ENDED : GP_CSV_NO_MEMORY;
    while (outcome == GP_CSV_ROW_ENDED) {
        outcome = take_row(&r, window);
    }
    window->lines_to_open = r.cell_line;
    gp_unref(r.padded_cells);
    gp_buffer_free(&r.unescaped);
    const gp_csv_fault end = {.row_start = UINT32_MAX};
    return outcome != GP_CSV_NO_MEMORY && gp_buffer_append(&window->faults, &end, sizeof end);
}

/* The scanner is shown the rewritten text, and the blocks go on seeing the input. */
static bool scan(const gp_source *source, gp_text_window *window)
{
    if (!gp_csv_rewrite(source->dialect, window)) {
        return false;
    }
    const gp_text_window input = *window;
    window->text = window->rewritten.data;
    window->length = window->rewritten.length;
    bool scanned = gp_csv_syntax.scan(source, window);
    window->text = input.text;
    window->length = input.length;
    window->consumed = input.consumed;
    window->lines_to_open = input.lines_to_open;
    return scanned;
}

const gp_syntax gp_csv_rewritten_syntax = {
    .guess_start = gp_guess_next_line,
    .scan = scan,
    .records = gp_csv_records,
    .can_be_cut = true,
    .unfinished = GP_CSV_UNFINISHED,
    .return_ends_line = true,
};
