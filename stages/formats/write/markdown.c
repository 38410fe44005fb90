/* Writing a Markdown table, in which every cell shows as the text that it is. */
#include "lib/base/text.h"
#include "stages/formats/write/writer.h"

#include <limits.h>

static const bool is_markup[UCHAR_MAX + 1] = {
    ['\\'] = true, ['`'] = true, ['*'] = true, ['_'] = true, ['['] = true, [']'] = true,
    ['<'] = true,  ['>'] = true, ['|'] = true, ['&'] = true, ['~'] = true, ['$'] = true,
};

static bool append_cell(gp_buffer *out, gp_value cell, gp_buffer *visible)
{
    gp_spelling room;
    gp_value text = gp_value_text(cell, &room);
    visible->length = 0;
    bool appended = gp_append_visible(visible, text.text, text.length) && gp_buffer_put(out, ' ');
    for (size_t i = 0; appended && i < visible->length; i++) {
        char c = visible->data[i];
        appended =
            (!is_markup[(unsigned char)c] || gp_buffer_put(out, '\\')) && gp_buffer_put(out, c);
    }
    return appended && gp_buffer_append(out, " |", 2);
}

static bool append_row(gp_gen *g, void *state, const gp_record *record, gp_buffer *out)
{
    gp_writing *writing = state;
    bool appended = gp_buffer_put(out, '|');
    for (size_t i = 0; appended && i < record->schema->width; i++) {
        appended = append_cell(out, gp_read_cell(record, i), &writing->scratch);
    }
    return (appended && gp_buffer_put(out, '\n')) || gp_fail_memory(g);
}

static bool append_header(gp_gen *g, gp_writing *writing, gp_buffer *out)
{
    const gp_record names = gp_names_record(writing->schema);
    if (writing->no_header || writing->schema->width == 0) {
        return true;
    }
    bool appended = append_row(g, writing, &names, out);
    for (size_t i = 0; appended && i < writing->schema->width; i++) {
        appended = gp_buffer_printf(out, "| --- ") || gp_fail_memory(g);
    }
    return appended && (gp_buffer_printf(out, "|\n") || gp_fail_memory(g));
}

const gp_writer gp_markdown_writer = {.tabular = true, .row = append_row, .header = append_header};
