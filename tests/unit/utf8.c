/* Every UTF-8 kernel agrees with utf8proc. */
#include "lib/base/text.h"
#include "lib/simd/isa.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <utf8proc.h>

#define RANDOM_TEXTS 3000
#define TWO_WORDS 128

static size_t valid_prefix(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length) {
        utf8proc_int32_t point;
        utf8proc_ssize_t size =
            utf8proc_iterate((const uint8_t *)text + at, (ssize_t)(length - at), &point);
        if (size < 0) {
            break;
        }
        at += size;
    }
    return at;
}

/* The copy has no padding, so that a sanitizer sees a read past either end. */
static void expect_agreement(const char *text, size_t length)
{
    char *copy = malloc(gp_max(length, 1));
    EXPECT(copy, "out of memory");
    memcpy(copy, text, length);
    size_t valid = valid_prefix(copy, length);
    EXPECT(gp_utf8_prefix(copy, length) == valid, "the valid prefix is not %zu long", valid);
    for (gp_isa isa = GP_ISA_PLAIN; isa < GP_ISA_COUNT; isa++) {
        EXPECT(!gp_isa_is_usable(isa) || gp_is_utf8(isa, copy, length) == (valid == length),
               "%s is wrong about %zu bytes, of which %zu are valid", gp_isa_name(isa), length,
               valid);
    }
    free(copy);
}

START_TEST(every_sequence_of_boundary_bytes)
{
    static const uint8_t bytes[] = {0x00, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1,
                                    0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF};
    const size_t count = GP_COUNT(bytes);
    for (size_t choice = 0; choice < count * count * count * count; choice++) {
        char text[TWO_WORDS + 8];
        memset(text, 'a', sizeof text);
        size_t at = random_below(2) ? 60 + random_below(5) : random_below(sizeof text - 4);
        for (size_t i = 0, rest = choice; i < 4; i++, rest /= count) {
            text[at + i] = (char)bytes[rest % count];
        }
        expect_agreement(text, random_below(2) ? at + 4 : sizeof text);
    }
}
END_TEST

START_TEST(a_character_that_is_cut_off_at_any_offset)
{
    static const char *const characters[] = {"ö", "語", "𝄞"};
    for (size_t i = 0; i < GP_COUNT(characters); i++) {
        for (int before = 0; before <= 2 * TWO_WORDS; before++) {
            for (int kept = 1; kept <= (int)strlen(characters[i]); kept++) {
                const char *text =
                    printed("%*s%.*s%*s", before, "", kept, characters[i], TWO_WORDS, "");
                expect_agreement(text, before + kept);
                expect_agreement(text, strlen(text));
            }
        }
    }
}
END_TEST

static void append_random_character(gp_buffer *text, size_t ascii_odds)
{
    static const size_t limits[] = {0x800, 0xD800, 0x110000};
    size_t point = random_below(random_below(ascii_odds) > 0 ? 0x80 : RANDOM_ITEM(limits));
    point = utf8proc_codepoint_valid((int32_t)point) ? point : '?';
    uint8_t bytes[4];
    append(text, gp_bytes(bytes, utf8proc_encode_char((int32_t)point, bytes)));
}

START_TEST(random_text_before_and_after_one_byte_changes)
{
    gp_buffer text = {0};
    for (int i = 0; i < RANDOM_TEXTS; i++) {
        size_t length = 1 + random_below(random_below(50) == 0 ? 20000 : 400);
        size_t ascii_odds = 1 + random_below(100);
        text.length = 0;
        do {
            append_random_character(&text, ascii_odds);
        } while (text.length < length);
        expect_agreement(text.data, text.length);
        text.data[random_below(text.length)] = (char)random_below(256);
        expect_agreement(text.data, text.length);
    }
    gp_buffer_free(&text);
}
END_TEST

SUITE(utf8, tests)
{
    tcase_add_test(tests, every_sequence_of_boundary_bytes);
    tcase_add_test(tests, a_character_that_is_cut_off_at_any_offset);
    tcase_add_test(tests, random_text_before_and_after_one_byte_changes);
}
