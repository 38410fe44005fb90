/* Writing CSV, with quotes only where they are needed; and CSV for a spreadsheet. */
#include "lib/base/text.h"
#include "lib/value/number.h"
#include "stages/formats/write/cells.h"
#include "stages/formats/write/writer.h"

#define FEW_CELLS 4 /* it is faster to look at each than to search them for quotes */

/* Whatever appends cells here puts a delimiter after each. The row's last becomes its line end. */

GP_HOT_INLINE gp_specials specials_for(char delimiter)
{
    return (gp_specials){delimiter, '"'};
}

static GP_NOINLINE bool append_quoted(gp_buffer *out, gp_value text, char delimiter)
{
    const char *at = text.text;
    const char *end = at + text.length;
    bool appended = gp_buffer_put(out, '"');
    for (const char *quote; appended && at < end && (quote = memchr(at, '"', (size_t)(end - at)));
         at = quote + 1) {
        appended = gp_append_and_put(out, gp_bytes(at, (size_t)(quote + 1 - at)), '"');
    }
    return appended && gp_append_and_put(out, gp_bytes(at, (size_t)(end - at)), '"') &&
           gp_buffer_put(out, delimiter);
}

GP_HOT_INLINE bool append_text(gp_buffer *out, gp_value text, char delimiter)
{
    if (text.length == 0 || gp_holds_special(text, specials_for(delimiter))) {
        return append_quoted(out, text, delimiter);
    }
    return gp_append_and_put(out, text, delimiter);
}

/* A value with no text of its own is printed in place, and stays if it cannot hold the delimiter.
 */
static bool append_spelled(gp_buffer *out, gp_value value, char delimiter)
{
    if (!gp_buffer_reserve(out, sizeof(gp_spelling))) {
        return false;
    }
    gp_value text = gp_value_text(value, (gp_spelling *)gp_buffer_end(out));
    bool is_usual = delimiter == ',' || delimiter == ';' || delimiter == '\t';
    if (GP_LIKELY(is_usual && text.text == gp_buffer_end(out))) {
        return gp_keep_and_put(out, text.length, delimiter);
    }
    gp_spelling room;
    return append_text(out, gp_value_text(value, &room), delimiter);
}

GP_HOT_INLINE bool append_value(gp_buffer *out, gp_value value, char delimiter)
{
    if (gp_has_text(value)) {
        return append_text(out, value, delimiter);
    }
    return value.kind == GP_NULL ? gp_buffer_put(out, delimiter)
                                 : append_spelled(out, value, delimiter);
}

static GP_NOINLINE bool append_odd_cell(gp_buffer *out, const gp_row *row, size_t column,
                                        char delimiter)
{
    return append_value(out, gp_row_cell(row, column), delimiter);
}

/* A cell that was quoted for a good reason is copied as it stands, without being unescaped. */
GP_HOT_INLINE bool append_raw_cell(gp_buffer *out, const gp_row *row, size_t column, char delimiter)
{
    const gp_value raw = gp_row_span(row, column, 1);
    const size_t quotes = (raw.length > 0) & (raw.text[0] == row->quote);
    const gp_value inside = gp_bytes(raw.text + quotes, raw.length - 2 * quotes);
    if (!gp_buffer_reserve(out, raw.length)) {
        return false;
    }
    if (GP_UNLIKELY(quotes && row->quote != '"')) {
        return append_odd_cell(out, row, column, delimiter);
    }
    const bool is_empty_text = quotes && inside.length == 0;
    if (!is_empty_text && gp_copy_bare(gp_buffer_end(out), inside, specials_for(delimiter))) {
        return gp_keep_and_put(out, inside.length, delimiter);
    }
    return quotes ? gp_append_and_put(out, raw, delimiter)
                  : append_odd_cell(out, row, column, delimiter);
}

static GP_NOINLINE bool append_cells(gp_buffer *out, const gp_row *row, size_t first, size_t count,
                                     char delimiter)
{
    bool appended = true;
    for (size_t column = first; appended && column < first + count; column++) {
        appended = append_raw_cell(out, row, column, delimiter);
    }
    return appended;
}

