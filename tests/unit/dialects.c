/* A table reads the same however it was saved, wherever it is cut and on any number of threads. */
#include "lib/record/record.h"
#include "stages/formats/text.h"
#include "tests/unit/cuts.h"

#include <iconv.h>
#include <inttypes.h>

#define TABLES 40
#define LENGTH 130
#define MOST_COLUMNS 4

static const int thread_counts[] = {1, 2, 5};

typedef struct table {
    char delimiter;
    char quote; /* 0 for TSV */
    bool padded;
    bool escaped;
    bool commented;
    bool spare_cell;
    bool titled;
    bool nulls;
    bool wide; /* UTF-16 */
    size_t columns;
    gp_buffer text;
    gp_buffer cells;   /* of the row being made */
    gp_buffer listing; /* for each record: its line, its source and its cells */
    uint64_t line;
} table;

static void put(gp_buffer *buffer, const char *text)
{
    append(buffer, gp_string(text));
}

static void put_gap(table *t)
{
    put(&t->text, t->padded ? printed("%*s", (int)random_below(3), "") : "");
}

static void end_line(table *t)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    put(&t->text, RANDOM_ITEM(line_ends));
    t->line++;
    if (t->commented && random_below(3) == 0) {
        put(&t->text, "#,\"it's\n");
        t->line++;
    }
}

static void put_quoted_piece(table *t)
{
    static const char *const pieces[] = {"b", ",", ";", " ", "\"", "'", "\\", "\n#", "\r\n", "😀"};
    const char *piece = RANDOM_ITEM(pieces);
    if (t->escaped && (piece[0] == t->quote || piece[0] == '\\')) {
        put(&t->text, "\\");
    } else if (piece[0] == t->quote) {
        put(&t->text, piece);
    }
    put(&t->text, piece);
    put(&t->cells, piece);
    t->line += strchr(piece, '\n') != NULL;
}

static void put_cell(table *t, bool filled)
{
    static const char *const bare[] = {"", "a", "é", "x y", "c:\\d", "NA"};
    static const char *const tabbed[] = {"", "\"", "\"a", "a,b", " \\t"};
    put_gap(t);
    if (t->quote && random_below(2)) {
        put(&t->text, printed("%cq", t->quote));
        put(&t->cells, "<q");
        for (size_t pieces = random_below(4); pieces > 0; pieces--) {
            put_quoted_piece(t);
        }
        put(&t->text, printed("%c", t->quote));
        put(&t->cells, ">");
    } else {
        const char *cell = filled ? "k" : (t->quote ? RANDOM_ITEM(bare) : RANDOM_ITEM(tabbed));
        bool is_null = cell[0] == '\0' || (t->nulls && strcmp(cell, "NA") == 0);
        put(&t->text, cell);
        put(&t->cells, is_null ? "-" : printed("<%s>", cell));
    }
    put_gap(t);
}

static void put_row(table *t)
{
    uint64_t line = t->line;
    size_t start = t->text.length;
    size_t filled = random_below(t->columns);
    t->cells.length = 0;
    for (size_t column = 0; column < t->columns; column++) {
        append(&t->text, gp_bytes(&t->delimiter, column > 0));
        put_cell(t, column == filled);
    }
    append(&t->text, gp_bytes(&t->delimiter, t->spare_cell));
    gp_value source = gp_bytes(t->text.data + start, t->text.length - start);
    put(&t->listing, printed("%" PRIu64 " [%s] ", line, text_of(source)));
    append(&t->listing, bytes_of(&t->cells));
    put(&t->listing, "\n");
    end_line(t);
}

static void widen(gp_buffer *text)
{
    gp_buffer wide = {0};
    EXPECT(gp_buffer_reserve(&wide, 2 * text->length + 2), "out of memory");
    char *in = text->data;
    char *out = wide.data;
    size_t room = wide.capacity;
    iconv_t converter = iconv_open("UTF-16", "UTF-8");
    EXPECT(iconv(converter, &in, &text->length, &out, &room) == 0, "cannot convert");
    iconv_close(converter);
    wide.length = wide.capacity - room;
    gp_buffer_free(text);
    *text = wide;
}

