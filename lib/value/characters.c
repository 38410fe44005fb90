#include "lib/value/characters.h"

#include "lib/base/eight.h"
#include "lib/simd/short.h"

#include <utf8proc.h>

#define SHARP_S 0xDF
#define VECTOR sizeof(gp_sixteen)
#define LONGEST_PART_COMPARED 32 /* in place; past that, memmem's bound on the work matters */

typedef unsigned char unsigned_sixteen __attribute__((vector_size(16)));

static size_t count_continuations(uint64_t bytes)
{
    return ((bytes >> 7 & ~bytes >> 6 & GP_EVERY_BYTE) * GP_EVERY_BYTE) >> 56;
}

size_t gp_count_characters(gp_value text)
{
    if (text.length < 8) {
        return text.length > 0
                   ? text.length - count_continuations(gp_load_few(text.text, text.length))
                   : 0;
    }
    size_t continuations = 0;
    size_t at = 0;
    for (; at + 8 < text.length; at += 8) {
        continuations += count_continuations(gp_load_eight(text.text + at));
    }
    const uint64_t last = gp_load_eight(text.text + text.length - 8);
    return text.length - continuations - count_continuations(last >> 8 * (at + 8 - text.length));
}

size_t gp_length_of_characters(gp_value text, size_t count)
{
    size_t length = 0;
    for (; count >= 8 && length + 8 <= text.length; length += 8) {
        count -= 8 - count_continuations(gp_load_eight(text.text + length));
    }
    for (; length < text.length; length++) {
        if (!gp_continues_character(text.text[length]) && count-- == 0) {
            break;
        }
    }
    return length;
}

/* For a text with a few places to try. */
static const char *find_by_first_byte(const char *at, size_t places, gp_value part)
{
    const char *end = at + places;
    while ((at = memchr(at, part.text[0], (size_t)(end - at))) != NULL &&
           !gp_same_short(at, part.text, part.length)) {
        at++;
    }
    return at;
}

const char *gp_find_text(gp_value text, gp_value part)
{
    if (part.length > text.length) {
        return NULL;
    }
    if (part.length == 0 || part.length > LONGEST_PART_COMPARED) {
        return memmem(text.text, text.length, part.text, part.length);
    }
    const size_t last = part.length - 1;
    const size_t places = text.length - last;
    if (places < VECTOR || last == 0) {
        return find_by_first_byte(text.text, places, part);
    }
    const signed char first_byte = (signed char)part.text[0];
    const signed char last_byte = (signed char)part.text[last];
    for (size_t tried = 0; tried < places; tried += VECTOR) {
        const char *at = text.text + gp_min(tried, places - VECTOR);
        unsigned likely = gp_sixteen_mask((gp_load_sixteen(at) == first_byte) &
                                          (gp_load_sixteen(at + last) == last_byte));
        for (; likely != 0; likely &= likely - 1) {
            if (gp_same_short(at + __builtin_ctz(likely), part.text, part.length)) {
                return at + __builtin_ctz(likely);
            }
        }
    }
    return NULL;
}

GP_HOT_INLINE gp_sixteen within(gp_sixteen bytes, unsigned char least, unsigned char most)
{
    return (unsigned_sixteen)bytes - least <= (unsigned char)(most - least);
}

/* The first bytes of characters past ASCII, but for those from U+0800 to U+0FFF, U+3000 to U+9FFF
 * and U+B000 to U+EFFF: the scripts of most of Asia have no case. */
static inline gp_sixteen may_start_letter_with_case(gp_sixteen bytes, const void *context)
{
    (void)context;
    return within(bytes, 0xC0, 0xDF) | within(bytes, 0xE1, 0xE2) | within(bytes, 0xEA, 0xEA) |
           within(bytes, 0xEF, 0xFF);
}

/* The first bytes of characters from U+0300 on, but for those from U+4000 to U+9FFF. */
static inline gp_sixteen may_start_mark(gp_sixteen bytes, const void *context)
{
    (void)context;
    return within(bytes, 0xCC, 0xE3) | within(bytes, 0xEA, 0xFF);
}

bool gp_is_plainly_composed(gp_value text)
{
    return !gp_holds_any(text.text, text.length, may_start_mark, NULL);
}

/* Changes A to Z, or a to z, and copies every other byte. It writes at least eight. */
static void change_ascii(char *out, gp_value text, bool upper)
{
    const unsigned char first = upper ? 'a' : 'A';
    const size_t step = sizeof(uint64_t);
    for (size_t done = 0; done < text.length; done += step) {
        const size_t at = text.length < step ? 0 : gp_min(done, text.length - step);
        const uint64_t bytes = text.length < step ? gp_load_few(text.text, text.length)
                                                  : gp_load_eight(text.text + at);
        const uint64_t low_bits = bytes & 0x7F * GP_EVERY_BYTE;
        const uint64_t from_first = low_bits + (0x80U - first) * GP_EVERY_BYTE;
        const uint64_t past_last = from_first - 26 * GP_EVERY_BYTE;
        gp_store_eight(out + at,
                       bytes ^ (from_first & ~past_last & ~bytes & 0x80 * GP_EVERY_BYTE) >> 2);
    }
}

/* Changes the characters past ASCII, and returns the new length. Stray bytes are kept. */
static size_t change_others(char *out, gp_value text, bool upper)
{
    size_t length = 0;
    for (size_t at = 0; at < text.length;) {
        const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.text + at;
        utf8proc_int32_t code;
        utf8proc_ssize_t size =
            *bytes < 0x80 ? 0
                          : utf8proc_iterate(bytes, (utf8proc_ssize_t)(text.length - at), &code);
        if (size <= 0) {
            out[length++] = text.text[at++];
            continue;
        }
        at += (size_t)size;
        if (upper && code == SHARP_S) { /* utf8proc would give the rare capital form */
            out[length++] = 'S';
            out[length++] = 'S';
            continue;
        }
        code = upper ? utf8proc_toupper(code) : utf8proc_tolower(code);
        length += (size_t)utf8proc_encode_char(code, (utf8proc_uint8_t *)out + length);
    }
    return length;
}

gp_value gp_in_case(gp_arena *arena, gp_value text, bool upper)
{
    /* A letter of two bytes may become one of three. The second pass starts that far behind. */
    const bool has_others = gp_holds_any(text.text, text.length, may_start_letter_with_case, NULL);
    const size_t growth = has_others ? text.length / 2 : 0;
    char *out = gp_arena_take(arena, growth + text.length + sizeof(uint64_t));
    if (!out) {
        return gp_invalid();
    }
    change_ascii(out + growth, text, upper);
    text = gp_span(GP_STRING, out + growth, text.length);
    return has_others ? gp_span(GP_STRING, out, change_others(out, text, upper)) : text;
}
