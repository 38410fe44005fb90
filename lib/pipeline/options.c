#include "lib/pipeline/options.h"

#include "lib/base/text.h"

#include <inttypes.h>

#define MOST_OPTIONS 64

/* A table with its groups spread out, and which of its rows have been given. */
struct rows {
    const gp_option_parser *parser;
    gp_option items[MOST_OPTIONS];
    bool given[MOST_OPTIONS];
    size_t count;
};

static void spread(struct rows *rows, const gp_option *table, size_t offset)
{
    for (; table && table->name && rows->count < MOST_OPTIONS; table++) {
        if (table->type == GP_OPTION_GROUP) {
            spread(rows, table->group, offset + table->offset);
        } else {
            rows->items[rows->count] = *table;
            rows->items[rows->count++].offset += offset;
        }
    }
}

static const gp_error *wrong(const struct rows *rows, const char *format, ...) GP_PRINTF(2, 3);

static const gp_error *wrong(const struct rows *rows, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const gp_error *error =
        gp_error_vnew(GP_EUSAGE, (gp_place){.stage = rows->parser->stage}, format, arguments);
    va_end(arguments);
    return error;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] == '-';
}

/* A number, then perhaps K, M, G or T, which are powers of 1024 with or without B or iB. */
static bool parse_size(const char *word, int64_t *size)
{
    static const char units[] = "kmgt";
    size_t digits = strspn(word, "0123456789.");
    const char *unit = word[digits] != '\0' ? strchr(units, gp_lower(word[digits])) : NULL;
    gp_value rest = gp_string(word + digits + (unit != NULL));
    double number;
    if (!gp_value_double(gp_span(GP_TEXT, word, digits), &number) ||
        !(rest.length == 0 || gp_is_word(rest, "b") || (unit && gp_is_word(rest, "ib")))) {
        return false;
    }
    number *= unit ? (double)(INT64_C(1) << (10 * (unit - units + 1))) : 1;
    *size = number < 0x1p62 ? (int64_t)number : INT64_MAX;
    return true;
}

static const gp_error *out_of_range(const struct rows *rows, const gp_option *option,
                                    int64_t number)
{
    bool low = number < option->least;
    int64_t limit = low ? option->least : option->most;
    bool in_mib = option->type == GP_OPTION_SIZE && limit % (int64_t)GP_MIB == 0;
    return wrong(rows, "%s must be at %s %" PRId64 "%s", option->name, low ? "least" : "most",
                 in_mib ? limit / (int64_t)GP_MIB : limit, in_mib ? "M" : "");
}

static const gp_error *set_number(const struct rows *rows, const gp_option *option,
                                  const char *word, int64_t *number)
{
    bool is_size = option->type == GP_OPTION_SIZE;
    if (!(is_size ? parse_size(word, number) : gp_value_int(gp_string(word), number))) {
        return wrong(rows, "%s must be %s, not \"%s\"", option->name,
                     is_size ? "a size such as 64M" : "a whole number", word);
    }
    bool limited = option->least != 0 || option->most != 0;
    if (limited && (*number < option->least || *number > option->most)) {
        return out_of_range(rows, option, *number);
    }
    return NULL;
}

static const gp_error *set_char(const struct rows *rows, const gp_option *option, const char *word,
                                char *character)
{
    static const struct {
        const char *name;
        char character;
    } names[] = {{"tab", '\t'},      {"\\t", '\t'}, {"comma", ','},
                 {"semicolon", ';'}, {"pipe", '|'}, {"space", ' '}};
    for (size_t i = 0; i < GP_COUNT(names); i++) {
        if (gp_is_word(gp_string(word), names[i].name)) {
            *character = names[i].character;
            return NULL;
        }
    }
    if (strlen(word) != 1 || (unsigned char)word[0] >= 0x80 || gp_is_line_end(word[0])) {
        return wrong(rows, "%s must be one ASCII character, or a name such as tab, not \"%s\"",
                     option->name, word);
    }
    *character = word[0];
    return NULL;
}

static const gp_error *set_choice(const struct rows *rows, const gp_option *option,
                                  const char *word, const char **text)
{
    gp_buffer choices = {0};
    bool listed = true;
    const char *choice;
    for (size_t i = 0; (choice = option->choice(i)) && !gp_is_word(gp_string(word), choice); i++) {
        listed = listed && gp_buffer_printf(&choices, "%s%s", i > 0 ? ", " : "", choice);
    }
    *text = choice;
    const gp_error *error = NULL;
    if (!choice) {
        error = listed ? wrong(rows, "%s must be one of %s, not \"%s\"", option->name, choices.data,
                               word)
                       : gp_error_no_memory();
    }
    gp_buffer_free(&choices);
    return error;
}

