/* Reading CSV gives what libcsv gives, whatever the kernel, the threads and the cuts. */
#include "lib/simd/isa.h"
#include "tests/unit/cuts.h"

#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>

#define MOST_COLUMNS 5
#define SHORT_SAMPLE 200 /* three words of a kernel, and a part of one */
#define SHORT_SAMPLES 6
#define LONG_SAMPLE (600 * GP_KIB) /* more than two blocks of the real size */
#define SCRAMBLED_SAMPLES 25
#define SCRAMBLED_LENGTH 140

static const int thread_counts[] = {1, 2, 5};
static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r"};

/* Records are compared as a listing: "line N", then a line for each cell. */
typedef struct sample {
    gp_buffer csv;
    gp_buffer listing;
    char delimiter;
    size_t columns;
    uint64_t line;
    size_t counted; /* how much of the CSV `line` accounts for */
    struct csv_parser oracle;
} sample;

static void list_line(gp_buffer *listing, uint64_t line)
{
    EXPECT(gp_buffer_printf(listing, "line %" PRIu64 "\n", line), "out of memory");
}

static void list_cell(void *text, size_t length, void *listing)
{
    append(listing, gp_string(text ? "<" : "null"));
    append(listing, gp_bytes(text, length));
    append(listing, gp_string(text ? ">\n" : "\n"));
}

static void append_cell(sample *s, bool filled)
{
    static const char *const bare[] = {"a", "42", " ", "é", "€", "😀", "x\"", "and so on"};
    static const char *const quoted[] = {"b", "\"\"", ",", ";", "\t", "\n", "\r\n", "\r", "ß", " "};
    bool has_quotes = random_below(2);
    append(&s->csv, gp_string(has_quotes ? "\"" : ""));
    append(&s->csv, gp_string(filled ? "k" : ""));
    for (size_t pieces = random_below(random_below(20) == 0 ? 50 : 4); pieces > 0; pieces--) {
        append(&s->csv, gp_string(has_quotes ? RANDOM_ITEM(quoted) : RANDOM_ITEM(bare)));
    }
    append(&s->csv, gp_string(has_quotes ? "\"" : ""));
}

static void count_lines(sample *s)
{
    for (; s->counted < s->csv.length; s->counted++) {
        const char *at = s->csv.data + s->counted;
        s->line += *at == '\r' || (*at == '\n' && at[-1] != '\r');
    }
}

/* One cell is always filled: libcsv has rules of its own for empty rows. */
static void append_row(sample *s)
{
    count_lines(s);
    list_line(&s->listing, s->line);
    size_t start = s->csv.length;
    size_t filled = random_below(s->columns);
    for (size_t column = 0; column < s->columns; column++) {
        append(&s->csv, gp_bytes(&s->delimiter, column > 0));
        append_cell(s, column == filled);
    }
    size_t length = s->csv.length - start;
    EXPECT(csv_parse(&s->oracle, s->csv.data + start, length, list_cell, NULL, &s->listing) ==
                   length &&
               csv_fini(&s->oracle, list_cell, NULL, &s->listing) == 0,
           "libcsv has refused a row");
}

static int is_never_space(unsigned char byte)
{
    (void)byte;
    return 0;
}

static void append_header(sample *s)
{
    for (size_t column = 0; column < s->columns; column++) {
        append(&s->csv, gp_bytes(&s->delimiter, column > 0));
        append(&s->csv, gp_string(printed("c%zu", column)));
    }
}

static sample random_sample(size_t length)
{
    static const char delimiters[] = {',', ',', ';', '\t'};
    sample s = {.delimiter = RANDOM_ITEM(delimiters), .line = 1};
    s.columns = 1 + random_below(MOST_COLUMNS);
    csv_init(&s.oracle, CSV_EMPTY_IS_NULL);
    csv_set_delim(&s.oracle, s.delimiter);
    csv_set_space_func(&s.oracle, is_never_space);
    append_header(&s);
    while (s.csv.length < length) {
        do {
            append(&s.csv, gp_string(RANDOM_ITEM(line_ends)));
        } while (s.columns > 1 && random_below(10) == 0);
        append_row(&s);
    }
    append(&s.csv, gp_string(random_below(2) ? RANDOM_ITEM(line_ends) : ""));
    csv_free(&s.oracle);
    write_file("sample", bytes_of(&s.csv));
    return s;
}

