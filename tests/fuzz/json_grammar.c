#include "tests/fuzz/json_grammar.h"

#define DIGITS "0123456789"
#define SPACES " \t\r\n"

struct rest {
    const char *at;
    const char *end;
};

static bool take_one_of(struct rest *rest, const char *bytes)
{
    bool found = rest->at < rest->end && *rest->at != '\0' && strchr(bytes, *rest->at);
    rest->at += found;
    return found;
}

static bool take_some_of(struct rest *rest, const char *bytes)
{
    bool found = false;
    while (take_one_of(rest, bytes)) {
        found = true;
    }
    return found;
}

static bool take_word(struct rest *rest, const char *word)
{
    size_t length = strlen(word);
    bool found = (size_t)(rest->end - rest->at) >= length && memcmp(rest->at, word, length) == 0;
    rest->at += found ? length : 0;
    return found;
}

static bool take_token(struct rest *rest, const char *token)
{
    take_some_of(rest, SPACES);
    return take_word(rest, token);
}

static bool take_number(struct rest *rest)
{
    take_word(rest, "-");
    if (!take_word(rest, "0") && !take_some_of(rest, DIGITS)) {
        return false;
    }
    if (take_word(rest, ".") && !take_some_of(rest, DIGITS)) {
        return false;
    }
    if (!take_one_of(rest, "eE")) {
        return true;
    }
    take_one_of(rest, "+-");
    return take_some_of(rest, DIGITS);
}

static bool take_rest_of_escape(struct rest *rest)
{
    if (!take_word(rest, "u")) {
        return take_one_of(rest, "\"\\/bfnrt");
    }
    int digits = 0;
    while (digits < 4 && take_one_of(rest, DIGITS "abcdefABCDEF")) {
        digits++;
    }
    return digits == 4;
}

static bool take_rest_of_string(struct rest *rest)
{
    while (rest->at < rest->end) {
        unsigned char byte = (unsigned char)*rest->at++;
        if (byte == '"') {
            return true;
        }
        if (byte < ' ' || (byte == '\\' && !take_rest_of_escape(rest))) {
            return false;
        }
    }
    return false;
}

static bool take_value(struct rest *rest);

static bool take_member(struct rest *rest)
{
    return take_token(rest, "\"") && take_rest_of_string(rest) && take_token(rest, ":") &&
           take_value(rest);
}

static bool take_rest_of_list(struct rest *rest, bool (*take_item)(struct rest *), const char *end)
{
    if (take_token(rest, end)) {
        return true;
    }
    do {
        if (!take_item(rest)) {
            return false;
        }
    } while (take_token(rest, ","));
    return take_token(rest, end);
}

static bool take_value(struct rest *rest)
{
    if (take_token(rest, "{")) {
        return take_rest_of_list(rest, take_member, "}");
    }
    if (take_token(rest, "[")) {
        return take_rest_of_list(rest, take_value, "]");
    }
    if (take_token(rest, "\"")) {
        return take_rest_of_string(rest);
    }
    return take_word(rest, "true") || take_word(rest, "false") || take_word(rest, "null") ||
           take_number(rest);
}

bool follows_json_grammar(gp_value text)
{
    struct rest rest = {text.text, text.text + text.length};
    bool taken = take_value(&rest);
    take_some_of(&rest, SPACES);
    return taken && rest.at == rest.end;
}
