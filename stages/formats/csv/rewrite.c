#include "stages/formats/csv/rewrite.h"

#include "lib/base/text.h"
#include "stages/formats/text.h"
#include "stages/formats/write/cells.h"

struct rewriter {
    const gp_csv_dialect *dialect;
    gp_buffer *out;
    gp_gen *padded_cells; /* NULL until libcsv has to split a line */
    gp_buffer unescaped;  /* a line for libcsv, or else the cell so far */

    /* Of the row in hand. */
    uint64_t lines; /* that it has used up */
    size_t cells;
    uint64_t cell_line; /* on which the next cell starts */
};

/* With a delimiter after it, of which the last becomes the line end. */
static bool put_cell(struct rewriter *r, gp_value cell, bool quoted)
{
    const gp_csv_dialect *dialect = r->dialect;
    if (!gp_buffer_reserve(r->out, 2 * (size_t)cell.length + 3)) {
        return false;
    }
    char *out = gp_buffer_end(r->out);
    quoted = quoted || gp_holds_special(cell, (gp_specials){dialect->delimiter, dialect->quote});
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

/* libcsv knows only doubled quotes. */
static gp_value with_doubled_quotes(struct rewriter *r, gp_value line)
{
    char *out = r->unescaped.data;
    for (const char *at = line.text; at < line.text + line.length; at++) {
        if (gp_csv_is_escape(r->dialect, at) && *++at == r->dialect->quote) {
            *out++ = *at;
        }
        *out++ = *at;
    }
    return gp_span(GP_TEXT, r->unescaped.data, (size_t)(out - r->unescaped.data));
}

static gp_csv_outcome split_padded(struct rewriter *r, gp_value line)
{
    if (!r->padded_cells) {
        r->padded_cells = gp_csv_padded_cells(r->dialect, r->out->budget);
        if (gp_next(r->padded_cells) != GP_ITEM) {
            return GP_CSV_NO_MEMORY;
        }
    }
    gp_status status =
        gp_send(r->padded_cells, r->dialect->escape ? with_doubled_quotes(r, line) : line);
    for (; status == GP_ITEM; status = gp_next(r->padded_cells)) {
        gp_value item = gp_current(r->padded_cells);
        if (item.kind == GP_INT) {
            return (gp_csv_outcome)item.integer;
        }
        bool was_quoted = item.kind != GP_NULL && (item.length == 0 || gp_is_blank(item.text[0]));
        if (!put_cell(r, item, was_quoted)) {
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
        if (gp_csv_is_escape(r->dialect, at) || (at[0] == quote && at[1] == quote)) {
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
    for (; !gp_csv_ends_cell(r->dialect, *at); at++) {
        at += gp_csv_is_escape(r->dialect, at);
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
        if (!gp_csv_ends_cell(dialect, *at)) {
            return GP_CSV_ROW_IS_BAD;
        }
        if (!put_cell(r, cell, quoted)) {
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

/* For a line with no quote and no escape. */
static gp_csv_outcome put_trimmed(struct rewriter *r, gp_value text)
{
    if (!gp_buffer_reserve(r->out, (size_t)text.length + 1)) {
        return GP_CSV_NO_MEMORY;
    }
    const char delimiter = r->dialect->delimiter;
    const char *end = text.text + text.length;
    char *out = gp_buffer_end(r->out);
    for (const char *at = text.text; at <= end;) {
        const char *cell_end = gp_find_either(at, end, delimiter, delimiter);
        gp_value cell = gp_trimmed(gp_bytes(at, (size_t)(cell_end - at)));
        gp_copy_short(out, cell.text, cell.length);
        out += cell.length;
        *out++ = delimiter;
        at = cell_end + 1;
    }
    r->out->length = (size_t)(out - r->out->data);
    return GP_CSV_ROW_ENDED;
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
        if (is_blank || (!holds(text, dialect->quote) && !holds(text, dialect->escape))) {
            return dialect->trim && !is_blank ? put_trimmed(r, text) : put_whole(r, text);
        }
    }
    if (!gp_buffer_reserve(&r->unescaped, line.length)) {
        return GP_CSV_NO_MEMORY;
    }
    bool for_libcsv = dialect->trim && dialect->quote != GP_CSV_NO_QUOTE;
    return for_libcsv ? split_padded(r, line) : split_unpadded(r, line);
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

static bool copy_plain_rows(struct rewriter *r, gp_text_window *window)
{
    const char *text = window->text + window->consumed;
    size_t length = gp_csv_plain_rows(r->dialect, text, window->length - window->consumed);
    window->consumed += length;
    return gp_buffer_append(r->out, text, length);
}

bool gp_csv_rewrite(const gp_csv_dialect *dialect, gp_text_window *window)
{
    gp_budget *budget = window->rewritten.budget;
    struct rewriter r = {.dialect = dialect, .out = &window->rewritten, .unescaped.budget = budget};
    window->rewritten.length = 0;
    window->faults.length = 0;
    window->consumed = 0;
    bool changed = false;
    gp_csv_outcome outcome;
    do {
        outcome = copy_plain_rows(&r, window) ? take_row(&r, window) : GP_CSV_NO_MEMORY;
        changed |= outcome == GP_CSV_ROW_ENDED;
    } while (outcome == GP_CSV_ROW_ENDED);
    window->lines_to_open = r.cell_line;
    gp_unref(r.padded_cells);
    gp_buffer_free(&r.unescaped);
    const gp_csv_fault end = {.row_start = UINT32_MAX};
    return outcome != GP_CSV_NO_MEMORY &&
           (!changed || gp_buffer_append(&window->faults, &end, sizeof end));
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
