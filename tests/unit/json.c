/* Random JSON, made beside what it must be read as, through every kernel and every cut. */
#include "lib/json/json.h"
#include "lib/json/check.h"
#include "lib/record/record.h"
#include "tests/unit/cuts.h"

#include <stdio.h>
#include <stdlib.h>

/* One value as it is written, and without its white space. */
struct sample {
    gp_buffer written;
    gp_buffer compact;
    bool one_line;
};

static void put(struct sample *sample, const char *text)
{
    append(&sample->written, gp_string(text));
    append(&sample->compact, gp_string(text));
}

static void put_space(struct sample *sample)
{
    static const char *const spaces[] = {"", "", "", " ", "\t ", "\n", "\r\n  "};
    const char *space = RANDOM_ITEM(spaces);
    append(&sample->written, gp_string(sample->one_line && strchr(space, '\n') ? "" : space));
}

static void put_string(struct sample *sample)
{
    static const char *const pieces[] = {
        "a",    " ",   "é",       "\\\"",
        "\\\\", "\\n", "\\u0041", "\\ud83d\\ude00",
        "},{",  "],[", ":",       "a piece of text that is long enough to reach into another word"};
    put(sample, "\"");
    for (size_t count = random_below(4); count > 0; count--) {
        put(sample, RANDOM_ITEM(pieces));
    }
    put(sample, "\"");
}

static void put_value(struct sample *sample, size_t depth);

static void put_container(struct sample *sample, size_t depth)
{
    bool is_object = random_below(2);
    put(sample, is_object ? "{" : "[");
    put_space(sample);
    for (size_t count = random_below(4); count > 0; count--) {
        if (is_object) {
            put_string(sample);
            put_space(sample);
            put(sample, ":");
            put_space(sample);
        }
        put_value(sample, depth - 1);
        put_space(sample);
        put(sample, count > 1 ? "," : "");
        put_space(sample);
    }
    put(sample, is_object ? "}" : "]");
}

static void put_value(struct sample *sample, size_t depth)
{
    static const char *const scalars[] = {"0", "-12", "1.50", "2E+3", "true", "false", "null"};
    size_t kind = random_below(depth > 0 ? 4 : 2);
    if (kind == 0) {
        put(sample, RANDOM_ITEM(scalars));
    } else if (kind == 1) {
        put_string(sample);
    } else {
        put_container(sample, depth);
    }
}

static struct sample random_container(bool one_line)
{
    struct sample sample = {.one_line = one_line};
    put_container(&sample, 3);
    return sample;
}

static void free_sample(struct sample *sample)
{
    gp_buffer_free(&sample->written);
    gp_buffer_free(&sample->compact);
}

/* In a copy with nothing after it, so that a sanitizer sees any read past the end. */
static gp_json_fault fault_of(gp_isa isa, gp_value text, size_t *at)
{
    char *copy = malloc(text.length);
    EXPECT(copy, "no memory");
    memcpy(copy, text.text, text.length);
    gp_json_check check = gp_json_check_text(isa, gp_bytes(copy, text.length));
    *at = check.fault == GP_JSON_SOUND ? 0 : (size_t)(check.fault_at - copy);
    free(copy);
    return check.fault;
}

START_TEST(a_value_that_is_cut_short_fails_at_its_end)
{
    for (size_t round = 0; round < 100 && gp_isa_is_usable(_i); round++) {
        struct sample sample = random_container(false);
        gp_value text = bytes_of(&sample.written);
        size_t at;
        EXPECT(fault_of(_i, text, &at) == GP_JSON_SOUND, "refused: %s", text_of(text));
        while (--text.length > 0) {
            gp_json_fault fault = fault_of(_i, text, &at);
            EXPECT(fault == GP_JSON_NOT_UTF8 || (fault != GP_JSON_SOUND && at == text.length),
                   "fault %d at %zu: %s", fault, at, text_of(text));
        }
        free_sample(&sample);
    }
}
END_TEST

