/* The writers copy what they can of their input's text. Here a plain writer goes cell by cell. */
#include "tests/unit/support.h"

#include "stages/formats/write/writer.h"

#define ROUNDS 600
#define MOST_COLUMNS 6
#define ROWS 8

typedef struct layout {
    const char *options;
    const char *null;
    char delimiter;
    char quote; /* 0 for TSV */
    bool for_excel;
} layout;

static const layout inputs[] = {
    {.options = "csv --delimiter ,", .delimiter = ',', .quote = '"'},
    {.options = "csv --delimiter ';' --null NA", .delimiter = ';', .quote = '"', .null = "NA"},
    {.options = "csv --delimiter , --quote \"'\"", .delimiter = ',', .quote = '\''},
    {.options = "tsv", .delimiter = '\t'},
};

static const layout outputs[] = {
    {.options = "csv", .delimiter = ',', .quote = '"'},
    {.options = "csv --delimiter ';'", .delimiter = ';', .quote = '"'},
    {.options = "csv --delimiter 7 --null N/A", .delimiter = '7', .quote = '"', .null = "N/A"},
    {.options = "excel", .delimiter = ',', .quote = '"', .for_excel = true},
    {.options = "tsv", .delimiter = '\t'},
};

/* NULL for a null. Its special bytes may lie on either side of any vector's edge. */
static const char *random_cell(bool for_tsv)
{
    static const char *const pieces[] = {"NA", "7",  "é", " ", ",",  ";",  "\"",
                                         "'",  "＝", "=", "-", "\t", "\n", "\r"};
    if (random_below(6) == 0) {
        return NULL;
    }
    const char *text = "";
    for (size_t count = random_below(4); count > 0; count--) {
        const char *piece = pieces[random_below(GP_COUNT(pieces) - (for_tsv ? 3 : 0))];
        const char *word = printed("%.*s", (int)random_below(27), "abcdefghijklmnopqrstuvwxyz");
        text = printed("%s%s", text, random_below(3) == 0 ? piece : word);
    }
    return for_tsv && text[0] == '\0' ? NULL : text;
}

static void put_cell(gp_buffer *out, const char *cell, const layout *how, bool quoted)
{
    append(out, gp_bytes(&how->quote, quoted));
    for (const char *at = cell; *at != '\0'; at++) {
        append(out, gp_bytes(at, 1));
        append(out, gp_bytes(at, quoted && *at == how->quote));
    }
    append(out, gp_bytes(&how->quote, quoted));
}

static bool needs_quotes(const char *cell, const layout *how)
{
    const char specials[] = {how->delimiter, '\n', '\r', '\0'};
    return cell[0] == '\0' || cell[0] == how->quote || strpbrk(cell, specials);
}

/* With some needless quotes, and some stray ones. */
static void save_cell(gp_buffer *out, const char *cell, const layout *how)
{
    if (cell) {
        put_cell(out, cell, how, how->quote && (needs_quotes(cell, how) || random_below(4) == 0));
    }
}

static void write_cell(gp_buffer *out, const char *cell, const layout *from, const layout *to)
{
    if (!cell || (from->null && strcmp(cell, from->null) == 0)) {
        cell = to->null;
    }
    if (cell && to->for_excel && gp_is_formula(gp_span(GP_TEXT, cell, strlen(cell)))) {
        cell = printed("'%s", cell);
    }
    if (cell) {
        put_cell(out, cell, to, to->quote && (needs_quotes(cell, to) || strchr(cell, '"')));
    }
}

/* The first column is never empty, and nor is the computed one, which stands at `middle`. */
static void put_row(gp_buffer *saved, gp_buffer *written, const layout *from, const layout *to,
                    size_t width, size_t middle)
{
    for (size_t column = 0; column < width; column++) {
        const char *cell = column == 0 ? "k" : random_cell(!from->quote || !to->quote);
        append(saved, gp_bytes(&from->delimiter, column > 0));
        save_cell(saved, cell, from);
        append(written, gp_bytes(&to->delimiter, column > 0));
        write_cell(written, column == middle ? "-17" : cell, from, to);
    }
    append(saved, gp_string("\n"));
    append(written, gp_string(to->for_excel ? "\r\n" : "\n"));
}

START_TEST(any_input_is_written_as_it_would_be_cell_by_cell)
{
    const layout *to = &outputs[_i];
    for (int round = 0; round < ROUNDS; round++) {
        const layout *from = &RANDOM_ITEM(inputs);
        const size_t width = 2 + random_below(MOST_COLUMNS - 1);
        const size_t middle = random_below(2 * width);
        gp_buffer saved = {0};
        gp_buffer written = {0};
        append(&written, gp_string(to->for_excel ? GP_BOM : ""));
        for (size_t column = 0; column < width; column++) {
            append(&saved, gp_string(printed("c%zu%c", column,
                                             column + 1 < width ? from->delimiter : '\n')));
        }
        for (int row = 0; row < ROWS; row++) {
            put_row(&saved, &written, from, to, width, middle);
        }
        write_file("table", bytes_of(&saved));
        const char *map = middle < width ? printed("! map 'c%zu = 1 - 18'", middle) : "";
        const char *command = printed("read table ! parse %s %s ! format %s --no-header",
                                      from->options, map, to->options);
        const char *output = output_of(command);
        EXPECT(same_bytes(gp_string(output), bytes_of(&written)), "%s on\n%s\ngives\n%s", command,
               text_of(bytes_of(&saved)), output);
        gp_buffer_free(&saved);
        gp_buffer_free(&written);
    }
}
END_TEST

SUITE(writers, tests)
{
    tcase_add_loop_test(tests, any_input_is_written_as_it_would_be_cell_by_cell, 0,
                        GP_COUNT(outputs));
}
