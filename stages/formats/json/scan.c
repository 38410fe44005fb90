/* Finding the records of a window: its lines, or the values of a document. */
#include "stages/formats/json/scan.h"

/* A guess is believed once so much text after it has turned out to be values of its own level. */
#define SAMPLE (8 * GP_KIB)

#define QUOTED_AFTER_FAULT 64 /* bytes, at most */

struct scanner {
    gp_text_window *window;
    const gp_json_dialect *dialect;
    gp_json_kernel *check_value;
    gp_json_check check;

    /* Where the record in hand began. */
    const char *start;
    size_t first_line;
    size_t first_member;
};

static struct scanner scanner_for(const gp_source *source, gp_text_window *window)
{
    const gp_json_dialect *dialect = source->dialect;
    return (struct scanner){
        .window = window,
        .dialect = dialect,
        .check_value = gp_json_kernel_for(dialect->isa),
        .check.text = window->text,
        .check.end = window->text + window->length,
        .check.one_line = dialect->layout == GP_JSON_LINES,
        .check.members = &window->index,
        .check.most_members = GP_MAX_COLUMNS,
    };
}

static void begin_record(struct scanner *scanner, const char *at)
{
    scanner->start = at;
    scanner->first_line = scanner->check.lines;
    scanner->first_member = scanner->window->index.length;
}

static void set_fault(gp_json_check *check, gp_json_fault fault, const char *at)
{
    check->fault = fault;
    check->fault_at = at;
}

/* Lists the record in hand. False if memory ran out. */
GP_HOT_INLINE bool end_record(struct scanner *scanner, const char *end)
{
    const gp_json_check *check = &scanner->check;
    gp_text_window *window = scanner->window;
    gp_json_entry entry = {
        .start = (uint32_t)(scanner->start - check->text),
        .length = (uint32_t)(end - scanner->start),
        .line = (uint32_t)scanner->first_line,
        .fault = check->fault,
        .member_count =
            (uint32_t)((window->index.length - scanner->first_member) / sizeof(gp_json_member)),
    };
    if (GP_UNLIKELY(check->fault != GP_JSON_SOUND)) {
        entry.fault_at = (uint32_t)gp_min((size_t)(check->fault_at - scanner->start), entry.length);
        window->index.length = scanner->first_member;
    }
    return check->fault != GP_JSON_NO_MEMORY &&
           gp_buffer_append(&window->extra, &entry, sizeof entry);
}

static bool finish(const struct scanner *scanner, const char *end)
{
    gp_text_window *window = scanner->window;
    window->consumed = (size_t)(end - window->text);
    window->lines = scanner->check.lines;
    window->has_records = window->extra.length > 0;
    if (!window->has_records) {
        return true;
    }
    bool is_utf8 = gp_is_utf8(scanner->dialect->isa, window->text, window->consumed);
    window->findings = is_utf8 ? 0 : GP_JSON_SOME_NOT_UTF8;
    bool has_encoded = scanner->check.escapes > 0 || scanner->check.spaces > 0;
    return !has_encoded || gp_buffer_reserve(&window->scratch, window->consumed);
}

/* Returns the line feed, or NULL if memory ran out. */
static const char *scan_line(struct scanner *scanner, const char *at)
{
    gp_json_check *check = &scanner->check;
    begin_record(scanner, at);
    const char *end = scanner->check_value(check, at);
    const char *feed = end ? gp_json_skip_space(check, end) : at;
    if (GP_UNLIKELY(*feed != '\n')) {
        if (end) {
            set_fault(check, GP_JSON_TRAILING_TEXT, feed);
        }
        feed = memchr(feed, '\n', (size_t)(check->end - feed));
        end = feed - (feed[-1] == '\r');
    }
    return end_record(scanner, end) ? feed : NULL;
}

static bool scan_lines(const gp_source *source, gp_text_window *window)
{
    const char *last_feed = memrchr(window->text, '\n', window->length);
    if (!last_feed) {
        return true;
    }
    struct scanner scanner = scanner_for(source, window);
    scanner.check.end = last_feed + 1;
    gp_json_stops stops;
    gp_json_list_stops_in(&scanner.check, &stops);
    for (const char *at = window->text; at <= last_feed; at++) {
        at = gp_json_skip_space(&scanner.check, at);
        at = *at == '\n' ? at : scan_line(&scanner, at);
        if (!at) {
            return false;
        }
        scanner.check.lines++;
    }
    return finish(&scanner, scanner.check.end);
}

static size_t guess_line(const gp_source *source, gp_text_window *window)
{
    (void)source;
    const char *feed = memchr(window->text, '\n', window->length);
    return feed ? (size_t)(feed + 1 - window->text) : GP_NOT_FOUND;
}