START_TEST(every_kernel_takes_just_the_allowed_bytes_in_a_string)
{
    char text[200];
    for (size_t place = 1; place < sizeof text - 2 && gp_isa_is_usable(_i); place++) {
        for (int byte = 0; byte < 0x80; byte++) {
            memset(text, 'x', sizeof text);
            text[0] = text[sizeof text - 1] = '"';
            text[place] = (char)byte;
            size_t at;
            bool taken = fault_of(_i, gp_bytes(text, sizeof text), &at) == GP_JSON_SOUND;
            EXPECT(taken == (byte >= ' ' && byte != '"' && byte != '\\'), "byte %d at %zu", byte,
                   place);
        }
    }
}
END_TEST

START_TEST(only_what_the_grammar_allows_is_a_cell)
{
    static const char *const wrong[] = {
        "",          "1",           "[1 ]",        "[1,]",          "[,1]",
        "[01]",      "[1.]",        "[.5]",        "[+1]",          "[-]",
        "[1e]",      "[NaN]",       "[True]",      "[nul]",         "['a']",
        "[1}",       "[1][2]",      "{a:1}",       "{\"a\"1}",      "{\"a\":}",
        "{1:2}",     "[\"\\x41\"]", "[\"\\u12\"]", "[\"\\udc00\"]", "[\"\\ud800\\u0041\"]",
        "{\"a\":1,}"};
    for (size_t i = 0; i < GP_COUNT(wrong); i++) {
        EXPECT(!gp_is_cell(gp_span(GP_JSON, wrong[i], strlen(wrong[i]))), "took %s", wrong[i]);
    }
    ck_assert(gp_is_cell(gp_span(GP_JSON, "[\" \"]", 5)));
    ck_assert(gp_is_cell(gp_span(GP_NUMBER, "-0.5e3", 6)));
    ck_assert(!gp_is_cell(gp_span(GP_NUMBER, "007", 3)));
}
END_TEST

START_TEST(a_cursor_meets_every_part)
{
    for (size_t round = 0; round < 500; round++) {
        struct sample sample = random_container(false);
        gp_value json = bytes_of(&sample.compact);
        gp_buffer parts = {0};
        append(&parts, gp_bytes(json.text, 1));
        for (gp_json_cursor cursor = gp_json_enter(json); gp_json_next(&cursor);) {
            size_t at;
            EXPECT(fault_of(GP_ISA_PLAIN, cursor.token, &at) == GP_JSON_SOUND, "%s", text_of(json));
            append(&parts, gp_string(parts.length > 1 ? "," : ""));
            if (cursor.key.kind != GP_NULL) {
                append(&parts, gp_string(printed("%s:", text_of(cursor.key))));
            }
            append(&parts, cursor.token);
        }
        EXPECT(same_bytes(bytes_of(&parts), gp_bytes(json.text, json.length - 1)), "%s",
               text_of(json));
        gp_buffer_free(&parts);
        free_sample(&sample);
    }
}
END_TEST

/* Keys that are alike, hold dots or are escaped; and text that looks like keys and braces. */
static void put_maze(gp_buffer *json, size_t depth)
{
    static const char *const keys[] = {"a",    "a", "b",       "ab",   "a.b",
                                       "a[0]", "",  "\\u0061", "\\\"", "\\\\"};
    static const char *const leaves[] = {
        "1",
        "null",
        "\"a\"",
        "\"}\\\\\"",
        "\"\\\"a\\\":{\"",
        "-2.50",
        "\"a text that is long enough to reach into the next word of 64 bytes]\""};
    const size_t kind = depth > 0 ? random_below(5) : 0;
    if (kind == 0) {
        append(json, gp_string(RANDOM_ITEM(leaves)));
        return;
    }
    const bool is_object = kind > 1;
    append(json, gp_string(is_object ? "{" : "["));
    for (size_t count = random_below(6); count > 0; count--) {
        EXPECT(!is_object || gp_buffer_printf(json, "\"%s\":", RANDOM_ITEM(keys)), "no memory");
        put_maze(json, depth - 1);
        append(json, gp_string(count > 1 ? "," : ""));
    }
    append(json, gp_string(is_object ? "}" : "]"));
}

