#include "stages/groups/partial.h"

#include "lib/json/check.h"
#include "lib/json/encode.h"
#include "lib/json/json.h"
#include "lib/value/date.h"

#include <math.h>

#define FORMAT_VERSION 1
#define FIGURES 4
#define LARGEST_COUNT (INT64_C(1) << 48) /* more is damage, and might overflow */

bool gp_append_partial_name(gp_buffer *out, const gp_measures *measures, size_t index)
{
    gp_value call = measures->items[index].source;
    return gp_buffer_printf(out, "partial_v%d_%zu:", FORMAT_VERSION, index + 1) &&
           gp_buffer_append(out, call.text, call.length);
}

/* ---- Values: a string that starts with a letter for the kind ---- */

static const char letters[] = {
    [GP_BOOL] = 'b', [GP_INT] = 'n',    [GP_DECIMAL] = 'n', [GP_DOUBLE] = 'f', [GP_DATE] = 'd',
    [GP_TEXT] = 't', [GP_STRING] = 's', [GP_NUMBER] = 'n',  [GP_JSON] = 'j',
};

bool gp_save_value(gp_buffer *array, gp_value value)
{
    gp_spelling room;
    if (value.kind == GP_DOUBLE && isinf(value.real)) {
        /* A quantile only ranks such a value, so any number past the doubles will do for it. */
        value = gp_string(value.real > 0 ? "1e999" : "-1e999");
        value.kind = GP_NUMBER;
    }
    const bool is_first = array->length == 0;
    array->length -= !is_first; /* the bracket that closed it */
    const size_t start = array->length;
    /* The string is appended one byte on, so that its opening quote can become the letter. */
    if (!gp_buffer_append(array, is_first ? "[\"" : ",\"", 2) ||
        !gp_append_json_string(array, gp_value_text(value, &room))) {
        return false;
    }
    array->data[start + 2] = letters[value.kind];
    return gp_buffer_put(array, ']');
}

static gp_value value_of_kind(char letter, gp_value text)
{
    gp_civil civil;
    switch (letter) {
    case 't':
        return gp_span(GP_TEXT, text.text, text.length);
    case 's':
        return text;
    case 'b':
        return gp_is_word(text, "true") || gp_is_word(text, "false")
                   ? gp_bool(gp_is_word(text, "true"))
                   : gp_invalid();
    case 'n':
        return gp_is_json_number(text) ? gp_span(GP_NUMBER, text.text, text.length) : gp_invalid();
    case 'f':
        return gp_is_json_number(text) ? gp_to_real(gp_to_number(text)) : gp_invalid();
    case 'd':
        return gp_parse_date(text, &civil) == GP_ISO_DATE ? gp_date_of(&civil) : gp_invalid();
    case 'j':
        return gp_is_json_cell(text) ? gp_span(GP_JSON, text.text, text.length) : gp_invalid();
    default:
        return gp_invalid();
    }
}

bool gp_load_value(const gp_measure *measure, gp_value token, char *room, gp_sample *sample)
{
    const gp_sample_use use = measure->accumulator->use;
    gp_value text =
        gp_json_is_escaped(token) ? gp_json_unescape(token, room) : gp_json_decode(token);
    if (text.kind != GP_STRING || text.length < 2) {
        return false;
    }
    sample->cell = value_of_kind(text.text[0], gp_span(GP_STRING, text.text + 1, text.length - 1));
    sample->number = use == GP_USES_CELL ? gp_invalid() : gp_to_number(sample->cell);
    return sample->cell.kind != GP_INVALID && sample->number.kind != GP_NULL &&
           (use != GP_USES_NUMBER || sample->number.kind != GP_INVALID);
}

/* ---- States: a count, then figures ---- */

/* JSON has no infinity, and a figure that has become one has no answer either way. */
static gp_value save_double(double real)
{
    return isfinite(real) ? gp_double(real) : gp_string("too large");
}

static bool load_double(gp_value figure, double *real)
{
    *real = INFINITY;
    return figure.kind == GP_STRING ? gp_is_word(figure, "too large")
                                    : gp_value_double(figure, real);
}

