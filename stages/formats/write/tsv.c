/* Writing TSV and lines. Neither has escapes, so a cell that would need one is refused. */
#include "lib/base/text.h"
#include "stages/formats/write/writer.h"

static bool holds_break(gp_value text, char delimiter)
{
    bool found = false;
    for (size_t i = 0; i < text.length; i++) {
        found |= (text.text[i] == delimiter) | (text.text[i] == '\n') | (text.text[i] == '\r');
    }
    return found;
}

/* Leaves *refused as the first column that cannot be written, or GP_NO_COLUMN. */
static bool append_cells(const gp_record *record, char delimiter, gp_buffer *out, size_t *refused)
{
    const size_t start = out->length;
    const size_t width = record->schema->width;
    for (size_t column = 0; column < width; column++) {
        gp_spelling room;
        gp_value text = gp_value_text(gp_read_cell(record, column), &room);
        if (holds_break(text, delimiter)) {
            out->length = start;
            *refused = column;
            return true;
        }
        if (!gp_buffer_append(out, text.text, text.length) ||
            !gp_buffer_put(out, (char)(column + 1 < width ? delimiter : '\n'))) {
            return false;
        }
    }
    *refused = GP_NO_COLUMN;
    return true;
}

static bool append_row(gp_gen *g, void *state, const gp_record *record, gp_buffer *out)
{
    bool is_tsv = ((const gp_writing *)state)->writer == &gp_tsv_writer;
    size_t refused;
    if (!append_cells(record, is_tsv ? '\t' : '\n', out, &refused)) {
        return gp_fail_memory(g);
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
    for (size_t i = 0; i < writing->schema->width; i++) {
        gp_value name = writing->schema->names[i];
        if (i == refused ||
            (name.length >= 2 && name.text[0] == '"' && name.text[name.length - 1] == '"')) {
            return gp_fail(
                g, GP_EDATA,
                "TSV cannot hold the name \"%s\" (to quote it: format csv --delimiter tab)",
                gp_excerpt_of(name).text);
        }
    }
    return true;
}

const gp_writer gp_tsv_writer = {.tabular = true, .row = append_row, .header = append_header};

const gp_writer gp_lines_writer = {.tabular = true, .one_column = true, .row = append_row};