/* The same for a row with that delimiter. Only the cells that hold a quote are looked at. */
static GP_NOINLINE bool append_around_quotes(gp_buffer *out, const gp_row *row, size_t first,
                                             size_t count, char delimiter)
{
    const size_t last = first + count;
    const char *end = row->text + row->bounds[last];
    for (size_t column = first; column < last; column++) {
        const char *at = gp_row_span(row, column, 1).text;
        if (*at != '"') {
            const char *quote = gp_find_either(at, end, '"', '"');
            const size_t bare = column;
            while (column < last && row->text + row->bounds[column + 1] <= quote) {
                column++;
            }
            if (column > bare &&
                !gp_append_and_put(out, gp_row_span(row, bare, column - bare), delimiter)) {
                return false;
            }
        }
        if (column < last && !append_raw_cell(out, row, column, delimiter)) {
            return false;
        }
    }
    return true;
}

/* Cells that hold no quote are already as they should be, but perhaps for their delimiter. */
GP_HOT_INLINE bool append_stretch(gp_buffer *out, gp_stretch stretch, char delimiter)
{
    const gp_row *row = stretch.row;
    if (!row) {
        return append_value(out, stretch.value, delimiter);
    }
    const gp_value span = gp_row_span(row, stretch.first, stretch.count);
    if (!gp_buffer_reserve(out, span.length)) {
        return false;
    }
    if (GP_UNLIKELY(row->delimiter != delimiter || row->quote != '"')) {
        return gp_copy_bare_cells(gp_buffer_end(out), row, span, specials_for(delimiter))
                   ? gp_keep_and_put(out, span.length, delimiter)
                   : append_cells(out, row, stretch.first, stretch.count, delimiter);
    }
    if (GP_LIKELY(!gp_copy_finding(gp_buffer_end(out), span.text, span.length, '"')) ||
        row->is_tidy) {
        return gp_keep_and_put(out, span.length, delimiter);
    }
    return stretch.count <= FEW_CELLS
               ? append_cells(out, row, stretch.first, stretch.count, delimiter)
               : append_around_quotes(out, row, stretch.first, stretch.count, delimiter);
}

/* A row of bare delimiters, or a line of spaces, would not be read back as a record. */
static GP_NOINLINE bool protect_blank_row(gp_buffer *out, size_t start, size_t width)
{
    gp_value row = gp_span(GP_TEXT, out->data + start, out->length - 1 - start);
    bool bare = row.length == width - 1;
    if (!bare && (width > 1 || gp_trimmed(row).length > 0)) {
        return true;
    }
    if (!gp_buffer_reserve(out, 2)) {
        return false;
    }
    char *text = out->data + start;
    memmove(text + (bare ? 2 : 1), text, row.length);
    text[0] = '"';
    text[bare ? 1 : row.length + 1] = '"';
    out->length += 2;
    gp_buffer_end(out)[-1] = '\n';
    return true;
}

static bool encode_row(gp_gen *g, void *state, const gp_record *record, gp_buffer *out)
{
    const char delimiter = ((const gp_writing *)state)->delimiter;
    const size_t width = record->schema->width;
    const size_t start = out->length;
    if (width == 0) {
        return true;
    }
    for (size_t column = 0; column < width;) {
        gp_stretch stretch = gp_stretch_at(record, column);
        if (!append_stretch(out, stretch, delimiter)) {
            return gp_fail_memory(g);
        }
        column += stretch.count;
    }
    bool may_be_blank =
        out->length - start == width || (width == 1 && gp_is_blank(out->data[start]));
    gp_buffer_end(out)[-1] = '\n';
    return !may_be_blank || protect_blank_row(out, start, width) || gp_fail_memory(g);
}

static bool prepare_row(const gp_writing *writing, const gp_record *record, gp_prepared_row *row)
{
    const size_t width = record->schema->width;
    gp_buffer_clear(&row->text);
    if (!gp_buffer_reserve(&row->bounds, (width + 1) * sizeof(uint32_t))) {
        return false;
    }
    uint32_t *bounds = (uint32_t *)(void *)row->bounds.data;
    bounds[0] = UINT32_MAX;
    for (size_t column = 0; column < width; column++) {
        if (!append_value(&row->text, gp_read_cell(record, column), writing->delimiter)) {
            return false;
        }
        bounds[column + 1] = (uint32_t)row->text.length - 1;
    }
    row->record.schema = record->schema;
    row->record.under = record;
    row->record.row = (gp_row){
        .text = row->text.data,
        .bounds = bounds,
        .scratch = row->text.data,
        .delimiter = writing->delimiter,
        .quote = '"',
        .is_tidy = true,
    };
    return row->text.length < UINT32_MAX;
}