static void free_sample(sample *s)
{
    gp_buffer_free(&s->csv);
    gp_buffer_free(&s->listing);
}

static const char *reading(const sample *s, const char *options, int threads, const char *path)
{
    return printed("%s --threads %d read %s ! parse csv --delimiter '%c'", options, threads, path,
                   s->delimiter);
}

static void list_cells(const gp_record *record, gp_buffer *listing)
{
    for (size_t i = 0; i < gp_schema_width(gp_record_schema(record)); i++) {
        gp_value cell = gp_cell_at(record, i);
        list_cell(cell.kind == GP_NULL ? NULL : (void *)cell.text, cell.length, listing);
    }
}

/* Takes over the pipeline. An error or a count of skipped records ends the listing. */
static void list_records(gp_gen *pipeline, gp_buffer *listing)
{
    GP_FOR_EACH(item, pipeline) {
        list_line(listing, gp_record_line(item.record));
        list_cells(item.record, listing);
    }
    if (gp_error_of(pipeline)) {
        append(listing, gp_string(gp_error_message(gp_error_of(pipeline))));
    } else if (gp_skipped(pipeline) > 0) {
        append(listing, gp_string(printed("skipped %" PRIu64, gp_skipped(pipeline))));
    }
    gp_unref(pipeline);
}

static void expect_listing(const sample *s, gp_gen *pipeline, const char *command, size_t cut)
{
    gp_buffer listing = {0};
    list_records(pipeline, &listing);
    EXPECT(same_bytes(bytes_of(&listing), bytes_of(&s->listing)),
           "%s, cut at %zu, on\n%.500s\ngives\n%.1200s\nand not\n%.1200s", command, cut,
           text_of(bytes_of(&s->csv)), text_of(bytes_of(&listing)), text_of(bytes_of(&s->listing)));
    gp_buffer_free(&listing);
}

/* The first block then ends at each offset in turn, and the later ones all over. */
static void expect_at_every_block_size(const sample *s, const char *command)
{
    for (size_t size = 1; size <= s->csv.length; size++) {
        expect_listing(s, in_blocks_of(gp_pipeline(command), size, random_below(2)), command, size);
    }
}

static void use_kernel(gp_isa isa)
{
    setenv("GENPIPE_KERNEL", gp_isa_name(isa), 1);
    ck_assert_int_eq(gp_choose_isa(), isa);
}

START_TEST(blocks_cut_anywhere_read_as_libcsv_does)
{
    use_kernel(_i);
    for (int i = 0; i < SHORT_SAMPLES; i++) {
        sample s = random_sample(SHORT_SAMPLE);
        for (size_t t = 0; t < GP_COUNT(thread_counts); t++) {
            expect_at_every_block_size(&s, reading(&s, "", thread_counts[t], "sample"));
        }
        free_sample(&s);
    }
}
END_TEST

START_TEST(reads_cut_anywhere_read_as_libcsv_does)
{
    use_kernel(_i);
    for (int i = 0; i < SHORT_SAMPLES; i++) {
        sample s = random_sample(SHORT_SAMPLE);
        for (size_t cut = 0; cut < s.csv.length; cut++) {
            const char *command = reading(&s, "", RANDOM_ITEM(thread_counts), "-");
            cut_stdin(bytes_of(&s.csv), cut);
            expect_listing(&s, gp_pipeline(command), command, cut);
        }
        free_sample(&s);
    }
}
END_TEST

START_TEST(long_files_read_as_libcsv_does)
{
    use_kernel(_i);
    sample s = random_sample(LONG_SAMPLE);
    write_file("sample.gz", gzipped(bytes_of(&s.csv)));
    for (size_t t = 0; t < GP_COUNT(thread_counts); t++) {
        const char *plain = reading(&s, "", thread_counts[t], "sample");
        const char *packed = reading(&s, "", thread_counts[t], "sample.gz");
        size_t size = 1000 + random_below(9000);
        expect_listing(&s, gp_pipeline(plain), plain, 0);
        expect_listing(&s, gp_pipeline(packed), packed, 0);
        expect_listing(&s, in_blocks_of(gp_pipeline(plain), size, true), plain, size);
    }
    free_sample(&s);
}
END_TEST

