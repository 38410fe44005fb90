/* read --part: in order, the shares are exactly the input. */
#include "tests/unit/support.h"

#define ROUNDS 12

/* Each family is hard in its own way for a reader that starts in the middle. */
static const char *const mixed[] = {"a",    "12", "\"x,y\"",    "\"l1\nl2\"",  "\"\n\"",
                                    "\"\"", "",   "\"q\"\"q\"", "\"\n1,2\n\"", "\"\r\n\""};
static const char *const symmetrical[] = {"\"\n\""};
static const char *const like_rows[] = {"\",\n\"", "\",\"", "\"\n1,2\n3,4\n\""};
static const char *const stray[] = {"a", "12\" pipe", "\"a\nb\""};
static const char *const unquoted[] = {"a", "b"};
static const char *const mostly_empty[] = {"", "", "", "", "", "", "", "a"};

static const struct family {
    const char *const *cells;
    size_t count;
    const char *options;
    const char *comment;
} families[] = {
    {mixed, GP_COUNT(mixed), "", NULL},
    {mixed, GP_COUNT(mixed), "--trim", NULL},
    {mixed, GP_COUNT(mixed), "--comment '#'", "# it\"s"},
    {symmetrical, GP_COUNT(symmetrical), "", NULL},
    {like_rows, GP_COUNT(like_rows), "", NULL},
    {stray, GP_COUNT(stray), "", NULL},
    {unquoted, GP_COUNT(unquoted), "--max-record 1K", NULL},
    {mostly_empty, GP_COUNT(mostly_empty), "", NULL},
};

static void append_row(gp_buffer *text, const struct family *family, size_t width)
{
    size_t kind = random_below(20);
    if (kind == 0 && family->comment) {
        append(text, gp_string(family->comment));
    }
    for (size_t column = 0; kind > 0 && column < width; column++) {
        append(text, gp_string(column > 0 ? "," : ""));
        append(text, gp_string(kind > 1 ? family->cells[random_below(family->count)] : ""));
    }
}

static void write_table(const char *path, const struct family *family, size_t rows)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    const char *line_end = RANDOM_ITEM(line_ends);
    const size_t width = 1 + random_below(2);
    gp_buffer text = {0};
    append(&text, gp_string(width == 1 ? "a" : "a,b"));
    for (size_t row = 0; row < rows; row++) {
        append(&text, gp_string(line_end));
        append_row(&text, family, width);
    }
    append(&text, gp_string(random_below(2) ? line_end : ""));
    gp_gen *bytes = gp_from_array((gp_value[]){bytes_of(&text)}, 1);
    gp_gen *writing = gp_write(gp_compress(bytes, NULL), path);
    EXPECT(gp_run(writing) == GP_DONE, "%s", gp_error_message(gp_error_of(writing)));
    gp_unref(writing);
    gp_buffer_free(&text);
}

static const char *as_json(gp_gen *files, const struct family *family)
{
    const char *options = printed("csv --delimiter , --skip 0 %s", family->options);
    const char *text = text_from(gp_format(gp_parse(files, options), "jsonl"));
    EXPECT(strncmp(text, "error", strlen("error")) != 0, "%s", text);
    return text;
}

START_TEST(the_shares_in_order_are_the_input)
{
    static const size_t sizes[] = {0, 1, 5, 60, 60, 25000};
    const struct family *family = &families[_i];
    for (size_t round = 0; round < ROUNDS; round++) {
        const char *path = round < ROUNDS / 2 ? "table.csv" : "table.csv.gz";
        const char *paths[] = {path, path};
        const size_t files = 1 + random_below(2);
        const int parts = 2 + (int)random_below(6);
        write_table(path, family, sizes[round % GP_COUNT(sizes)]);
        const char *rest = as_json(gp_read_paths(paths, files), family);
        for (int part = 1; part <= parts; part++) {
            const char *share = as_json(gp_read_part(paths, files, part, parts), family);
            EXPECT(strncmp(rest, share, strlen(share)) == 0, "round %zu, part %d", round, part);
            rest += strlen(share);
        }
        ck_assert_str_eq(rest, "");
    }
}
END_TEST

SUITE(parts, tests)
{
    tcase_add_loop_test(tests, the_shares_in_order_are_the_input, 0, GP_COUNT(families));
}
