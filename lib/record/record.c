#include "lib/record/record.h"

/* Each cell is unescaped at its own offset in the scratch, so that all stay valid together. */
gp_value gp_unquote_cell(const gp_row *row, uint32_t start, uint32_t length)
{
    const char *inside = row->text + start + 1;
    const char *end = inside + length - 2;
    if (!row->scratch || !memchr(inside, row->quote, length - 2)) {
        return gp_span(GP_TEXT, inside, length - 2);
    }
    char *unescaped = row->scratch + (start - (row->bounds[0] + 1));
    char *out = unescaped;
    while (inside < end) {
        const char *quote = memchr(inside, row->quote, (size_t)(end - inside));
        size_t kept = (size_t)((quote ? quote + 1 : end) - inside);
        memcpy(out, inside, kept);
        out += kept;
        inside += kept + 1;
    }
    return gp_span(GP_TEXT, unescaped, (size_t)(out - unescaped));
}

gp_value gp_typed_cell(const gp_row *row, size_t column)
{
    gp_value cell = gp_row_span(row, column, 1);
    cell.kind = (gp_kind)row->kinds[column];
    if (cell.kind == GP_NULL || gp_has_text(cell)) {
        return cell;
    }
    const char *bytes = cell.text;
    memcpy(&cell.length, bytes, sizeof cell.length);
    memcpy(&cell.integer, bytes + sizeof cell.length, sizeof cell.integer);
    return cell;
}

gp_value gp_source_of(const gp_record *record)
{
    while (record->under) {
        record = record->under;
    }
    return record->row_is_source ? gp_row_span(&record->row, 0, record->schema->width)
                                 : record->source;
}

const gp_schema *gp_record_schema(const gp_record *record)
{
    return record->schema;
}

gp_value gp_cell_at(const gp_record *record, size_t column)
{
    return column < record->schema->width ? gp_read_cell(record, column) : gp_invalid();
}

gp_value gp_cell_named(const gp_record *record, gp_value name)
{
    size_t column = gp_guess_column(record->schema, name);
    if (GP_LIKELY(column != GP_NO_COLUMN)) {
        return gp_read_cell(record, column);
    }
    column = gp_schema_find_loose(record->schema, name);
    return column == GP_NO_COLUMN && record->schema->open ? gp_null() : gp_cell_at(record, column);
}

const char *gp_record_file(const gp_record *record)
{
    return gp_origin_of(record)->file;
}

uint64_t gp_record_line(const gp_record *record)
{
    return gp_origin_of(record)->line;
}
