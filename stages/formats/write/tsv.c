/* Writing TSV and lines. Neither has escapes, so a cell that would need one is refused. */
#include "lib/base/text.h"
#include "stages/formats/write/cells.h"
#include "stages/formats/write/writer.h"

/* Leaves *refused as the first column that cannot be written, or GP_NO_COLUMN. */
static bool append_cells(const gp_record *record, char delimiter, gp_buffer *out, size_t *refused)
{
    const gp_specials specials = {delimiter, delimiter};
    const size_t start = out->length;
    const size_t width = record->schema->width;
    *refused = GP_NO_COLUMN;
    for (size_t column = 0; column < width;) {
        const gp_stretch stretch = gp_stretch_at(record, column);
        const size_t end = column + stretch.count;
        if (stretch.row) {
            gp_value span = gp_row_span(stretch.row, stretch.first, stretch.count);
            if (!gp_buffer_reserve(out, span.length)) {
                return false;
            }
            if (gp_copy_bare_cells(gp_buffer_end(out), stretch.row, span, specials)) {
                gp_keep_and_put(out, span.length, delimiter);
                column = end;
            }
        }
        for (; column < end; column++) {
            gp_spelling room;
            gp_value cell = stretch.row ? gp_read_cell(record, column) : stretch.value;
            gp_value text = gp_has_text(cell) ? cell : gp_value_text(cell, &room);
            if (gp_holds_special(text, specials)) {
                out->length = start;
                *refused = column;
                return true;
            }
            if (!gp_append_and_put(out, text, delimiter)) {
                return false;
            }
        }
    }
    if (width > 0) {
        gp_buffer_end(out)[-1] = '\n';
    }
    return true;
}

/* Readers skip a line of spaces, which only a record of one cell can make. */
static bool is_spaces(gp_value line)
{
    return line.length > 0 && line.text[0] == ' ' && gp_trimmed(line).length == 0;
}

static bool append_row(gp_gen *g, void *state, const gp_record *record, gp_buffer *out)
{
    bool is_tsv = ((const gp_writing *)state)->writer == &gp_tsv_writer;
    const size_t start = out->length;
    size_t refused;
    if (!append_cells(record, is_tsv ? '\t' : '\n', out, &refused)) {
        return gp_fail_memory(g);
    }
    if (record->schema->width == 1 && is_tsv && refused == GP_NO_COLUMN &&
        is_spaces(gp_bytes(out->data + start, out->length - start - 1))) {
        out->length = start;
        return gp_reject(g, record,
                         "%s is only spaces, which TSV takes for a blank line (to quote it: format "
                         "csv --delimiter tab)",
                         gp_excerpt_of(record->schema->names[0]).text);
    }
    return refused == GP_NO_COLUMN ||
           gp_reject(
               g, record, "%s is \"%s\", and %s",
               gp_excerpt_of(record->schema->names[refused]).text,
               gp_excerpt_of(gp_read_cell(record, refused)).text,
               is_tsv
                   ? "TSV cannot hold a tab or a line end (to quote it: format csv --delimiter tab)"
                   : "a line cannot hold a line end (to quote it: format csv)");
}

/* A name in quotes would make a reader take the file for CSV. */
static bool append_header(gp_gen *g, gp_writing *writing, gp_buffer *out)
{
    const gp_record names = gp_names_record(writing->schema);
    size_t refused = GP_NO_COLUMN;
    if (writing->no_header) {
        return true;
    }
    if (!append_cells(&names, '\t', out, &refused)) {
        return gp_fail_memory(g);
    }
    if (out->length > 0 && gp_trimmed(gp_bytes(out->data, out->length - 1)).length == 0) {
        return gp_fail(g, GP_EDATA,
                       "TSV cannot hold a header of only blank names (to quote it: format csv "
                       "--delimiter tab)");
    }
    for (size_t i = 0; i < writing->schema->width; i++) {
        gp_value name = writing->schema->names[i];
        if (i == refused || (i == 0 && gp_starts_with_bom(writing->schema)) ||
            (name.length >= 2 && name.text[0] == '"' && name.text[name.length - 1] == '"')) {
            return gp_fail(
                g, GP_EDATA,
                "TSV cannot hold the name \"%s\" (to quote it: format csv --delimiter tab)",
                gp_excerpt_of(name).text);
        }
    }
    return out->length == 0 || gp_protect_header(out, 0, "\n") || gp_fail_memory(g);
}

static bool ends_with_empty_row(gp_value batch)
{
    size_t start = batch.length - 1;
    while (start > 0 && batch.text[start - 1] == '\t') {
        start--;
    }
    return start == 0 || batch.text[start - 1] == '\n';
}

/* Readers drop empty rows at the end of a file, and TSV has no way to mark one as a record. */
GP_GENERATOR(watched_rows, bool, g, last_is_empty)
{
    GP_BEGIN(g);
    GP_EACH(g, batch, gp_input(g)) {
        *last_is_empty = ends_with_empty_row(batch);
        GP_YIELD(g, batch);
    }
    if (*last_is_empty) {
        GP_FAIL(g, GP_EDATA,
                "the last record has only empty cells, and TSV would lose it (to keep it: format "
                "csv --delimiter tab, or format tsv --null TEXT)");
    }
    GP_END(g);
}

static gp_gen *watch(gp_gen *g)
{
    return gp_child_of_input(g, gp_new(&watched_rows_generator, NULL));
}

const gp_writer gp_tsv_writer = {
    .tabular = true,
    .row = append_row,
    .header = append_header,
    .watch = watch,
};

const gp_writer gp_lines_writer = {.tabular = true, .one_column = true, .row = append_row};
