/* The records of a scanned window. */
#include "lib/base/text.h"
#include "lib/genpipe/stage.h"
#include "stages/formats/csv/rewrite.h"
#include "stages/formats/text.h"

#include <stdio.h>

struct csv_records {
    const gp_source *source;
    gp_text_window *window;
    gp_record record;
    uint32_t *next; /* the bound before the next row */
    const uint32_t *last;
    const uint32_t *quoted_line_end;
    uint64_t next_line;
    size_t columns;
    bool has_returns;
    int64_t count;
    size_t runs_taken;
    gp_blank_run blanks;
    gp_record blank;

    /* For the rows that need care. */
    const gp_csv_fault *fault; /* the next one; NULL unless the text was rewritten */
    size_t source_start;       /* of the next row, before it was rewritten */
    gp_record odd;
    size_t cells; /* of that row */
    gp_buffer listing;
};

static gp_value null_cell(const gp_record *record, size_t column)
{
    (void)record;
    (void)column;
    return gp_null();
}

static gp_value padded_cell(const gp_record *record, size_t column)
{
    const struct csv_records *f = record->state;
    return column < f->cells ? gp_row_cell(&f->record.row, column) : gp_null();
}

bool gp_csv_list_numbered(gp_buffer *listing, size_t from, size_t to)
{
    bool listed = true;
    for (size_t column = from; listed && column < to; column++) {
        gp_spelling name;
        (void)snprintf(name.text, sizeof name.text, "c%zu", column + 1);
        listed = gp_list_name(listing, gp_string(name.text));
    }
    return listed;
}

static void start(struct csv_records *f)
{
    const gp_csv_dialect *dialect = f->source->dialect;
    gp_text_window *window = f->window;
    f->blank = (gp_record){
        .schema = f->source->schema,
        .form = GP_FORM_CUSTOM,
        .cell = null_cell,
        .file = f->source->stream->name,
    };
    f->record = f->blank;
    f->record.form = GP_FORM_ROW;
    f->record.row_is_source = true;
    f->fault = gp_csv_needs_rewriting(dialect) ? gp_csv_faults(window) : NULL;
    f->record.row =
        gp_csv_row_of(dialect, f->fault ? window->rewritten.data : window->text,
                      window->findings & GP_CSV_DOUBLED_QUOTES ? window->scratch.data : NULL);
    f->next = gp_csv_bounds(window);
    f->last = gp_csv_last_bound(window);
    f->quoted_line_end = (const uint32_t *)(void *)window->extra.data;
    f->next_line = window->first_line;
    f->columns = f->source->schema->width;
    f->has_returns = window->findings & GP_CSV_CARRIAGE_RETURNS;
}

/* The index is changed in place: the end of the last row is not needed any more. */
GP_HOT_INLINE uint32_t *take_row(struct csv_records *f, size_t cells)
{
    uint32_t *bounds = f->next;
    if (f->has_returns) {
        bounds[0] = gp_csv_before_next_row(f->record.row.text, bounds[0]);
    }
    f->next += cells;
    f->record.row.bounds = bounds;
    f->record.line = f->next_line++;
    while (GP_UNLIKELY(*f->quoted_line_end < bounds[cells])) {
        f->quoted_line_end++;
        f->next_line++;
    }
    return bounds;
}

/* A record of only empty cells is written with "" first. That is not an empty text. */
GP_HOT_INLINE void unmark_empty_record(const struct csv_records *f, uint32_t *bounds)
{
    if (GP_UNLIKELY(bounds[f->columns] - bounds[0] == f->columns + 2) &&
        bounds[1] - bounds[0] == 3 &&
        f->record.row.text[(uint32_t)(bounds[0] + 1)] == f->record.row.quote) {
        bounds[0] += 2;
    }
}

/* A rewritten row has as many lines as its source. */
static gp_value take_source(struct csv_records *f)
{
    const gp_text_window *window = f->window;
    size_t start = f->source_start;
    for (uint64_t line = f->record.line; line < f->next_line; line++) {
        f->source_start += gp_line_length(window->text + f->source_start,
                                          window->consumed - f->source_start, true);
    }
    return gp_without_line_end(gp_bytes(window->text + start, f->source_start - start));
}

