/* A line starts either outside quotes or inside them. The search goes back a stretch of whole lines
 * at a time, and keeps the answer that each of the two would lead to, until they are the same. */
#include "lib/io/cut.h"

#include "lib/io/lines.h"

#define STRETCH (128 * GP_KIB)
#define NO_ANSWER UINT64_MAX

enum {
    OUTSIDE,
    INSIDE
};

struct search {
    const gp_source *source;
    gp_buffer bytes; /* a spare one, then the text */
    gp_text_window window;

    /* All of these are about the start of what has been searched. Places count back from the mark.
     */
    gp_mark start;
    uint64_t place;
    uint64_t answers[2];
    uint64_t open_for; /* how far a quote that is open there would reach, at least */
};

static bool ends_line(char byte, bool return_ends_line)
{
    return byte == '\n' || (byte == '\r' && return_ends_line);
}

/* Where the line that holds the byte before `at` starts. */
static size_t start_of_line(const char *text, size_t at, bool return_ends_line)
{
    at -= at > 1 && text[at - 1] == '\n' && text[at - 2] == '\r' ? 2 : 1;
    while (at > 0 && !ends_line(text[at - 1], return_ends_line)) {
        at--;
    }
    return at;
}

/* The whole lines of the text in hand; none if it is too short to have any. */
static gp_value whole_lines(const struct search *search, bool starts_at_floor)
{
    const bool return_ends_line = search->source->syntax->return_ends_line;
    gp_value text = gp_bytes(search->bytes.data + 1, search->bytes.length - 1);
    if (search->place == 0 && text.length > 0 && text.text[text.length - 1] != '\n') {
        text.length = (uint32_t)start_of_line(text.text, text.length, return_ends_line);
    }
    /* The byte after the text shows whether a last CR is a line end of its own. */
    gp_value all = gp_bytes(text.text, search->bytes.length - 1);
    size_t first = starts_at_floor ? 0 : gp_first_line_length(all, return_ends_line);
    first = gp_min(first, text.length);
    return gp_bytes(text.text + first, text.length - first);
}

/* Reads the lines before the start, and moves that to the first of them. */
static const gp_error *read_stretch(struct search *search, gp_mark floor, gp_value *lines,
                                    bool *at_floor)
{
    const gp_stream *stream = search->source->stream;
    for (uint64_t size = STRETCH; size / 8 <= search->source->max_record + STRETCH; size *= 2) {
        gp_mark start = search->start;
        uint64_t length = size;
        const gp_error *error = gp_step_back(stream, &start, floor, &length);
        gp_mark end = start;
        search->bytes.length = 1;
        error = error ? error : gp_step_forward(stream, &end, length, &search->bytes);
        if (error) {
            return error;
        }
        *at_floor = length < size;
        *lines = whole_lines(search, *at_floor);
        if (lines->length > 0 || *at_floor) {
            size_t skipped = (size_t)(lines->text - search->bytes.data) - 1;
            search->start = start;
            search->place += length - skipped;
            return gp_step_forward(stream, &search->start, skipped, NULL);
        }
    }
    return gp_record_too_long(search->source, 0, false);
}

/* Sets the answer that follows if the lines start in that state. False if memory ran out. */
static bool suppose(struct search *search, gp_value lines, int state, uint64_t *answer)
{
    const gp_source *source = search->source;
    gp_text_window *window = &search->window;
    gp_value text = gp_bytes(lines.text - state, lines.length + (size_t)state);
    if (state == INSIDE) {
        *(char *)text.pointer = source->quote;
    }
    if (!gp_scan_window(source, window, text, true)) {
        return false;
    }
    if (state == INSIDE) {
        search->open_for = window->consumed > 0 ? 0 : search->open_for + lines.length;
    }
    *answer = search->answers[window->consumed < text.length ? INSIDE : OUTSIDE];
    if (*answer == NO_ANSWER && window->has_records) {
        size_t end = window->consumed;
        for (size_t i = 0; i < window->lines_after_records; i++) {
            end = start_of_line(text.text, end, source->syntax->return_ends_line);
        }
        *answer = search->place - (end - (size_t)state);
    }
    return true;
}

static bool go_over(struct search *search, gp_value lines)
{
    const gp_source *source = search->source;
    uint64_t answers[] = {search->answers[OUTSIDE], search->answers[INSIDE]};
    bool has_quote = source->quote && memchr(lines.text, source->quote, lines.length);
    if (((has_quote || answers[OUTSIDE] == NO_ANSWER) &&
         !suppose(search, lines, OUTSIDE, &answers[OUTSIDE])) ||
        (has_quote && !suppose(search, lines, INSIDE, &answers[INSIDE]))) {
        return false;
    }
    search->open_for += has_quote ? 0 : lines.length;
    /* A record past the limit fails the reader of the share in which it starts. */
    bool may_be_inside = source->quote && search->open_for <= source->max_record + strlen("\r\n");
    search->answers[OUTSIDE] = answers[OUTSIDE];
    search->answers[INSIDE] = answers[may_be_inside ? INSIDE : OUTSIDE];
    return true;
}

static const gp_error *run_search(struct search *search, gp_mark floor)
{
    const gp_context *context = search->source->stream->chunks->context;
    const uint64_t *answers = search->answers;
    bool at_floor = false;
    if (!gp_buffer_reserve(&search->bytes, STRETCH)) {
        return gp_memory_error(context);
    }
    while (!at_floor && (answers[OUTSIDE] == NO_ANSWER || answers[OUTSIDE] != answers[INSIDE])) {
        gp_value lines = gp_null();
        const gp_error *error = read_stretch(search, floor, &lines, &at_floor);
        if (error || (lines.length > 0 && !go_over(search, lines))) {
            return error ? error : gp_memory_error(context);
        }
    }
    return NULL;
}

const gp_error *gp_find_cut(const gp_source *source, gp_mark floor, gp_mark *mark)
{
    if (!gp_is_before(floor, *mark)) {
        *mark = floor;
        return NULL;
    }
    struct search search = {
        .source = source,
        .bytes.budget = source->stream->peeked.budget,
        .start = *mark,
        .answers = {NO_ANSWER, NO_ANSWER},
    };
    gp_window_init(&search.window, search.bytes.budget);
    const gp_error *error = run_search(&search, floor);
    gp_window_free(&search.window);
    gp_buffer_free(&search.bytes);
    if (error || search.answers[OUTSIDE] == NO_ANSWER) {
        *mark = floor;
        return error;
    }
    return gp_step_back(source->stream, mark, floor, &search.answers[OUTSIDE]);
}
