#include "stages/formats/retouch.h"

#include "lib/base/text.h"
#include "lib/simd/short.h"
#include "stages/formats/patch.h"

#define GROUP 3 /* the digits between thousands separators */

struct retouch {
    const gp_parse_options *options;
    gp_value *nulls;
    gp_patch patch;
};

static const char *after_sign(const char *at, const char *end)
{
    return at + (at < end && (*at == '-' || *at == '+'));
}

/* What follows a thousands separator and its digits; `at` if there are none. */
static const char *after_group(const char *at, const char *end)
{
    static const char *const separators[] = {".", " ", "\u00A0", "\u202F"};
    for (size_t i = 0; at < end && i < GP_COUNT(separators); i++) {
        size_t length = strlen(separators[i]);
        if ((size_t)(end - at) >= length + GROUP && memcmp(at, separators[i], length) == 0 &&
            gp_after_digits(at + length, end) == at + length + GROUP) {
            return at + length + GROUP;
        }
    }
    return at;
}

static bool is_fraction(const char *comma, const char *end)
{
    const char *at = gp_after_digits(comma + 1, end);
    if (*comma != ',' || at == comma + 1) {
        return false;
    }
    if (at < end && gp_lower(*at) == 'e') {
        const char *exponent = after_sign(at + 1, end);
        return exponent < end && gp_after_digits(exponent, end) == end;
    }
    return at == end;
}

/* Four groups, none above 255. */
static bool is_ip_address(const char *at, const char *end)
{
    size_t groups = 0;
    for (; at < end; groups++) {
        const char *next = gp_after_digits(at, end);
        if (next - at == GROUP && memcmp(at, "255", GROUP) > 0) {
            return false;
        }
        at = next + (next < end);
    }
    return groups == 4;
}

/* Where the whole part ends, in a number that needs respelling; else NULL. */
static const char *find_whole_end(gp_value text)
{
    const char *end = text.text + text.length;
    const char *digits = after_sign(text.text, end);
    const char *first_end = gp_after_digits(digits, end);
    const char *at = first_end;
    if (at > digits && at - digits <= GROUP && *digits != '0') {
        for (const char *next; (next = after_group(at, end)) != at;) {
            at = next;
        }
    }
    if (at == end) {
        /* Digits in groups with only spaces between them may well be a telephone number. */
        return at > first_end && *first_end == '.' && !is_ip_address(digits, end) ? at : NULL;
    }
    return is_fraction(at, end) ? at : NULL;
}

/* GP_INVALID if memory ran out. */
static gp_value respell(gp_arena *arena, gp_value number, const char *whole_end)
{
    char *spelled = gp_arena_take(arena, number.length);
    if (!spelled) {
        return gp_invalid();
    }
    size_t length = 0;
    for (const char *at = number.text; at < number.text + number.length; at++) {
        if (at == whole_end) {
            spelled[length++] = '.';
        } else if (at > whole_end || at == number.text || gp_is_digit(*at)) {
            spelled[length++] = *at;
        }
    }
    return gp_span(GP_TEXT, spelled, length);
}

static bool change(void *frame, gp_value *cell)
{
    struct retouch *f = frame;
    if (!gp_has_text(*cell) || cell->kind == GP_JSON) {
        return false;
    }
    for (size_t i = 0; i < f->options->nulls.count; i++) {
        if (cell->length == f->nulls[i].length &&
            gp_same_short(cell->text, f->nulls[i].text, cell->length)) {
            *cell = gp_null();
            return true;
        }
    }
    if (!f->options->decimal_comma || cell->kind != GP_TEXT) {
        return false;
    }
    gp_value number = gp_trimmed(*cell);
    const char *whole_end = find_whole_end(number);
    if (whole_end) {
        *cell = respell(&f->patch.texts, number, whole_end);
    }
    return whole_end != NULL;
}

static bool start(gp_gen *g, struct retouch *f)
{
    gp_words nulls = f->options->nulls;
    f->nulls = gp_alloc(g, nulls.count + 1, sizeof *f->nulls);
    for (size_t i = 0; f->nulls && i < nulls.count; i++) {
        f->nulls[i] = gp_string(nulls.items[i]);
        gp_patch_suspect(&f->patch, gp_bytes(nulls.items[i], gp_min(f->nulls[i].length, 1)));
        f->patch.suspects_empty |= f->nulls[i].length == 0;
    }
    if (f->options->decimal_comma) {
        gp_patch_suspect(&f->patch, gp_string(GP_NUMBER_STARTS ","));
    }
    return f->nulls && gp_keep_patch(g, &f->patch, change, f);
}

GP_GENERATOR(retouch, struct retouch, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_YIELD_FROM(g, gp_patched(g, &f->patch));
    GP_RETURN(g, gp_sent(g));
    GP_END(g);
}

gp_gen *gp_retouch(gp_gen *records, const void *options)
{
    return gp_own(GP_NEW(retouch, .options = options), records);
}