/* Returns false. The cell starts so many lines into the row. */
static bool reject_bad_quote(gp_gen *g, const struct csv_records *f, size_t cell, uint64_t lines,
                             gp_value shown)
{
    gp_record bad = f->odd;
    bad.line += lines;
    gp_reject(g, &bad, "cell %zu has %s: %s (a quote inside quotes is written twice)", cell + 1,
              gp_csv_quote_fault(f->source->dialect), gp_excerpt_of(shown).text);
    return false;
}

static bool fail_too_wide(gp_gen *g, const struct csv_records *f)
{
    gp_place place = {f->odd.file, f->odd.line, "parse"};
    return gp_raise(
        g, gp_error_new(GP_EDATA, place, "the row has more than %d columns", GP_MAX_COLUMNS));
}

/* Rejects the row if anything is wrong with its text. True if it is good; else see gp_live. */
static bool check_text(gp_gen *g, struct csv_records *f)
{
    const gp_row *row = &f->record.row;
    unsigned findings = f->window->findings;
    gp_value text = f->odd.source;
    if (text.length > f->source->max_record) {
        return gp_raise(g, gp_record_too_long(f->source, f->odd.line, false));
    }
    if (f->cells > GP_CSV_MOST_CELLS) {
        return fail_too_wide(g, f);
    }
    if (f->fault && f->fault->row_start == (size_t)(text.text - f->window->text)) {
        const gp_csv_fault *fault = f->fault++;
        return reject_bad_quote(g, f, fault->cell, fault->line, text);
    }
    size_t column =
        findings & GP_CSV_TEXT_AFTER_QUOTE ? gp_csv_find_bad_quote(row, f->cells) : GP_NOT_FOUND;
    if (column != GP_NOT_FOUND) {
        gp_value cell = gp_row_span(row, column, 1);
        uint64_t lines = gp_count_line_ends(text.text, (size_t)(cell.text - text.text));
        return reject_bad_quote(g, f, column, lines, cell);
    }
    size_t valid =
        findings & GP_CSV_NOT_UTF8 ? gp_utf8_prefix(text.text, text.length) : text.length;
    if (valid < text.length) {
        gp_reject_bad_byte(g, &f->odd, valid);
    }
    return valid == text.length;
}

/* The header's names, and then numbered ones. */
static bool widen(gp_gen *g, struct csv_records *f)
{
    gp_value names = f->source->schema->listing;
    if (f->cells > GP_MAX_COLUMNS) {
        return fail_too_wide(g, f);
    }
    if (!f->listing.data && !gp_keep_buffer(g, &f->listing)) {
        return false;
    }
    f->listing.length = 0;
    bool listed = gp_buffer_append(&f->listing, names.text, names.length) &&
                  gp_csv_list_numbered(&f->listing, f->columns, f->cells);
    f->odd.schema =
        listed ? gp_shape_of(&f->window->shapes, f->listing.data, f->listing.length, true) : NULL;
    return f->odd.schema || gp_fail_memory(g);
}

static const char *fix_for_width(const gp_csv_dialect *dialect, gp_value row)
{
    if (gp_looks_like_utf16(row)) {
        return GP_UTF16_HINT;
    }
    if (dialect->quote == GP_CSV_NO_QUOTE && memchr(row.text, '"', row.length)) {
        return "if quotes enclose its cells: parse csv --delimiter tab";
    }
    return "to take such rows: parse --ragged";
}

/* For a row that does not have the header's width. False if it is no record; then see gp_live. */
static bool fit_width(gp_gen *g, struct csv_records *f)
{
    const gp_csv_dialect *dialect = f->source->dialect;
    if (dialect->spare_cell && f->cells == f->columns + 1 &&
        gp_trimmed(gp_row_span(&f->record.row, f->columns, 1)).length == 0) {
        return true;
    }
    if (!dialect->ragged) {
        gp_reject(g, &f->odd, "the row has %zu cell%s but the header has %zu (%s)", f->cells,
                  f->cells == 1 ? "" : "s", f->columns, fix_for_width(dialect, f->odd.source));
        return false;
    }
    if (f->cells > f->columns) {
        return widen(g, f);
    }
    f->odd.form = GP_FORM_CUSTOM;
    f->odd.cell = padded_cell;
    f->odd.state = f;
    return true;
}

