/* list. An item is the value as JSON. */
#include "lib/json/encode.h"
#include "lib/json/json.h"
#include "stages/groups/accumulator.h"

/* While it is reviewed nothing else is added to the texts, so the array grows at their end. */
struct list {
    gp_pile pile;
    uint64_t start;
    uint64_t length;
};

static gp_value describe_element(const gp_sample *sample, gp_buffer *room)
{
    return gp_append_json(room, sample->cell) && room->length <= UINT32_MAX
               ? gp_bytes(room->data, room->length)
               : gp_invalid();
}

static gp_value recall_element(gp_value element, gp_buffer *room)
{
    element.kind = GP_JSON;
    if (!gp_json_is_escaped(element)) {
        return gp_json_decode(element);
    }
    return gp_buffer_reserve(room, element.length) ? gp_json_unescape(element, room->data)
                                                   : gp_invalid();
}

static bool review_element(void *state, gp_value element, double parameter, gp_buffer *texts)
{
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

/* The pile lies in the texts too, so all the room comes first. */
static bool review_elements(void *state, double parameter, gp_buffer *texts,
                            gp_workspace *workspace)
{
    (void)workspace;
    const gp_pile *pile = state;
    size_t size = strlen("[]");
    for (gp_pile_cursor cursor = gp_pile_enter(pile, texts); gp_pile_next_chunk(&cursor);) {
        size += cursor.rest.length;
    }
    bool going = gp_buffer_reserve(texts, size);
    for (gp_pile_cursor cursor = gp_pile_enter(pile, texts); going && gp_pile_next(&cursor);) {
        going = review_element(state, cursor.item, parameter, texts);
    }
    return going;
}

static gp_value finish_list(void *state, gp_buffer *texts, gp_spelling *room)
{
    (void)room;
    const struct list *list = state;
    return list->pile.count > 0 ? gp_span(GP_JSON, texts->data + list->start, list->length)
                                : gp_null();
}

const gp_accumulator gp_list_accumulator = {
    .state_size = sizeof(struct list),
    .merge = gp_pile_merge,
    .finish = finish_list,
    .describe = describe_element,
    .review_pile = review_elements,
    .review = review_element,
    .recall = recall_element,
    .keeps_input_order = true,
};