static table random_table(void)
{
    static const char quotes[] = {'"', '"', '\'', '\0'};
    static const char delimiters[] = {',', ';', '\t', '|'};
    table t = {.quote = RANDOM_ITEM(quotes), .line = 1};
    t.delimiter = (char)(t.quote ? RANDOM_ITEM(delimiters) : '\t');
    t.padded = t.quote && random_below(2);
    t.escaped = t.quote && random_below(3) == 0;
    t.commented = random_below(3) == 0;
    t.spare_cell = random_below(4) == 0;
    t.titled = random_below(4) == 0;
    t.nulls = random_below(3) == 0;
    t.wide = random_below(4) == 0;
    t.columns = 2 + random_below(MOST_COLUMNS - 1);
    if (t.titled) {
        put(&t.text, "A \"title\r\n\n");
        t.line += 2;
    }
    put(&t.text, "id");
    for (size_t column = 1; column < t.columns; column++) {
        put(&t.text, printed("%c%sname%zu", t.delimiter, t.padded ? " " : "", column));
    }
    end_line(&t);
    while (t.text.length < LENGTH) {
        put_row(&t);
    }
    if (t.wide) {
        widen(&t.text);
    }
    write_file("table", bytes_of(&t.text));
    return t;
}

/* The delimiter, the padding and the spare cell are left to be found. */
static const char *reading(const table *t, const char *path)
{
    return printed("--threads %d read %s ! parse %s%s%s%s%s%s%s", RANDOM_ITEM(thread_counts), path,
                   t->quote ? "csv" : "tsv", t->quote == '\'' ? " --quote \"'\"" : "",
                   t->escaped ? " --escape '\\'" : "", t->commented ? " --comment '#'" : "",
                   t->titled ? " --skip 2" : "", t->nulls ? " --null NA" : "",
                   t->wide ? " --encoding utf-16" : "");
}

static void expect_records(const table *t, gp_gen *pipeline, const char *command, size_t cut)
{
    gp_buffer listing = {0};
    GP_FOR_EACH(item, pipeline) {
        put(&listing, printed("%" PRIu64 " [%s] ", gp_record_line(item.record),
                              text_of(gp_source_of(item.record))));
        for (size_t i = 0; i < item.record->schema->width; i++) {
            gp_value cell = gp_cell_at(item.record, i);
            put(&listing, cell.kind == GP_NULL ? "-" : printed("<%s>", text_of(cell)));
        }
        put(&listing, "\n");
    }
    put(&listing, outcome_of(pipeline).error);
    EXPECT(same_bytes(bytes_of(&listing), bytes_of(&t->listing)),
           "%s, cut at %zu, gives\n%s\nand not\n%s", command, cut, text_of(bytes_of(&listing)),
           text_of(bytes_of(&t->listing)));
    gp_unref(pipeline);
    gp_buffer_free(&listing);
}

static void free_table(table *t)
{
    gp_buffer_free(&t->text);
    gp_buffer_free(&t->cells);
    gp_buffer_free(&t->listing);
}

START_TEST(blocks_cut_anywhere_give_the_table)
{
    for (int i = 0; i < TABLES; i++) {
        table t = random_table();
        for (size_t size = 1; size <= LENGTH; size++) {
            const char *command = reading(&t, "table");
            expect_records(&t, in_blocks_of(gp_pipeline(command), size, false), command, size);
        }
        free_table(&t);
    }
}
END_TEST

START_TEST(reads_cut_anywhere_give_the_table)
{
    for (int i = 0; i < TABLES; i++) {
        table t = random_table();
        for (size_t cut = 0; cut < t.text.length; cut++) {
            const char *command = reading(&t, "-");
            cut_stdin(bytes_of(&t.text), cut);
            expect_records(&t, gp_pipeline(command), command, cut);
        }
        free_table(&t);
    }
}
END_TEST

/* Takes over the pipeline. */
static const char *summary_of(gp_gen *pipeline)
{
    gp_buffer listing = {0};
    GP_FOR_EACH(item, pipeline) {
        put(&listing, printed("%" PRIu64, gp_record_line(item.record)));
        for (size_t i = 0; i < item.record->schema->width; i++) {
            put(&listing, printed("<%s>", text_of(gp_cell_at(item.record, i))));
        }
    }
    outcome end = outcome_of(pipeline);
    put(&listing, end.code != 0 ? end.error : printed("skipped %" PRIu64, gp_skipped(pipeline)));
    const char *summary = text_of(bytes_of(&listing));
    gp_unref(pipeline);
    gp_buffer_free(&listing);
    return summary;
}