/* An empty row may have been left by an earlier block, so its source text is made anew. */
static const gp_record *blank_at(gp_gen *g, struct csv_records *f, uint64_t line)
{
    if (f->blank.source.kind == GP_NULL) {
        char *delimiters = gp_alloc(g, f->columns, 1);
        if (!delimiters) {
            return NULL;
        }
        memset(delimiters, f->record.row.delimiter, f->columns - 1);
        f->blank.source = gp_span(GP_TEXT, delimiters, f->columns - 1);
    }
    f->blank.line = line;
    return &f->blank;
}

/* The next row of a window that needs a closer look, or NULL if it is not a record. */
static const gp_record *take_row_carefully(gp_gen *g, struct csv_records *f)
{
    f->cells = gp_csv_row_width(f->record.row.text, f->next);
    uint32_t *bounds = take_row(f, f->cells);
    gp_value text = gp_row_span(&f->record.row, 0, f->cells);
    gp_value source = f->fault ? take_source(f) : text;
    gp_csv_row_kind kind = gp_csv_kind_of_row(text, f->cells, f->columns);
    f->count += kind != GP_CSV_NO_ROW;
    if (kind != GP_CSV_FILLED_ROW) {
        return kind == GP_CSV_EMPTY_ROW ? blank_at(g, f, f->record.line) : NULL;
    }
    f->odd = f->record;
    f->odd.source = source;
    f->odd.row_is_source = false;
    if (!check_text(g, f) || (f->cells != f->columns && !fit_width(g, f))) {
        return NULL;
    }
    if (f->cells == f->columns) {
        unmark_empty_record(f, bounds);
    }
    return &f->odd;
}

static bool needs_care(const struct csv_records *f)
{
    unsigned faults = GP_CSV_TEXT_AFTER_QUOTE | GP_CSV_NOT_UTF8 | GP_CSV_IRREGULAR;
    return (f->window->findings & faults) || f->fault ||
           f->window->consumed > f->source->max_record;
}

/* Nearly every row comes from here, so it is a body of its own, with few registers to save. */
GP_GENERATOR(fitting_rows, struct csv_records, g, f)
{
    GP_BEGIN(g);
    while (f->next < f->last) {
        unmark_empty_record(f, take_row(f, f->columns));
        GP_YIELD(g, gp_record_value(&f->record));
    }
    GP_END(g);
}

/* Moves `blank` to the next empty row that earlier windows have left to this one, if any. */
static bool take_earlier_blank(gp_gen *g, struct csv_records *f)
{
    const gp_buffer *runs = &f->window->blanks_before;
    if (f->blanks.count == 0) {
        if (f->runs_taken == gp_count_blank_runs(runs)) {
            return false;
        }
        f->blanks = gp_blank_runs(runs)[f->runs_taken++];
    } else {
        f->blanks.line += f->blanks.step;
    }
    f->blanks.count--;
    f->count++;
    return blank_at(g, f, f->blanks.line) != NULL;
}

GP_GENERATOR(csv_records, struct csv_records, g, f)
{
    GP_BEGIN(g);
    start(f);
    while (take_earlier_blank(g, f)) {
        GP_YIELD(g, gp_record_value(&f->blank));
    }
    GP_REQUIRE(g, gp_live(g));
    if (!needs_care(f)) {
        GP_YIELD_FROM(g, gp_new(&fitting_rows_generator, f));
        GP_RETURN(g, gp_int(f->count + (f->last - f->next) / (ptrdiff_t)f->columns));
    }
    while (f->next < f->last) {
        const gp_record *record;
        record = take_row_carefully(g, f);
        GP_REQUIRE(g, record || gp_live(g));
        if (record) {
            GP_YIELD(g, gp_record_value(record));
        }
    }
    GP_RETURN(g, gp_int(f->count));
    GP_END(g);
}

gp_gen *gp_csv_records(const gp_source *source, gp_text_window *window)
{
    return GP_NEW(csv_records, .source = source, .window = window);
}