static sample scrambled_sample(void)
{
    static const char *const pieces[] = {
        "a", "a", ",", ",", "\"", "\"\"", "\n", "\n", "\r", "\r\n", " ", "é", "\xE9", "1,2\n",
    };
    sample s = {.delimiter = ',', .columns = 1 + random_below(2)};
    append_header(&s);
    append(&s.csv, gp_string(s.columns == 1 ? "\nx\n" : "\nx,y\n"));
    while (s.csv.length < SCRAMBLED_LENGTH) {
        append(&s.csv, gp_string(RANDOM_ITEM(pieces)));
    }
    write_file("sample", bytes_of(&s.csv));
    return s;
}

/* Broken CSV has no oracle, so the plain kernel on one uncut block stands in for one. */
START_TEST(broken_text_gives_the_same_records_and_errors_however_it_is_read)
{
    for (int i = 0; i < SCRAMBLED_SAMPLES; i++) {
        sample s = scrambled_sample();
        const char *options = random_below(4) > 0 ? "--on-error skip" : "";
        use_kernel(GP_ISA_PLAIN);
        list_records(gp_pipeline(reading(&s, options, 1, "sample")), &s.listing);
        use_kernel(_i);
        expect_at_every_block_size(&s, reading(&s, options, RANDOM_ITEM(thread_counts), "sample"));
        free_sample(&s);
    }
}
END_TEST

static void list_written_file(const char *path, gp_buffer *listing)
{
    struct csv_parser oracle;
    gp_value text = read_file(path);
    csv_init(&oracle, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    csv_set_space_func(&oracle, is_never_space);
    ck_assert_uint_eq(csv_parse(&oracle, text.text, text.length, list_cell, NULL, listing),
                      text.length);
    ck_assert_int_eq(csv_fini(&oracle, list_cell, NULL, listing), 0);
    csv_free(&oracle);
}

START_TEST(what_is_written_is_strict_csv_with_the_same_cells)
{
    use_kernel(_i);
    for (int i = 0; i < SCRAMBLED_SAMPLES; i++) {
        sample s = random_sample(10 * (size_t)SHORT_SAMPLE);
        const char *command = reading(&s, "", RANDOM_ITEM(thread_counts), "sample");
        output_of(printed("%s ! format csv --no-header ! write copy", command));
        gp_buffer written = {0};
        gp_buffer cells = {0};
        list_written_file("copy", &written);
        gp_gen *records = gp_pipeline(command);
        GP_FOR_EACH(item, records) {
            list_cells(item.record, &cells);
        }
        EXPECT(cells.length > 0 && same_bytes(bytes_of(&written), bytes_of(&cells)),
               "%.1500s\nis written as\n%.1500s", read_file("sample").text, read_file("copy").text);
        gp_unref(records);
        gp_buffer_free(&written);
        gp_buffer_free(&cells);
        free_sample(&s);
    }
}
END_TEST

SUITE(scanner, tests)
{
    for (int isa = 0; isa < GP_ISA_COUNT; isa++) {
        if (!gp_isa_is_usable(isa)) {
            continue;
        }
        tcase_add_loop_test(tests, blocks_cut_anywhere_read_as_libcsv_does, isa, isa + 1);
        tcase_add_loop_test(tests, reads_cut_anywhere_read_as_libcsv_does, isa, isa + 1);
        tcase_add_loop_test(tests, long_files_read_as_libcsv_does, isa, isa + 1);
        tcase_add_loop_test(tests, broken_text_gives_the_same_records_and_errors_however_it_is_read,
                            isa, isa + 1);
        tcase_add_loop_test(tests, what_is_written_is_strict_csv_with_the_same_cells, isa, isa + 1);
    }
}