/* Broken text has no oracle, so one uncut block stands in for one. */
START_TEST(broken_text_gives_the_same_records_and_errors_in_blocks_of_any_size)
{
    static const char *const pieces[] = {"a", ",", ",",  "\t", "\"", "\"",   "\\",   "#",
                                         " ", " ", "\n", "\n", "\r", "\r\n", "\xE9", "1,5"};
    static const char *const options[] = {
        "csv --trim", "csv --escape '\\'",   "csv --comment '#' --ragged", "csv --no-header",
        "tsv --trim", "tsv --decimal-comma", "csv --trim --escape '\\'",   "lines",
    };
    for (int i = 0; i < TABLES; i++) {
        gp_buffer text = {0};
        put(&text, random_below(2) ? "a,b\nx,y\n" : "");
        while (text.length < LENGTH / 2) {
            put(&text, RANDOM_ITEM(pieces));
        }
        write_file("broken", bytes_of(&text));
        const char *command = printed("--on-error skip --threads %d read broken ! parse %s",
                                      RANDOM_ITEM(thread_counts), options[i % GP_COUNT(options)]);
        const char *whole = summary_of(gp_pipeline(command));
        for (size_t size = 1; size < text.length; size++) {
            const char *cut = summary_of(in_blocks_of(gp_pipeline(command), size, random_below(2)));
            EXPECT(strcmp(cut, whole) == 0, "%s, cut at %zu, on\n%s\ngives\n%s\nand not\n%s",
                   command, size, text_of(bytes_of(&text)), cut, whole);
        }
        gp_buffer_free(&text);
    }
}
END_TEST

/* With each CR as an LF, in the cells too. */
static const char *summary_with_line_feeds(const char *command)
{
    gp_buffer summary = {0};
    for (const char *at = summary_of(gp_pipeline(command)); *at != '\0'; at++) {
        append(&summary, gp_bytes(*at == '\r' ? "\n" : at, 1));
    }
    const char *text = text_of(bytes_of(&summary));
    gp_buffer_free(&summary);
    return text;
}

/* A row that ends with a CR alone is always rewritten. */
START_TEST(rows_that_stay_as_they_are_read_as_if_they_had_been_rewritten)
{
    static const char *const pieces[] = {"a",     "long enough", ",", ",",  ",",  "\n", "\n",
                                         "\"b\"", "\"",          " ", "\t", "\\", "#"};
    static const char *const options[] = {"csv --trim", "csv --escape '\\'", "csv --comment '#'",
                                          "tsv --trim", "csv --trim --escape '\\' --comment '#'"};
    for (int i = 0; i < 50 * TABLES; i++) {
        gp_buffer text = {0};
        put(&text, "a\n");
        while (text.length < LENGTH) {
            put(&text, RANDOM_ITEM(pieces));
        }
        const char *command =
            printed("--on-error skip read rows ! parse --ragged %s", RANDOM_ITEM(options));
        write_file("rows", bytes_of(&text));
        const char *kept = summary_with_line_feeds(command);
        for (char *at; (at = memchr(text.data, '\n', text.length));) {
            *at = '\r';
        }
        write_file("rows", bytes_of(&text));
        const char *rewritten = summary_with_line_feeds(command);
        EXPECT(strcmp(kept, rewritten) == 0, "%s gives\n%s\nand not\n%s", command, kept, rewritten);
        gp_buffer_free(&text);
    }
}
END_TEST

START_TEST(line_ends_are_counted_wherever_they_lie)
{
    for (size_t length = 0; length < LENGTH; length++) {
        char text[LENGTH];
        uint64_t count = 0;
        for (size_t i = 0; i < length; i++) {
            text[i] = "a\n\r"[random_below(3)];
            bool ends_crlf = i > 0 && text[i - 1] == '\r' && text[i] == '\n';
            count += text[i] != 'a' && !ends_crlf;
        }
        ck_assert_uint_eq(gp_count_line_ends(text, length), count);
    }
}
END_TEST

SUITE(dialects, tests)
{
    tcase_add_test(tests, blocks_cut_anywhere_give_the_table);
    tcase_add_test(tests, reads_cut_anywhere_give_the_table);
    tcase_add_test(tests, broken_text_gives_the_same_records_and_errors_in_blocks_of_any_size);
    tcase_add_test(tests, rows_that_stay_as_they_are_read_as_if_they_had_been_rewritten);
    tcase_add_test(tests, line_ends_are_counted_wherever_they_lie);
}