static const gp_error *set(struct rows *rows, size_t index, const char *word)
{
    const gp_option *option = &rows->items[index];
    void *member = (char *)rows->parser->target + option->offset;
    rows->given[index] = true;
    switch (option->type) {
    case GP_OPTION_FLAG:
        *(bool *)member = true;
        return NULL;
    case GP_OPTION_INTEGER:
    case GP_OPTION_SIZE:
        return set_number(rows, option, word, member);
    case GP_OPTION_CHAR:
        return set_char(rows, option, word, member);
    case GP_OPTION_WORDS:
        return gp_add_word(member, word, rows->parser->arena) ? NULL : gp_error_no_memory();
    default:
        *(const char **)member = word;
        return option->choice ? set_choice(rows, option, word, member) : NULL;
    }
}

const gp_option *gp_find_option(const gp_option *table, const char *word)
{
    gp_value name = gp_span(GP_STRING, word, strcspn(word, "="));
    const gp_option *found = NULL;
    for (; !found && word[0] == '-' && table && table->name; table++) {
        if (table->type == GP_OPTION_GROUP) {
            found = gp_find_option(table->group, word);
        } else if (gp_same_text(gp_string(table->name), name)) {
            found = table;
        }
    }
    return found;
}

bool gp_option_takes_next_word(const gp_option *option, const char *word)
{
    return option && option->type != GP_OPTION_FLAG && !strchr(word, '=');
}

static const char *shift(gp_words *words)
{
    words->count--;
    return *words->items++;
}

/* --name, --name=VALUE or --name VALUE */
static const gp_error *take_option(struct rows *rows, gp_words *words)
{
    const char *word = shift(words);
    gp_nearest nearest = {.wanted = gp_span(GP_STRING, word, strcspn(word, "="))};
    const char *value =
        word[nearest.wanted.length] == '=' ? word + nearest.wanted.length + 1 : NULL;
    for (size_t i = 0; i < rows->count; i++) {
        const gp_option *option = &rows->items[i];
        if (!gp_same_text(gp_string(option->name), nearest.wanted)) {
            gp_nearest_offer(&nearest, gp_string(is_option(option->name) ? option->name : ""));
        } else if (option->type == GP_OPTION_FLAG) {
            return value ? wrong(rows, "%s takes no value", option->name) : set(rows, i, word);
        } else if (value || words->count > 0) {
            return set(rows, i, value ? value : shift(words));
        } else {
            return wrong(rows, "%s needs a value", option->name);
        }
    }
    return wrong(rows, "no option %s%s", gp_excerpt_of(nearest.wanted).text,
                 gp_nearest_hint(&nearest).text);
}

static const gp_error *take_argument(struct rows *rows, const char *word)
{
    for (size_t i = 0; i < rows->count; i++) {
        const gp_option *option = &rows->items[i];
        if (!is_option(option->name) && (!rows->given[i] || option->type == GP_OPTION_WORDS)) {
            return set(rows, i, word);
        }
    }
    return wrong(rows,
                 "unexpected argument \"%s\" (an expression goes in quotes, and a lone ! comes "
                 "before the next stage)",
                 word);
}

const gp_error *gp_parse_options(const gp_option_parser *parser, gp_words words)
{
    struct rows rows = {.parser = parser};
    spread(&rows, parser->table, 0);
    const gp_error *error = NULL;
    bool options_ended = false;
    while (!error && words.count > 0) {
        if (options_ended || !is_option(words.items[0])) {
            error = take_argument(&rows, shift(&words));
        } else if (strcmp(words.items[0], "--") == 0) {
            shift(&words);
            options_ended = true;
        } else {
            error = take_option(&rows, &words);
        }
    }
    for (size_t i = 0; !error && i < rows.count; i++) {
        if (rows.items[i].required && !rows.given[i]) {
            error = wrong(&rows, "%s is missing", rows.items[i].name);
        }
    }
    return error;
}

const gp_error *gp_parse_leading_options(const gp_option_parser *parser, gp_words *words)
{
    struct rows rows = {.parser = parser};
    spread(&rows, parser->table, 0);
    const gp_error *error = NULL;
    while (!error && words->count > 0 && words->items[0][0] == '-') {
        if (strcmp(words->items[0], "--") == 0) {
            shift(words);
            break;
        }
        error = take_option(&rows, words);
    }
    return error;
}
