#include "tests/fuzz/tables.h"

#include <csv.h>

/* What libcsv makes of the data. */
struct oracle {
    gp_buffer *cells;
    size_t width; /* of the first row */
    size_t column;
    bool ragged;
    bool row_is_filled;
    bool last_row_is_filled;
};

static void list_cell(gp_buffer *cells, const char *text, size_t length)
{
    append(cells, gp_string(text ? "<" : "null"));
    append(cells, gp_bytes(text, length));
    append(cells, gp_string("> "));
}

static void take_cell(void *text, size_t length, void *context)
{
    struct oracle *oracle = context;
    list_cell(oracle->cells, text, length);
    oracle->column++;
    oracle->row_is_filled |= length > 0;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    struct oracle *oracle = context;
    oracle->width = oracle->width > 0 ? oracle->width : oracle->column;
    oracle->ragged |= oracle->column != oracle->width;
    oracle->last_row_is_filled = oracle->row_is_filled;
    oracle->column = 0;
    oracle->row_is_filled = false;
}

static int is_never_space(unsigned char byte)
{
    (void)byte;
    return 0;
}

/* False unless the data is a valid table, with none of the empty rows on which the two differ by
 * design: those of one column, and those at the end. */
static bool ask_libcsv(gp_value data, const table_format *format, struct oracle *oracle)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, format->delimiter);
    csv_set_quote(&parser, format->quote);
    csv_set_space_func(&parser, is_never_space);
    size_t taken = csv_parse(&parser, data.text, data.length, take_cell, end_row, oracle);
    bool valid = taken == data.length && csv_fini(&parser, take_cell, end_row, oracle) == 0;
    csv_free(&parser);
    return valid && is_utf8(data) && !oracle->ragged && oracle->width > 1 &&
           oracle->last_row_is_filled;
}

/* The data goes under a plain header, so that no guess about its dialect comes into it. */
static void expect_what_libcsv_reads(const fuzz_input *input, const table_format *format)
{
    struct oracle oracle = {.cells = new_buffer()};
    if (!ask_libcsv(input->data, format, &oracle)) {
        return;
    }
    gp_buffer *table = new_buffer();
    for (size_t i = 1; i <= oracle.width; i++) {
        int after = i < oracle.width ? format->delimiter : '\n';
        expect(gp_buffer_printf(table, "c%zu%c", i, after), "memory");
    }
    append(table, input->data);

    gp_buffer *cells = new_buffer();
    gp_gen *records = records_of(bytes_of(table), format->name, other_way(input));
    GP_FOR_EACH_RECORD(record, records) {
        for (size_t i = 0; i < oracle.width; i++) {
            gp_value cell = gp_cell_at(record, i);
            list_cell(cells, cell.kind == GP_NULL ? NULL : cell.text, cell.length);
        }
    }
    if (gp_error_of(records)) {
        append(cells, gp_string(gp_error_message(gp_error_of(records))));
    }
    gp_unref(records);
    expect_same(bytes_of(oracle.cells), bytes_of(cells), "the cells that libcsv reads");
}

/* Takes over the pipeline. */
static bool has_fixed_columns(gp_gen *records)
{
    gp_next(records);
    bool fixed = gp_schema_of(records) && !gp_schema_is_open(gp_schema_of(records));
    gp_unref(records);
    return fixed;
}

/* With --skip 0, names that look like numbers or a title are read back as names. */
static void expect_round_trip(const fuzz_input *input, const table_format *format)
{
    const char *options = printed("%s %s", format->name, input->line);
    way simple = simple_way(input);
    gp_gen *writing = gp_format(records_of(input->data, options, other_way(input)), format->name);
    outcome copy = written(writing);
    if (copy.code != 0 || !has_fixed_columns(records_of(input->data, options, simple))) {
        return;
    }
    outcome before = listed(records_of(input->data, options, simple), TEXTS);
    if (strcmp(before.ending, copy.ending) != 0) {
        expect(format->delimiter == '\t', "only TSV has cells that it cannot write, and skips");
        return;
    }
    outcome after =
        listed(records_of(copy.output, printed("%s --skip 0", format->name), simple), TEXTS);
    expect_same(gp_string("0 skipped"), gp_string(after.ending), "what was written can be read");
    expect_same(before.output, after.output, "what was written is read back");
}

void fuzz_table(const fuzz_input *input, const table_format *format)
{
    if (expect_same_records(input, format->name).code == 0) {
        expect_round_trip(input, format);
    }
    expect_what_libcsv_reads(input, format);
}
