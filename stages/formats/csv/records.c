/* The records of a scanned window. */
#include "lib/base/text.h"
#include "lib/genpipe/stage.h"
#include "stages/formats/csv/scan.h"

struct csv_records {
    const gp_source *source;
    gp_window *window;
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
};

static gp_value null_cell(const gp_record *record, size_t column)
{
    (void)record;
    (void)column;
    return gp_null();
}

static void start(struct csv_records *f)
{
    const gp_csv_dialect *dialect = f->source->dialect;
    gp_window *window = f->window;
    f->blank = (gp_record){
        .schema = f->source->schema,
        .form = GP_FORM_CUSTOM,
        .cell = null_cell,
        .file = f->source->stream->name,
    };
    f->record = f->blank;
    f->record.form = GP_FORM_ROW;
    f->record.row_is_source = true;
    f->record.row = (gp_row){
        .text = window->text,
        .scratch = window->findings & GP_CSV_DOUBLED_QUOTES ? window->scratch.data : NULL,
        .delimiter = dialect->delimiter,
        .quote = dialect->quote,
    };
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

static uint64_t line_ends_in(const char *text, size_t length)
{
    uint64_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'));
    }
    return count;
}

/* Rejects the row if anything is wrong with it. True if the row is good; else see gp_live. */
static bool check_row(gp_gen *g, const struct csv_records *f, size_t cells, gp_value text)
{
    const gp_row *row = &f->record.row;
    unsigned findings = f->window->findings;
    gp_record bad = f->blank;
    bad.line = f->record.line;
    bad.source = text;
    if (text.length > f->source->max_record) {
        return gp_raise(g, gp_record_too_long(f->source, bad.line, false));
    }
    size_t column =
        findings & GP_CSV_TEXT_AFTER_QUOTE ? gp_csv_find_bad_quote(row, cells) : GP_NOT_FOUND;
    size_t valid =
        findings & GP_CSV_NOT_UTF8 ? gp_utf8_prefix(text.text, text.length) : text.length;
    if (column != GP_NOT_FOUND) {
        gp_value cell = gp_row_span(row, column, 1);
        bad.line += line_ends_in(text.text, (size_t)(cell.text - text.text));
        gp_reject(g, &bad,
                  "cell %zu has text after its closing quote: %s (a quote inside quotes is "
                  "written twice)",
                  column + 1, gp_excerpt_of(cell).text);
    } else if (valid < text.length) {
        bad.line += line_ends_in(text.text, valid);
        gp_reject(g, &bad,
                  "byte 0x%02X is not UTF-8 (name the encoding, as in parse --encoding "
                  "windows-1252)",
                  (unsigned char)text.text[valid]);
    } else if (cells != f->columns) {
        gp_reject(g, &bad,
                  "the row has %zu cell%s but the header has %zu (to take such rows: parse "
                  "--ragged)",
                  cells, cells == 1 ? "" : "s", f->columns);
    } else {
        return true;
    }
    return false;
}

/* The next row of a window that needs a closer look, or NULL if it is not a record. */
static const gp_record *take_row_carefully(gp_gen *g, struct csv_records *f)
{
    size_t cells = gp_csv_row_width(f->record.row.text, f->next);
    uint32_t *bounds = take_row(f, cells);
    gp_value text = gp_row_span(&f->record.row, 0, cells);
    gp_csv_row_kind kind = gp_csv_kind_of_row(text, cells, f->columns);
    f->count += kind != GP_CSV_NO_ROW;
    if (kind == GP_CSV_EMPTY_ROW) {
        f->blank.line = f->record.line;
        return &f->blank;
    }
    if (kind == GP_CSV_NO_ROW || !check_row(g, f, cells, text)) {
        return NULL;
    }
    unmark_empty_record(f, bounds);
    return &f->record;
}

static bool needs_care(const struct csv_records *f)
{
    unsigned faults = GP_CSV_TEXT_AFTER_QUOTE | GP_CSV_NOT_UTF8 | GP_CSV_IRREGULAR;
    return (f->window->findings & faults) || f->window->consumed > f->source->max_record;
}

/* With one column, a line of spaces has the right width and is still no record. */
GP_HOT_INLINE bool may_be_blank(const struct csv_records *f)
{
    return f->columns == 1 && gp_is_blank(f->record.row.text[f->next[1] - (f->next[1] > 0)]);
}

/* Moves `blank` to the next empty row that earlier windows have left to this one, if any. */
static bool take_earlier_blank(struct csv_records *f)
{
    const gp_buffer *runs = &f->window->blanks_before;
    if (f->blanks.count == 0) {
        if (f->runs_taken == gp_count_blank_runs(runs)) {
            return false;
        }
        f->blanks = gp_blank_runs(runs)[f->runs_taken++];
    }
    f->blanks.count--;
    f->blank.line = f->blanks.line++;
    f->count++;
    return true;
}

GP_GENERATOR(csv_records, struct csv_records, g, f)
{
    GP_BEGIN(g);
    start(f);
    while (take_earlier_blank(f)) {
        GP_YIELD(g, gp_record_value(&f->blank));
    }
    while (f->next < f->last) {
        if (!needs_care(f)) {
            while (f->next < f->last && !may_be_blank(f)) {
                unmark_empty_record(f, take_row(f, f->columns));
                f->count++;
                GP_YIELD(g, gp_record_value(&f->record));
            }
        }
        const gp_record *record;
        record = f->next < f->last ? take_row_carefully(g, f) : NULL;
        GP_REQUIRE(g, record || gp_live(g));
        if (record) {
            GP_YIELD(g, gp_record_value(record));
        }
    }
    GP_RETURN(g, gp_int(f->count));
    GP_END(g);
}

gp_gen *gp_csv_records(const gp_source *source, gp_window *window)
{
    return GP_NEW(csv_records, .source = source, .window = window);
}
