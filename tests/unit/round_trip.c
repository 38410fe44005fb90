/* Any table through any format and codec and back is unchanged, as far as the format can tell. */
#include "tests/unit/support.h"

#include "lib/base/text.h"

#define MOST_COLUMNS 5
#define MOST_ROWS 12

static const char *const formats[] = {"csv", "jsonl", "json", "tsv"};
static const char *const codecs[] = {
    ".gz",
#ifdef HAVE_ZSTD
    ".zst",
#endif
#ifdef HAVE_XZ
    ".xz",
#endif
#ifdef HAVE_BZIP2
    ".bz2",
#endif
};

static const char *random_text(bool for_tsv)
{
    static const char *const pieces[] = {"a",  "Zürich", "東",   " ", ",",  ";",   "|",
                                         "\"", "'",      "\\",   "#", "7",  "007", "1.10",
                                         "-",  "e5",     "null", "{", "\t", "\n",  "\r"};
    const char *text = "";
    for (size_t count = random_below(4); count > 0; count--) {
        text = printed("%s%s", text, pieces[random_below(GP_COUNT(pieces) - (for_tsv ? 3 : 0))]);
    }
    return text;
}

/* The first cell is never empty, since a row of only empty cells is read back as nulls. */
static gp_value random_record(const gp_schema *schema, bool for_tsv)
{
    gp_record *record = gp_record_new(schema);
    for (size_t i = 0; i < gp_schema_width(schema); i++) {
        const char *text = printed("%s%s", random_text(for_tsv), i == 0 ? "x" : "");
        if (i == 0 || random_below(5) > 0) {
            ck_assert(gp_record_set_at(record, i, gp_span(GP_TEXT, text, strlen(text))));
        }
    }
    return gp_record_value(record);
}

static const gp_schema *random_schema(bool for_tsv)
{
    const char *names[MOST_COLUMNS];
    size_t width = 2 + random_below(MOST_COLUMNS - 1);
    for (size_t i = 0; i < width; i++) {
        names[i] = printed("%sname%zu", random_text(for_tsv), i);
    }
    return gp_schema_new(names, width);
}

static void expect_same(const gp_record *written, const gp_record *read, bool for_tsv,
                        const char *path)
{
    const gp_schema *schema = gp_record_schema(written);
    EXPECT(gp_schema_width(gp_record_schema(read)) == gp_schema_width(schema), "%s",
           text_of(read_file(path)));
    for (size_t i = 0; i < gp_schema_width(schema); i++) {
        gp_value before = gp_cell_at(written, i);
        gp_value after = gp_cell_at(read, i);
        EXPECT(gp_same_text(gp_schema_name(schema, i), gp_schema_name(gp_record_schema(read), i)) &&
                   strcmp(text_of(before), text_of(after)) == 0 &&
                   (for_tsv || (before.kind == GP_NULL) == (after.kind == GP_NULL)),
               "column %zu of: %s", i, text_of(read_file(path)));
    }
}

START_TEST(a_table_comes_back_as_it_went)
{
    const bool for_tsv = strcmp(formats[_i], "tsv") == 0;
    for (int round = 0; round < 400; round++) {
        const char *path =
            printed("table.%s%s", formats[_i], round % 16 == 0 ? RANDOM_ITEM(codecs) : "");
        const gp_schema *schema = random_schema(for_tsv);
        gp_value records[MOST_ROWS];
        size_t count = 1 + random_below(MOST_ROWS);
        for (size_t i = 0; i < count; i++) {
            records[i] = random_record(schema, for_tsv);
        }
        gp_gen *writing = gp_write(gp_from_array(records, count), path);
        EXPECT(gp_run(writing) == GP_DONE, "%s", gp_error_message(gp_error_of(writing)));
        gp_gen *reading = gp_read(path);
        for (size_t i = 0; i < count; i++) {
            const gp_record *read = gp_next_record(reading);
            EXPECT(read, "%s in: %s", gp_error_message(gp_error_of(reading)),
                   text_of(read_file(path)));
            expect_same(records[i].record, read, for_tsv, path);
            gp_record_free(records[i].pointer);
        }
        EXPECT(gp_next(reading) == GP_DONE, "too many records in: %s", text_of(read_file(path)));
        gp_unref(reading);
        gp_unref(writing);
        gp_schema_unref(schema);
    }
}
END_TEST

SUITE(round_trip, tests)
{
    tcase_add_loop_test(tests, a_table_comes_back_as_it_went, 0, GP_COUNT(formats));
}