/* Takes the array's comma or closing bracket, if that is what may come here. */
static bool take_punctuation(unsigned *state, char c)
{
    if (c == ',' && *state == GP_JSON_AFTER_ELEMENT) {
        *state = GP_JSON_AFTER_COMMA;
        return true;
    }
    if (c == ']' && (*state == GP_JSON_AFTER_ELEMENT || *state == GP_JSON_AFTER_BRACKET)) {
        *state = GP_JSON_OUTSIDE_ARRAY;
        return true;
    }
    return false;
}

/* The end of a value of the document, or NULL after noting a fault. */
static const char *scan_value(struct scanner *scanner, unsigned state, const char *at)
{
    gp_json_check *check = &scanner->check;
    bool in_array = scanner->dialect->layout == GP_JSON_ARRAY;
    if (in_array && state != GP_JSON_AFTER_BRACKET && state != GP_JSON_AFTER_COMMA) {
        bool closed = state == GP_JSON_OUTSIDE_ARRAY;
        set_fault(check, closed ? GP_JSON_TRAILING_TEXT : GP_JSON_OPEN_ARRAY, at);
        return NULL;
    }
    const char *end = scanner->check_value(check, at);
    if (!end || *at == '{' || *at == '[' || *at == '"') {
        return end;
    }
    /* Only what follows it tells where a number or a word ends. */
    if (end == check->end || (!in_array && !gp_is_json_space(*end))) {
        set_fault(check, GP_JSON_TRAILING_TEXT, end);
        return NULL;
    }
    return end;
}

/* More text could mend a fault at the very end, and the message for any other quotes what follows
 * it, which must not depend on where a block ends. */
static bool fault_needs_more_text(const gp_json_check *check)
{
    size_t rest = (size_t)(check->end - check->fault_at);
    return rest < QUOTED_AFTER_FAULT && !memchr(check->fault_at, '\n', rest);
}

/* Nothing after broken syntax can be trusted, so that record takes all that is left. */
static bool scan_document(const gp_source *source, gp_text_window *window)
{
    struct scanner scanner = scanner_for(source, window);
    gp_json_check *check = &scanner.check;
    const char *at = window->text;
    gp_json_stops stops;
    gp_json_list_stops_in(&scanner.check, &stops);
    while ((at = gp_json_skip_space(check, at)) < check->end) {
        if (take_punctuation(&window->state, *at)) {
            at++;
            continue;
        }
        begin_record(&scanner, at);
        const char *end = scan_value(&scanner, window->state, at);
        if (!end && fault_needs_more_text(check)) {
            check->lines = scanner.first_line;
            break;
        }
        at = end ? end : check->end;
        if (!end_record(&scanner, at)) {
            return false;
        }
        if (scanner.dialect->layout == GP_JSON_ARRAY) {
            window->state = GP_JSON_AFTER_ELEMENT;
        }
    }
    return finish(&scanner, at);
}

/* Where the next value starts if one ends just before `at`; else NULL. */
static const char *next_value(struct scanner *scanner, const char *at)
{
    gp_json_check *check = &scanner->check;
    at = gp_json_skip_space(check, at);
    if (scanner->dialect->layout == GP_JSON_ARRAY) {
        at = at < check->end && *at == ',' ? gp_json_skip_space(check, at + 1) : check->end;
    }
    return at < check->end && (*at == '{' || *at == '[') ? at : NULL;
}

/* Follows the values from a guess on. Returns where they stop too soon, as those of a nested array
 * do, or NULL if they go on. */
static const char *disprove(struct scanner *scanner, const char *guess)
{
    gp_json_check *check = &scanner->check;
    for (const char *at = guess; (size_t)(at - guess) < SAMPLE;) {
        const char *end = scanner->check_value(check, at);
        if (!end) {
            return check->fault_at == check->end ? NULL : check->fault_at;
        }
        at = next_value(scanner, end);
        if (!at) {
            return end;
        }
    }
    return NULL;
}

/* Looks for an object or array that follows another. */
static size_t guess_value(const gp_source *source, gp_text_window *window)
{
    struct scanner scanner = scanner_for(source, window);
    scanner.check.members = NULL;
    bool in_array = scanner.dialect->layout == GP_JSON_ARRAY;
    window->state = in_array ? GP_JSON_AFTER_COMMA : GP_JSON_OUTSIDE_ARRAY;
    for (const char *at = window->text; at < scanner.check.end;) {
        const char *guess = *at == '}' || *at == ']' ? next_value(&scanner, at + 1) : NULL;
        at = guess ? disprove(&scanner, guess) : at + 1;
        if (!at) {
            return (size_t)(guess - window->text);
        }
    }
    return GP_NOT_FOUND;
}

const gp_syntax gp_json_lines_syntax = {
    .guess_start = guess_line,
    .scan = scan_lines,
    .records = gp_json_records,
    .can_be_cut = true,
    .unfinished = "a line never ends",
};

const gp_syntax gp_json_document_syntax = {
    .guess_start = guess_value,
    .scan = scan_document,
    .records = gp_json_records,
    .unfinished = "a JSON array or object is never closed",
};
