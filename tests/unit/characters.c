/* Work on many bytes at a time, against work on one character at a time. */
#include "lib/value/characters.h"

#include "tests/unit/support.h"

#include <stdlib.h>
#include <utf8proc.h>

#define ROUNDS 20000
#define MOST_CHARACTERS 60
#define LAST_CODE 0x10FFFF

struct sample {
    char bytes[4 * MOST_CHARACTERS];
    size_t ends[MOST_CHARACTERS + 1]; /* of the first so many characters */
    utf8proc_int32_t codes[MOST_CHARACTERS];
    size_t count;
};

static void add_character(struct sample *sample, utf8proc_int32_t code)
{
    size_t end = sample->ends[sample->count];
    end += (size_t)utf8proc_encode_char(code, (utf8proc_uint8_t *)sample->bytes + end);
    sample->codes[sample->count++] = code;
    sample->ends[sample->count] = end;
}

static gp_value text_in(const struct sample *sample)
{
    return gp_span(GP_STRING, sample->bytes, sample->ends[sample->count]);
}

/* Some letters here grow when their case changes, and some shrink. */
static struct sample random_sample(size_t most)
{
    static const utf8proc_int32_t codes[] = {'a',   'b',   'Z',    '@',    '[',  '`',
                                             '{',   'z',   'A',    0x4E2D, 0xDF, 0xC9,
                                             0x23A, 0x250, 0x212A, 0x10400};
    struct sample sample = {0};
    const size_t kinds = 1 + random_below(GP_COUNT(codes));
    for (size_t count = random_below(most + 1); count > 0; count--) {
        add_character(&sample, codes[random_below(kinds)]);
    }
    return sample;
}

START_TEST(characters_are_counted_and_cut)
{
    for (int i = 0; i < ROUNDS; i++) {
        struct sample sample = random_sample(MOST_CHARACTERS);
        gp_value text = text_in(&sample);
        size_t wanted = random_below(sample.count + 10);
        EXPECT(gp_count_characters(text) == sample.count, "%s is miscounted", text_of(text));
        EXPECT(gp_length_of_characters(text, wanted) == sample.ends[gp_min(wanted, sample.count)],
               "%s is not cut after %zu", text_of(text), wanted);
    }
}
END_TEST

START_TEST(a_part_is_found_where_memmem_finds_it)
{
    for (int i = 0; i < 5 * ROUNDS; i++) {
        struct sample sample = random_sample(MOST_CHARACTERS);
        struct sample other = random_sample(4);
        gp_value text = text_in(&sample);
        size_t start = random_below(text.length + 1);
        gp_value part = random_below(2)
                            ? text_in(&other)
                            : gp_bytes(text.text + start, random_below(text.length - start + 1));
        EXPECT(gp_find_text(text, part) == memmem(text.text, text.length, part.text, part.length),
               "%s in %s", text_of(part), text_of(text));
    }
}
END_TEST

static void expect_case(gp_arena *arena, const struct sample *sample, bool upper)
{
    gp_buffer wanted = {0};
    for (size_t i = 0; i < sample->count; i++) {
        utf8proc_int32_t code = sample->codes[i];
        utf8proc_uint8_t bytes[4];
        utf8proc_ssize_t size =
            utf8proc_encode_char(upper ? utf8proc_toupper(code) : utf8proc_tolower(code), bytes);
        append(&wanted, upper && code == 0xDF ? gp_string("SS") : gp_bytes(bytes, (size_t)size));
    }
    gp_arena_reset(arena);
    gp_value changed = gp_in_case(arena, text_in(sample), upper);
    EXPECT(same_bytes(changed, bytes_of(&wanted)), "%s becomes %s", text_of(text_in(sample)),
           text_of(changed));
    gp_buffer_free(&wanted);
}

START_TEST(case_changes_as_utf8proc_changes_it)
{
    gp_arena arena = {0};
    for (int i = 0; i < ROUNDS; i++) {
        struct sample sample = random_sample(MOST_CHARACTERS);
        expect_case(&arena, &sample, random_below(2));
    }
    for (utf8proc_int32_t code = 0; code <= LAST_CODE; code++) {
        if (utf8proc_toupper(code) != code || utf8proc_tolower(code) != code) {
            struct sample sample = {0};
            add_character(&sample, code);
            expect_case(&arena, &sample, false);
            expect_case(&arena, &sample, true);
        }
    }
    gp_arena_free(&arena);
}
END_TEST

START_TEST(what_is_plainly_composed_stays_so_after_a_letter)
{
    size_t plain = 0;
    for (utf8proc_int32_t code = 1; code <= LAST_CODE; code++) {
        struct sample sample = {0};
        add_character(&sample, 'a');
        add_character(&sample, code);
        if (gp_is_plainly_composed(text_in(&sample))) {
            char *composed = (char *)utf8proc_NFC((const utf8proc_uint8_t *)sample.bytes);
            EXPECT(strcmp(composed, sample.bytes) == 0 &&
                       utf8proc_get_property(code)->combining_class == 0,
                   "U+%04X is not plain", (unsigned)code);
            free(composed);
            plain++;
        }
    }
    ck_assert_uint_eq(plain, 0x2FF + 0x6000);
}
END_TEST

SUITE(characters, tests)
{
    tcase_add_test(tests, characters_are_counted_and_cut);
    tcase_add_test(tests, a_part_is_found_where_memmem_finds_it);
    tcase_add_test(tests, case_changes_as_utf8proc_changes_it);
    tcase_add_test(tests, what_is_plainly_composed_stays_so_after_a_letter);
}
