/* count_distinct, median, quantile and list: those that need every value. The values wait in a
 * sorter, so that even one group may be larger than memory. */
#include "lib/json/encode.h"
#include "lib/json/json.h"
#include "lib/record/keys.h"
#include "lib/spill/entry.h"
#include "stages/groups/accumulator.h"

#include <math.h>

#define SIGN_BIT (UINT64_C(1) << 63)

/* Each of these states starts with the count of its values, so it adds and merges as count does. */
static bool add_one(void *state, const gp_sample *sample, gp_buffer *texts)
{
    return gp_count_accumulator.add(state, sample, texts);
}

static bool merge_counts(void *state, gp_buffer *texts, const void *other,
                         const gp_buffer *other_texts)
{
    return gp_count_accumulator.merge(state, texts, other, other_texts);
}

struct distinct {
    int64_t count;
    int64_t distinct;
    gp_kept_cell last;
};

static bool describe_distinct(const gp_sample *sample, gp_buffer *out, size_t entry_start)
{
    bool appended = gp_append_key_cell(out, sample->cell);
    gp_entry_end_key(out, entry_start);
    return appended;
}

static bool review_distinct(void *state, gp_value key, gp_value payload, double parameter,
                            gp_buffer *texts)
{
    (void)payload;
    (void)parameter;
    struct distinct *seen = state;
    if (seen->distinct > 0 && gp_same_text(key, gp_cell_kept(&seen->last, texts))) {
        return true;
    }
    seen->distinct++;
    return gp_keep_cell(&seen->last, key, texts);
}

static gp_value recall_distinct(gp_value key, gp_value payload, gp_buffer *room)
{
    (void)payload;
    (void)room;
    return gp_take_key_cell(&key);
}

static gp_value finish_distinct(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    (void)room;
    return gp_int(((const struct distinct *)state)->distinct);
}

const gp_accumulator gp_count_distinct_accumulator = {
    .state_size = sizeof(struct distinct),
    .add = add_one,
    .merge = merge_counts,
    .finish = finish_distinct,
    .describe = describe_distinct,
    .review = review_distinct,
    .recall = recall_distinct,
    .ignores_repeats = true,
};

struct quantile {
    int64_t count;
    int64_t reviewed;
    double value;
};

/* With its sign flipped, and all the rest too if it is negative, a double orders as its bits do. */
static bool describe_number(const gp_sample *sample, gp_buffer *out, size_t entry_start)
{
    uint64_t bits = (uint64_t)gp_double(gp_number_to_double(sample->number)).integer;
    bool appended = gp_append_sequence(out, bits & SIGN_BIT ? ~bits : bits | SIGN_BIT);
    gp_entry_end_key(out, entry_start);
    return appended;
}

/* The gap between two doubles of opposite signs may be too wide for a third. */
static double interpolate(double low, double high, double share)
{
    double gap = high - low;
    return isinf(gap) ? low * (1 - share) + high * share : low + gap * share;
}

static gp_value recall_number(gp_value key, gp_value payload, gp_buffer *room)
{
    (void)payload;
    (void)room;
    uint64_t bits = gp_read_sequence(key.text);
    return gp_value_of(GP_DOUBLE, 0, (int64_t)(bits & SIGN_BIT ? bits ^ SIGN_BIT : ~bits));
}

static bool review_number(void *state, gp_value key, gp_value payload, double fraction,
                          gp_buffer *texts)
{
    (void)texts;
    struct quantile *quantile = state;
    double value = recall_number(key, payload, NULL).real;
    double rank = fraction * (double)(quantile->count - 1);
    int64_t past = quantile->reviewed++ - (int64_t)rank;
    if (past == 0) {
        quantile->value = value;
    } else if (past == 1 && rank != floor(rank) && value != quantile->value) {
        quantile->value = interpolate(quantile->value, value, rank - floor(rank));
    }
    return true;
}

static gp_value finish_quantile(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)texts;
    (void)room;
    const struct quantile *quantile = state;
    return quantile->count > 0 ? gp_finite(quantile->value) : gp_null();
}

const gp_accumulator gp_quantile_accumulator = {
    .state_size = sizeof(struct quantile),
    .use = GP_USES_NUMBER,
    .add = add_one,
    .merge = merge_counts,
    .finish = finish_quantile,
    .describe = describe_number,
    .review = review_number,
    .recall = recall_number,
};

/* While it is reviewed nothing else is added to the texts, so the array grows at their end. */
struct list {
    int64_t count;
    uint64_t start;
    uint64_t length;
};

static bool describe_element(const gp_sample *sample, gp_buffer *out, size_t entry_start)
{
    gp_entry_end_key(out, entry_start);
    return gp_append_json(out, sample->cell);
}

static bool review_element(void *state, gp_value key, gp_value element, double parameter,
                           gp_buffer *texts)
{
    (void)key;
    (void)parameter;
    struct list *list = state;
    bool is_first = list->length == 0;
    texts->length -= !is_first; /* the bracket that closed it */
    list->start = is_first ? texts->length : list->start;
    bool appended = gp_buffer_put(texts, is_first ? '[' : ',') &&
                    gp_buffer_append(texts, element.text, element.length) &&
                    gp_buffer_put(texts, ']');
    list->length = texts->length - list->start;
    return appended && list->length <= UINT32_MAX;
}

static gp_value recall_element(gp_value key, gp_value element, gp_buffer *room)
{
    (void)key;
    element.kind = GP_JSON;
    if (!gp_json_is_escaped(element)) {
        return gp_json_decode(element);
    }
    return gp_buffer_reserve(room, element.length) ? gp_json_unescape(element, room->data)
                                                   : gp_invalid();
}

static gp_value finish_list(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)room;
    const struct list *list = state;
    return list->count > 0 ? gp_span(GP_JSON, texts->data + list->start, list->length) : gp_null();
}

const gp_accumulator gp_list_accumulator = {
    .state_size = sizeof(struct list),
    .add = add_one,
    .merge = merge_counts,
    .finish = finish_list,
    .describe = describe_element,
    .review = review_element,
    .recall = recall_element,
};
