/* A record with nothing to change passes as it is. Any other gets an overlay of its changed cells.
 */
#include "stages/formats/retouch.h"

#include "lib/base/text.h"

#define GROUP 3 /* the digits between thousands separators */

struct retouch {
    const gp_parse_options *options;
    gp_value *nulls;
    gp_record overlay;
    gp_buffer slots;
    gp_buffer values;
    gp_arena numbers;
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

/* False if the cell stays as it is. */
static bool change(struct retouch *f, gp_value *cell)
{
    if (!gp_has_text(*cell) || cell->kind == GP_JSON) {
        return false;
    }
    for (size_t i = 0; i < f->options->nulls.count; i++) {
        if (gp_same_text(*cell, f->nulls[i])) {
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
        *cell = respell(&f->numbers, number, whole_end);
    }
    return whole_end != NULL;
}

/* NULL if memory ran out. */
static const gp_record *retouched(struct retouch *f, const gp_record *record)
{
    size_t width = record->schema->width;
    if (!gp_buffer_reserve(&f->slots, width * sizeof(gp_slot)) ||
        !gp_buffer_reserve(&f->values, width * sizeof(gp_value))) {
        return NULL;
    }
    gp_slot *slots = (gp_slot *)(void *)f->slots.data;
    gp_value *values = (gp_value *)(void *)f->values.data;
    uint32_t changed = 0;
    uint32_t run = 0;
    gp_arena_reset(&f->numbers);
    for (uint32_t column = (uint32_t)width; column-- > 0;) {
        gp_value cell = gp_read_cell(record, column);
        if (!change(f, &cell)) {
            slots[column] = (gp_slot){.index = column, .run = ++run};
            continue;
        }
        if (cell.kind == GP_INVALID) {
            return NULL;
        }
        slots[column] = (gp_slot){.index = changed};
        values[changed++] = cell;
        run = 0;
    }
    f->overlay.schema = record->schema;
    f->overlay.slots = slots;
    f->overlay.values = values;
    f->overlay.under = record;
    return changed > 0 ? &f->overlay : record;
}

static bool start(gp_gen *g, struct retouch *f)
{
    gp_words nulls = f->options->nulls;
    f->overlay.form = GP_FORM_OVERLAY;
    f->nulls = gp_alloc(g, nulls.count + 1, sizeof *f->nulls);
    for (size_t i = 0; f->nulls && i < nulls.count; i++) {
        f->nulls[i] = gp_string(nulls.items[i]);
    }
    return f->nulls && gp_keep_buffer(g, &f->slots) && gp_keep_buffer(g, &f->values) &&
           gp_keep_arena(g, &f->numbers);
}

GP_GENERATOR(retouch, struct retouch, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, item, gp_input(g)) {
        item.record = retouched(f, item.record);
        GP_REQUIRE(g, item.record || gp_fail_memory(g));
        GP_YIELD(g, item);
    }
    GP_RETURN(g, gp_input(g)->result);
    GP_END(g);
}

gp_gen *gp_retouch(gp_gen *records, const void *options)
{
    return gp_own(GP_NEW(retouch, .options = options), records);
}
