/* Writing CSV: LF line ends, and quotes only where they are needed. */
#include "lib/base/text.h"
#include "lib/simd/short.h"
#include "stages/formats/readers.h"

struct csv_writer {
    char delimiter;
    const gp_schema *schema;
    bool no_header;
    gp_buffer header;
    gp_value first_batch;
};

GP_HOT_INLINE bool is_special(char c, char delimiter)
{
    return (c == delimiter) | (c == '"') | (c == '\n') | (c == '\r');
}

static bool needs_quotes(gp_value text, char delimiter)
{
    size_t at = 0;
    for (; at + sizeof(gp_sixteen) <= text.length; at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(text.text + at);
        if (gp_sixteen_mask((bytes == (signed char)delimiter) | (bytes == '"') | (bytes == '\n') |
                            (bytes == '\r')) != 0) {
            return true;
        }
    }
    bool special = text.length == 0;
    for (; at < text.length; at++) {
        special |= is_special(text.text[at], delimiter);
    }
    return special;
}

static bool append_quoted(gp_buffer *out, gp_value text)
{
    const char *end = text.text + text.length;
    bool appended = gp_buffer_put(out, '"');
    for (const char *at = text.text; appended && at < end;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        const char *next = quote ? quote + 1 : end;
        appended =
            gp_buffer_append(out, at, (size_t)(next - at)) && (!quote || gp_buffer_put(out, '"'));
        at = next;
    }
    return appended && gp_buffer_put(out, '"');
}

static bool append_value(gp_buffer *out, gp_value value, char delimiter)
{
    if (value.kind == GP_NULL) {
        return true;
    }
    gp_spelling room;
    gp_value text = gp_has_text(value) ? value : gp_value_text(value, &room);
    return needs_quotes(text, delimiter) ? append_quoted(out, text)
                                         : gp_buffer_append(out, text.text, text.length);
}

/* A cell that was quoted for a good reason is copied as it stands, without being unescaped. */
static bool append_raw_cell(gp_buffer *out, const gp_row *row, size_t column, char delimiter)
{
    gp_value raw = gp_row_span(row, column, 1);
    if (raw.length < 2 || raw.text[0] != '"' || row->quote != '"') {
        return append_value(out, gp_row_cell(row, column), delimiter);
    }
    gp_value inside = gp_span(GP_TEXT, raw.text + 1, raw.length - 2);
    gp_value text = needs_quotes(inside, delimiter) ? raw : inside;
    return gp_buffer_append(out, text.text, text.length);
}

static GP_NOINLINE bool append_cells(gp_buffer *out, const gp_row *row, size_t first, size_t count,
                                     char delimiter)
{
    bool appended = append_raw_cell(out, row, first, delimiter);
    for (size_t column = first + 1; appended && column < first + count; column++) {
        appended = gp_buffer_put(out, delimiter) && append_raw_cell(out, row, column, delimiter);
    }
    return appended;
}

/* Cells that were read with the same delimiter, and hold no quote, are already as they should be.
 */
GP_HOT_INLINE bool append_stretch(gp_buffer *out, gp_stretch stretch, char delimiter)
{
    const gp_row *row = stretch.row;
    if (!row) {
        return append_value(out, stretch.value, delimiter);
    }
    if (row->delimiter == delimiter && row->quote == '"') {
        gp_value span = gp_row_span(row, stretch.first, stretch.count);
        if (!gp_buffer_reserve(out, span.length)) {
            return false;
        }
        if (GP_LIKELY(!gp_copy_finding(gp_buffer_end(out), span.text, span.length, '"'))) {
            out->length += span.length;
            return true;
        }
    }
    return append_cells(out, row, stretch.first, stretch.count, delimiter);
}

/* A row of bare delimiters, or a line of spaces, would not be read back as a record. */
static GP_NOINLINE bool protect_blank_row(gp_buffer *out, size_t start, size_t width)
{
    gp_value row = gp_span(GP_TEXT, out->data + start, out->length - start);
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
    return true;
}

static bool encode_row(gp_gen *g, void *state, const gp_record *record, gp_buffer *out)
{
    const char delimiter = ((const struct csv_writer *)state)->delimiter;
    const size_t width = record->schema->width;
    const size_t start = out->length;
    if (width == 0) {
        return true;
    }
    for (size_t column = 0; column < width;) {
        gp_stretch stretch = gp_stretch_at(record, column);
        if (!append_stretch(out, stretch, delimiter) || !gp_buffer_put(out, delimiter)) {
            return gp_fail_memory(g);
        }
        column += stretch.count;
    }
    out->length--;
    bool may_be_blank =
        out->length - start < width || (width == 1 && gp_is_blank(out->data[start]));
    return ((!may_be_blank || protect_blank_row(out, start, width)) && gp_buffer_put(out, '\n')) ||
           gp_fail_memory(g);
}

GP_GENERATOR(csv_rows, struct csv_writer, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_batches(g, encode_row, f));
    GP_END(g);
}

static gp_value name_cell(const gp_record *record, size_t column)
{
    gp_value name = record->schema->names[column];
    return name.length > 0 ? name : gp_null();
}

/* The header waits for the first record, so that a run which fails at once prints nothing. */
GP_GENERATOR(csv_document, struct csv_writer, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->header));
    GP_EACH(g, batch, gp_input(g)) {
        f->first_batch = batch;
        break;
    }
    if (!f->no_header) {
        gp_record names = {.schema = f->schema, .form = GP_FORM_CUSTOM, .cell = name_cell};
        GP_REQUIRE(g, encode_row(g, f, &names, &f->header));
    }
    if (f->header.length > 0) {
        GP_YIELD(g, gp_bytes(f->header.data, f->header.length));
    }
    if (f->first_batch.kind != GP_NULL) {
        GP_YIELD(g, f->first_batch);
        GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    }
    GP_END(g);
}

static gp_gen *start(gp_gen *g, const gp_generator *generator, const gp_format_options *options,
                     const gp_schema *schema)
{
    struct csv_writer frame = {
        .delimiter = (char)(options->delimiter ? options->delimiter : ','),
        .schema = schema,
        .no_header = options->no_header,
    };
    return gp_child(g, gp_own(gp_new(generator, &frame), gp_ref(gp_input(g))));
}

static gp_gen *rows(gp_gen *g, const gp_format_options *options, const gp_schema *schema)
{
    return start(g, &csv_rows_generator, options, schema);
}

static gp_gen *document(gp_gen *g, const gp_format_options *options, const gp_schema *schema)
{
    return start(g, &csv_document_generator, options, schema);
}

const gp_text_format gp_csv_format = {
    .name = "csv",
    .extensions = {".csv"},
    .open = gp_csv_open,
    .rows = rows,
    .document = document,
};