/* gp_json_follow, by spelling the step to each part in turn. */
static gp_value followed_plainly(gp_value json, const char *steps)
{
    if (*steps == '\0' || !(gp_is_json_object(json) || gp_is_json_array(json))) {
        return *steps == '\0' ? json : gp_invalid();
    }
    gp_value best = gp_invalid();
    size_t longest = 0;
    size_t index = 0;
    for (gp_json_cursor cursor = gp_json_enter(json); gp_json_next(&cursor); index++) {
        char step[32];
        char room[16];
        if (gp_is_json_object(json)) {
            gp_value key = gp_json_unescape(cursor.key, room);
            (void)snprintf(step, sizeof step, ".%.*s", (int)key.length, key.text);
        } else {
            (void)snprintf(step, sizeof step, "[%zu]", index);
        }
        const size_t length = strlen(step);
        if (length >= longest && strncmp(steps, step, length) == 0 && strchr(".[", steps[length])) {
            best = cursor.token;
            longest = length;
        }
    }
    return longest > 0 ? followed_plainly(best, steps + longest) : best;
}

START_TEST(a_path_leads_where_a_plain_search_does)
{
    static const char *const steps[] = {".a", ".a", ".b", ".ab", ".", "[0]", "[1]", ".\"", ".\\"};
    size_t found = 0;
    for (size_t round = 0; round < 2000; round++) {
        gp_buffer json = {0};
        put_maze(&json, 1 + random_below(4));
        char *unpadded = malloc(json.length);
        EXPECT(unpadded, "no memory");
        gp_value cell = gp_span(GP_JSON, memcpy(unpadded, json.data, json.length), json.length);
        for (size_t tries = 0; tries < 20; tries++) {
            char path[32];
            char *end = path;
            for (size_t count = 1 + random_below(3); count > 0; count--) {
                end = stpcpy(end, RANDOM_ITEM(steps));
            }
            gp_value got = gp_json_follow(cell, gp_string(path));
            gp_value expected = followed_plainly(cell, path);
            EXPECT(got.kind == expected.kind && got.text == expected.text &&
                       got.length == expected.length,
                   "%s in %s", path, text_of(cell));
            found += got.kind != GP_INVALID;
        }
        free(unpadded);
        gp_buffer_free(&json);
    }
    ck_assert_uint_gt(found, 1000);
}
END_TEST

START_TEST(listing_the_stops_changes_no_verdict)
{
    for (size_t round = 0; round < 200 && gp_isa_is_usable(_i); round++) {
        struct sample sample = {0};
        put(&sample, "[");
        for (size_t count = random_below(400); count > 0; count--) {
            put_value(&sample, 2);
            put(&sample, ",");
        }
        put(&sample, "0]");
        gp_buffer *text = &sample.written;
        if (round % 3 == 1) {
            text->data[random_below(text->length)] = "\"\\\n"[random_below(3)];
        } else if (round % 3 == 2) {
            text->length = 1 + random_below(text->length);
        }
        gp_json_check searching = {.text = text->data, .end = gp_buffer_end(text)};
        gp_json_check listing = searching;
        gp_json_stops stops;
        gp_json_list_stops_in(&listing, &stops);
        const char *end = gp_json_kernel_for(GP_ISA_PLAIN)(&searching, text->data);
        EXPECT(gp_json_kernel_for(_i)(&listing, text->data) == end &&
                   listing.fault == searching.fault && listing.fault_at == searching.fault_at &&
                   listing.escapes == searching.escapes,
               "%s", text_of(bytes_of(text)));
        free_sample(&sample);
    }
}
END_TEST