static bool save_figures(gp_buffer *out, const gp_value *figures, size_t count)
{
    if (figures[0].integer == 0) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!gp_buffer_put(out, i == 0 ? '[' : ',') || !gp_append_json(out, figures[i])) {
            return false;
        }
    }
    return gp_buffer_put(out, ']');
}

static bool save_sum(gp_buffer *out, const gp_sum *sum)
{
    gp_spelling room;
    const gp_value figures[FIGURES] = {
        gp_int(sum->count),
        gp_wide_value((gp_wide){sum->coefficient, sum->places}, &room),
        sum->inexact ? save_double(sum->rest) : gp_null(),
        gp_bool(sum->has_fraction),
    };
    return save_figures(out, figures, FIGURES);
}

static bool merge_saved_sum(void *state, int64_t count, gp_wide exact, const gp_value *figures)
{
    gp_sum sum = {
        .coefficient = exact.coefficient,
        .places = exact.places,
        .count = count,
        .inexact = figures[2].kind != GP_NULL,
        .has_fraction = figures[3].integer != 0,
    };
    return figures[3].kind == GP_BOOL && (!sum.inexact || load_double(figures[2], &sum.rest)) &&
           gp_sum_accumulator.merge(state, NULL, &sum, NULL);
}

static bool save_spread(gp_buffer *out, const gp_spread *spread)
{
    gp_spelling room;
    const gp_value figures[FIGURES] = {
        gp_int((int64_t)spread->count),
        gp_wide_value((gp_wide){spread->origin.coefficient, spread->origin.places}, &room),
        save_double(spread->mean),
        save_double(spread->squares),
    };
    return save_figures(out, figures, FIGURES);
}

static bool merge_saved_spread(void *state, int64_t count, const gp_value *figures)
{
    gp_spread spread = {.count = (double)count, .origin = gp_origin_near(gp_to_number(figures[1]))};
    return load_double(figures[2], &spread.mean) && load_double(figures[3], &spread.squares) &&
           spread.squares >= 0 && gp_stddev_accumulator.merge(state, NULL, &spread, NULL);
}

bool gp_save_state(gp_buffer *out, const gp_measure *measure, void *state, gp_buffer *texts)
{
    const gp_accumulator *accumulator = measure->accumulator;
    if (accumulator->saved_form == GP_SAVED_AS_SPREAD) {
        return save_spread(out, state);
    }
    if (accumulator->saved_form == GP_SAVED_AS_SUM) {
        return save_sum(out, state);
    }
    gp_spelling room;
    gp_value value = accumulator->describe ? gp_null() : accumulator->finish(state, texts, &room);
    if (accumulator->saved_form == GP_SAVED_AS_COUNT) {
        return save_figures(out, &value, 1);
    }
    return value.kind == GP_NULL || gp_save_value(out, value);
}

bool gp_merge_saved_state(const gp_measure *measure, gp_value array, void *state)
{
    const gp_saved_form form = measure->accumulator->saved_form;
    gp_value figures[FIGURES] = {{0}};
    size_t listed = 0;
    for (gp_json_cursor cursor = gp_json_enter(array); gp_json_next(&cursor); listed++) {
        if (listed == FIGURES || gp_json_is_escaped(cursor.token)) {
            return false;
        }
        figures[listed] = gp_json_decode(cursor.token);
    }
    int64_t count;
    if (!gp_value_int(figures[0], &count) || count < 1 || count > LARGEST_COUNT) {
        return false;
    }
    if (form == GP_SAVED_AS_COUNT) {
        return listed == 1 && gp_count_accumulator.merge(state, NULL, &count, NULL);
    }
    gp_wide exact;
    if (listed != FIGURES || figures[1].kind != GP_NUMBER ||
        !gp_number_to_wide(gp_to_number(figures[1]), &exact)) {
        return false;
    }
    return form == GP_SAVED_AS_SUM ? merge_saved_sum(state, count, exact, figures)
                                   : merge_saved_spread(state, count, figures);
}
