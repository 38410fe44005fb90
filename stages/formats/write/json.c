/* Writing JSON Lines, and one JSON array. */
#include "stages/formats/write/writer.h"

static bool append_object(gp_gen *g, gp_writing *writing, const gp_record *record, gp_buffer *out)
{
    gp_columns *strings = writing->strings.count > 0 ? &writing->string_columns : NULL;
    return (!strings || gp_fit_columns(g, strings, record)) &&
           (gp_append_json_record(out, record, &writing->keys, strings) || gp_fail_memory(g));
}

static bool append_line(gp_gen *g, void *writing, const gp_record *record, gp_buffer *out)
{
    return append_object(g, writing, record, out) &&
           (gp_buffer_put(out, '\n') || gp_fail_memory(g));
}

const gp_writer gp_jsonl_writer = {.row = append_line};

static bool append_element(gp_gen *g, void *writing, const gp_record *record, gp_buffer *out)
{
    return (gp_buffer_append(out, ",\n", 2) || gp_fail_memory(g)) &&
           append_object(g, writing, record, out);
}

static bool open_array(gp_gen *g, gp_writing *writing, gp_buffer *out)
{
    (void)writing;
    return gp_buffer_put(out, '[') || gp_fail_memory(g);
}

const gp_writer gp_json_writer = {
    .row = append_element,
    .header = open_array,
    .separator_length = 1,
    .footer = "\n]\n",
};