static const char *const reshapers[] = {"select b,a",
                                        "select c.d,a",
                                        "select 'c*,e'",
                                        "drop a",
                                        "drop c.x,b",
                                        "rename a=z",
                                        "rename c.x=y,a=z",
                                        "map 'z = a + 1, a = 0'",
                                        "map --each a,e '_ + 1'",
                                        "explode b",
                                        "flatten",
                                        "unpivot a,e"};

/* More shapes than any stage keeps layouts for, in any order. */
START_TEST(a_record_fares_alike_after_any_other)
{
    static const char *const lines[] = {"{\"a\":1}\n",
                                        "{\"b\":2,\"a\":3}\n",
                                        "{\"a\":4,\"b\":[5,6]}\n",
                                        "{\"a\":7,\"c\":{\"d\":8}}\n",
                                        "{\"c.d\":9,\"a\":10}\n",
                                        "{\"e\":11}\n",
                                        "{\"b\":{\"x\":12},\"e\":13,\"a\":14}\n"};
    const char *pipeline = printed("--threads 1 read in.jsonl ! %s ! format jsonl", reshapers[_i]);
    const char *alone[GP_COUNT(lines)];
    for (size_t i = 0; i < GP_COUNT(lines); i++) {
        write_file("in.jsonl", gp_string(lines[i]));
        alone[i] = output_of(pipeline);
    }
    gp_buffer input = {0};
    gp_buffer expected = {0};
    for (size_t count = 0; count < 300; count++) {
        size_t i = random_below(gp_min(2 + count / 20, GP_COUNT(lines)));
        append(&input, gp_string(lines[i]));
        append(&expected, gp_string(alone[i]));
    }
    write_file("in.jsonl", bytes_of(&input));
    EXPECT(same_bytes(gp_string(output_of(pipeline)), bytes_of(&expected)), "%s", pipeline);
    gp_buffer_free(&input);
    gp_buffer_free(&expected);
}
END_TEST

static const struct layout {
    const char *file;
    const char *first;
    const char *between;
    const char *last;
} layouts[] = {
    {"lines.jsonl", "", "\r\n", ""},
    {"array.json", " [", ",", "]"},
    {"pretty.json", "[\n", "\n,\n", "\n]\n"},
    {"values.json", "", "", "\n"},
};

/* Writes the file, and returns the line and the cell of each record. */
static const char *write_records(const struct layout *layout)
{
    gp_buffer file = {0};
    gp_buffer expected = {0};
    for (size_t i = 0; i < 8; i++) {
        append(&file, gp_string(i == 0 ? layout->first : layout->between));
        size_t line = 1;
        for (size_t at = 0; at < file.length; at++) {
            line += file.data[at] == '\n';
        }
        struct sample sample = random_container(layout == &layouts[0]);
        append(&file,
               gp_string(printed("{\"k%zu\":%s}", i % 3, text_of(bytes_of(&sample.written)))));
        append(&expected, gp_string(printed("%zu k%zu %s\n", line, i % 3,
                                            text_of(bytes_of(&sample.compact)))));
        free_sample(&sample);
    }
    append(&file, gp_string(layout->last));
    write_file(layout->file, bytes_of(&file));
    const char *text = text_of(bytes_of(&expected));
    gp_buffer_free(&file);
    gp_buffer_free(&expected);
    return text;
}

static void expect_records(gp_gen *records, const char *expected, size_t block_size)
{
    gp_buffer got = {0};
    GP_FOR_EACH_RECORD(record, records) {
        gp_value cell = gp_cell_at(record, 0);
        EXPECT(gp_buffer_printf(&got, "%d %s %.*s\n", (int)gp_record_line(record),
                                record->schema->names[0].text, (int)cell.length, cell.text),
               "no memory");
    }
    EXPECT(!gp_error_of(records) && same_bytes(bytes_of(&got), gp_string(expected)),
           "in blocks of %zu: %s\n%s\nnot\n%s", block_size, outcome_of(records).error,
           text_of(bytes_of(&got)), expected);
    gp_buffer_free(&got);
    gp_unref(records);
}

