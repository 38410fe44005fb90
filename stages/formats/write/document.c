/* The rows, and what stands around them. */
#include "lib/base/text.h"
#include "stages/formats/text.h"
#include "stages/formats/write/writer.h"

static gp_value name_cell(const gp_record *record, size_t column)
{
    return record->schema->names[column];
}

gp_record gp_names_record(const gp_schema *schema)
{
    return (gp_record){.schema = schema, .form = GP_FORM_CUSTOM, .cell = name_cell};
}

/* A first line such as sep=; names the delimiter, even in quotes. After a blank line it does not.
 */
bool gp_protect_header(gp_buffer *out, size_t start, const char *line_end)
{
    gp_value line = gp_without_line_end(gp_bytes(out->data + start, out->length - start));
    if (line.length == strlen("\"sep=;\"") && line.text[0] == '"') {
        line = gp_bytes(line.text + 1, line.length - 2);
    }
    if (line.length != strlen("sep=;") ||
        !gp_is_word(gp_bytes(line.text, strlen("sep=")), "sep=")) {
        return true;
    }
    const size_t shift = strlen(line_end);
    if (!gp_buffer_reserve(out, shift)) {
        return false;
    }
    memmove(out->data + start + shift, out->data + start, out->length - start);
    memcpy(out->data + start, line_end, shift);
    out->length += shift;
    return true;
}

gp_gen *gp_rows(gp_gen *g, gp_writing *writing)
{
    const gp_writer *writer = writing->writer;
    if (writer->one_column && writing->schema->width > 1) {
        gp_fail(g, GP_EUSAGE, "lines has one column, and there are %zu (select one)",
                writing->schema->width);
        return NULL;
    }
    if (!gp_pull_from(g, gp_dressed(g, writing))) {
        return NULL;
    }
    return writer->whole ? writer->whole(g, writing) : gp_batches(g, writer->row, writing);
}

struct document {
    gp_writing *writing;
    gp_buffer header;
    gp_value first_batch;
};

/* The header waits for the first row, so that a run which fails at once prints nothing. */
GP_GENERATOR(document, struct document, g, f)
{
    const gp_writer *writer = f->writing->writer;
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->header));
    GP_REQUIRE(g, !writer->watch || gp_pull_from(g, writer->watch(g)));
    GP_EACH(g, batch, gp_input(g)) {
        f->first_batch = gp_bytes(batch.text + writer->separator_length,
                                  batch.length - writer->separator_length);
        break;
    }
    GP_REQUIRE(g, !writer->header || writer->header(g, f->writing, &f->header));
    if (f->header.length > 0) {
        GP_YIELD(g, gp_bytes(f->header.data, f->header.length));
    }
    if (f->first_batch.kind != GP_NULL) {
        GP_YIELD(g, f->first_batch);
        GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    }
    if (writer->footer) {
        GP_YIELD(g, gp_bytes(writer->footer, strlen(writer->footer)));
    }
    GP_END(g);
}

gp_gen *gp_document(gp_gen *g, gp_writing *writing)
{
    return gp_child_of_input(g, GP_NEW(document, .writing = writing));
}