/* Whether the names hold so many of another delimiter that a reader might take that for the one. */
static bool holds_rival(const gp_schema *schema, char rival)
{
    size_t count = 0;
    for (size_t column = 0; column < schema->width; column++) {
        for (size_t i = 0; i < schema->names[column].length; i++) {
            count += schema->names[column].text[i] == rival;
        }
    }
    return count > 0 && count + 1 >= schema->width;
}

/* Whether bare names would be read as something else: as a row of data, a title, or padding. */
static bool might_be_misread(const gp_schema *schema, char delimiter)
{
    size_t empty = 0;
    size_t padded = 0;
    size_t numbers = 0;
    bool ascending = true;
    gp_value before = gp_null();
    for (size_t column = 0; column < schema->width; column++) {
        gp_value name = schema->names[column];
        gp_value number = gp_to_number(name);
        empty += number.kind == GP_NULL;
        padded += column > 0 && name.length > 0 && name.text[0] == ' ';
        if (number.kind != GP_NULL && number.kind != GP_INVALID) {
            ascending &=
                number.kind == GP_INT &&
                (numbers == 0 || (before.kind == GP_INT && number.integer > before.integer));
            numbers++;
        }
        before = number;
    }
    bool misread = 2 * empty > schema->width || (padded > 0 && padded + 1 == schema->width) ||
                   (2 * numbers > schema->width && !ascending) || gp_starts_with_bom(schema);
    for (const char *rival = ",;\t|"; *rival != '\0'; rival++) {
        misread |= *rival != delimiter && holds_rival(schema, *rival);
    }
    return misread;
}

static bool append_names(gp_writing *writing, gp_buffer *out)
{
    const gp_schema *schema = writing->schema;
    const bool quote_all = might_be_misread(schema, writing->delimiter);
    gp_buffer *guarded = &writing->scratch;
    bool appended = true;
    for (size_t column = 0; appended && column < schema->width; column++) {
        gp_value name = schema->names[column];
        if (writing->writer->guards_formulas && gp_is_formula(name)) {
            guarded->length = 0;
            appended =
                gp_buffer_put(guarded, '\'') && gp_buffer_append(guarded, name.text, name.length);
            name = gp_span(GP_STRING, guarded->data, guarded->length);
        }
        if (quote_all) {
            appended = appended && append_quoted(out, name, writing->delimiter);
        } else {
            gp_value cell = name.length > 0 ? name : gp_null();
            appended = appended && append_value(out, cell, writing->delimiter);
        }
    }
    if (appended) {
        out->length--; /* the last delimiter */
    }
    return appended;
}

static bool encode_header(gp_gen *g, gp_writing *writing, gp_buffer *out)
{
    bool for_excel = writing->writer == &gp_excel_writer;
    if (writing->schema->width == 0) {
        return true;
    }
    bool appended = !for_excel || gp_buffer_printf(out, GP_BOM);
    if (appended && !writing->no_header) {
        const char *line_end = for_excel ? "\r\n" : "\n";
        const size_t start = out->length;
        appended = append_names(writing, out) && gp_buffer_printf(out, "%s", line_end) &&
                   gp_protect_header(out, start, line_end);
    }
    return appended || gp_fail_memory(g);
}

const gp_writer gp_csv_writer = {
    .tabular = true,
    .takes_delimiter = true,
    .row = encode_row,
    .prepare = prepare_row,
    .header = encode_header,
};

static bool encode_excel_row(gp_gen *g, void *state, const gp_record *record, gp_buffer *out)
{
    size_t start = out->length;
    if (!encode_row(g, state, record, out) || out->length == start) {
        return gp_live(g);
    }
    out->length--;
    return gp_buffer_append(out, "\r\n", 2) || gp_fail_memory(g);
}

const gp_writer gp_excel_writer = {
    .tabular = true,
    .takes_delimiter = true,
    .guards_formulas = true,
    .row = encode_excel_row,
    .header = encode_header,
};