START_TEST(records_are_the_same_wherever_blocks_end)
{
    setenv("GENPIPE_KERNEL", gp_isa_name(_i), 1);
    for (size_t i = 0; i < GP_COUNT(layouts); i++) {
        const char *expected = write_records(&layouts[i]);
        size_t length = read_file(layouts[i].file).length;
        for (size_t size = 1; size <= length; size++) {
            bool threaded = size % 16 == 0;
            gp_gen *parser = gp_pipeline(
                printed("--threads %d read %s ! parse", threaded ? 3 : 1, layouts[i].file));
            expect_records(in_blocks_of(parser, size, threaded), expected, size);
        }
    }
}
END_TEST

START_TEST(an_array_that_is_cut_short_is_an_error)
{
    write_records(&layouts[1]);
    gp_value text = read_file(layouts[1].file);
    while (--text.length > 1) {
        write_file("cut.json", text);
        gp_gen *parser = gp_pipeline("--threads 1 --on-error skip read cut.json ! parse");
        gp_gen *records = in_blocks_of(parser, 1 + random_below(100), false);
        while (gp_next_record(records)) {
        }
        EXPECT(outcome_of(records).code == GP_EDATA, "taken for whole: %s", text_of(text));
        gp_unref(records);
    }
}
END_TEST

START_TEST(broken_syntax_is_quoted_alike_wherever_blocks_end)
{
    gp_value text = gp_string("[{\"a\":1},\n{\"a\":\"x,\"b\":\"é\"},{\"c\":[2]}]");
    write_file("broken.json", text);
    for (size_t size = 1; size <= text.length; size++) {
        gp_gen *parser = gp_pipeline("--threads 1 read broken.json ! parse");
        ck_assert_str_eq(text_from(in_blocks_of(parser, size, false)),
                         "error: broken.json:2: parse: bad JSON: expected , or }, at: "
                         "b\":\"é\"},{\"c\":[2]}]");
    }
}
END_TEST

START_TEST(an_open_array_is_blamed_on_its_last_line_wherever_blocks_end)
{
    gp_value text = gp_string("[{\"a\":1},\n{\"a\":2}");
    write_file("open.json", text);
    for (size_t size = 1; size <= text.length; size++) {
        gp_gen *parser = gp_pipeline("--threads 1 read open.json ! parse");
        ck_assert_str_eq(text_from(in_blocks_of(parser, size, false)),
                         "error: open.json:2: parse: a JSON array or object is never closed");
    }
}
END_TEST

SUITE(json, tests)
{
    tcase_add_loop_test(tests, a_value_that_is_cut_short_fails_at_its_end, 0, GP_ISA_COUNT);
    tcase_add_loop_test(tests, every_kernel_takes_just_the_allowed_bytes_in_a_string, 0,
                        GP_ISA_COUNT);
    tcase_add_test(tests, only_what_the_grammar_allows_is_a_cell);
    tcase_add_test(tests, a_cursor_meets_every_part);
    tcase_add_test(tests, a_path_leads_where_a_plain_search_does);
    tcase_add_loop_test(tests, listing_the_stops_changes_no_verdict, 0, GP_ISA_COUNT);
    tcase_add_loop_test(tests, a_record_fares_alike_after_any_other, 0, GP_COUNT(reshapers));
    tcase_add_loop_test(tests, records_are_the_same_wherever_blocks_end, 0, GP_ISA_COUNT);
    tcase_add_test(tests, an_array_that_is_cut_short_is_an_error);
    tcase_add_test(tests, an_open_array_is_blamed_on_its_last_line_wherever_blocks_end);
    tcase_add_test(tests, broken_syntax_is_quoted_alike_wherever_blocks_end);
}
