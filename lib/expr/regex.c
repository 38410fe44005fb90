#include "lib/expr/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define JIT_STACK_FIRST (32 * GP_KIB)
#define JIT_STACK_MOST (8 * GP_MIB)
#define HEAP_LIMIT_KIB 8192

struct gp_regex {
    gp_gen *g;
    gp_buffer pattern;
    pcre2_code *code;
    bool is_jitted;
    pcre2_match_data *match;
    const PCRE2_SIZE *ends; /* in the match */
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    PCRE2_UCHAR problem[160];
};

static void forget_pattern(gp_regex *regex)
{
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    regex->match = NULL;
    regex->code = NULL;
    regex->pattern.length = 0;
}

static void release(void *resource)
{
    gp_regex *regex = resource;
    forget_pattern(regex);
    pcre2_jit_stack_free(regex->stack);
    pcre2_match_context_free(regex->context);
    gp_buffer_free(&regex->pattern);
}

gp_regex *gp_regex_new(gp_gen *g)
{
    gp_regex *regex = gp_alloc(g, 1, sizeof *regex);
    if (!regex || !gp_defer(g, release, regex)) {
        return NULL;
    }
    regex->g = g;
    regex->context = pcre2_match_context_create(NULL);
    if (!regex->context) {
        gp_fail_memory(g);
        return NULL;
    }
    regex->stack = pcre2_jit_stack_create(JIT_STACK_FIRST, JIT_STACK_MOST, NULL);
    pcre2_jit_stack_assign(regex->context, NULL, regex->stack);
    pcre2_set_heap_limit(regex->context, HEAP_LIMIT_KIB);
    return regex;
}

static bool note_problem(gp_regex *regex, int code)
{
    if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED) {
        gp_fail_memory(regex->g);
    }
    pcre2_get_error_message(code, regex->problem, sizeof regex->problem);
    return false;
}

bool gp_regex_set(gp_regex *regex, gp_value pattern, bool ignore_case)
{
    if (regex->match &&
        gp_same_text(pattern, gp_bytes(regex->pattern.data, regex->pattern.length))) {
        return true;
    }
    forget_pattern(regex);
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C |
                       (ignore_case ? PCRE2_CASELESS : 0);
    int code;
    PCRE2_SIZE offset;
    regex->code =
        pcre2_compile((PCRE2_SPTR)pattern.text, pattern.length, options, &code, &offset, NULL);
    if (!regex->code) {
        return note_problem(regex, code);
    }
    /* Where there is no JIT, pcre2_match interprets the pattern. */
    size_t jitted_size = 0;
    (void)pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
    (void)pcre2_pattern_info(regex->code, PCRE2_INFO_JITSIZE, &jitted_size);
    regex->is_jitted = jitted_size > 0;
    if (gp_buffer_append(&regex->pattern, pattern.text, pattern.length)) {
        regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL);
    }
    if (!regex->match) {
        return note_problem(regex, PCRE2_ERROR_NOMEMORY);
    }
    regex->ends = pcre2_get_ovector_pointer(regex->match);
    return true;
}

int gp_regex_find(gp_regex *regex, gp_value text, size_t from)
{
    PCRE2_SPTR subject = (PCRE2_SPTR)text.text;
    int found = regex->is_jitted ? pcre2_jit_match(regex->code, subject, text.length, from, 0,
                                                   regex->match, regex->context)
                                 : pcre2_match(regex->code, subject, text.length, from,
                                               PCRE2_NO_UTF_CHECK, regex->match, regex->context);
    if (found >= 0 || found == PCRE2_ERROR_NOMATCH) {
        return found >= 0;
    }
    note_problem(regex, found);
    return -1;
}

size_t gp_regex_groups(const gp_regex *regex)
{
    return pcre2_get_ovector_count(regex->match) - 1;
}

gp_value gp_regex_group(const gp_regex *regex, gp_value text, size_t group)
{
    const PCRE2_SIZE *ends = regex->ends + 2 * group;
    return ends[0] == PCRE2_UNSET ? gp_null()
                                  : gp_span(GP_STRING, text.text + ends[0], ends[1] - ends[0]);
}

static bool substitute(gp_regex *regex, gp_value text, gp_value with, gp_buffer *out)
{
    const uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                             PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_NO_UTF_CHECK;
    PCRE2_SIZE length = text.length;
    int outcome = PCRE2_ERROR_NOMEMORY;
    /* A first try that lacks room tells how much the second needs. */
    for (int tries = 0; tries < 2 && outcome == PCRE2_ERROR_NOMEMORY; tries++) {
        if (length == PCRE2_UNSET || !gp_buffer_reserve(out, length)) {
            break;
        }
        length = out->capacity - out->length;
        outcome = pcre2_substitute(regex->code, (PCRE2_SPTR)text.text, text.length, 0, options,
                                   regex->match, regex->context, (PCRE2_SPTR)with.text, with.length,
                                   (PCRE2_UCHAR *)gp_buffer_end(out), &length);
    }
    if (outcome < 0) {
        return note_problem(regex, outcome);
    }
    out->length += length;
    return true;
}

/* pcre2_substitute checks much for each match, so it is kept for groups and for empty matches. */
bool gp_regex_replace(gp_regex *regex, gp_value text, gp_value with, gp_buffer *out)
{
    if (memchr(with.text, '$', with.length)) {
        return substitute(regex, text, with, out);
    }
    const size_t start = out->length;
    for (size_t from = 0;; from = regex->ends[1]) {
        const int found = gp_regex_find(regex, text, from);
        if (found < 0) {
            return false;
        }
        if (found && regex->ends[1] <= regex->ends[0]) {
            out->length = start;
            return substitute(regex, text, with, out);
        }
        const size_t kept = (found ? regex->ends[0] : text.length) - from;
        if (!gp_buffer_append(out, text.text + from, kept) ||
            (found && !gp_buffer_append(out, with.text, with.length))) {
            return note_problem(regex, PCRE2_ERROR_NOMEMORY);
        }
        if (!found) {
            return true;
        }
    }
}

static bool stands_for_itself(char c)
{
    return strchr("\\^$.[]|()?*+{}", c) == NULL;
}

gp_value gp_start_of_every_match(gp_value pattern)
{
    const char *end = pattern.text + pattern.length;
    const char *first = pattern.text + (pattern.length > 0 && pattern.text[0] == '^');
    if (memchr(pattern.text, '|', pattern.length)) {
        return gp_string("");
    }
    const char *after = first;
    while (after < end && stands_for_itself(*after)) {
        after++;
    }
    /* What follows might make the last character optional. */
    const char *next = after + (after < end && *after == '+');
    if (after > first && next < end && !stands_for_itself(*next)) {
        do {
            after--;
        } while (after > first && gp_continues_character(*after));
    }
    return gp_span(GP_STRING, first, (size_t)(after - first));
}

const char *gp_regex_problem(const gp_regex *regex)
{
    return (const char *)regex->problem;
}

bool gp_prepare_pattern(gp_program *program, gp_node *node)
{
    const gp_node *pattern = node->operands[1];
    node->state = gp_regex_new(program->g);
    if (!node->state) {
        return false;
    }
    bool known = pattern->form == GP_NODE_CONSTANT && gp_has_text(pattern->constant);
    return !known || gp_regex_set(node->state, pattern->constant, false) ||
           gp_fail_compiling(program, node, "bad regex: %s", gp_regex_problem(node->state));
}

gp_regex *gp_pattern_of(const gp_node *node, gp_program *program, gp_value pattern)
{
    const bool is_compiled =
        node->operands[1]->form == GP_NODE_CONSTANT && ((gp_regex *)node->state)->match;
    if (is_compiled || gp_regex_set(node->state, pattern, false)) {
        return node->state;
    }
    gp_problem(program, "bad regex \"%s\": %s", gp_excerpt_of(pattern).text,
               gp_regex_problem(node->state));
    return NULL;
}

gp_value gp_pattern_failed(const gp_node *node, gp_program *program)
{
    return gp_problem(program, "%s has no answer: %s", gp_excerpt_of(node->source).text,
                      gp_regex_problem(node->state));
}

static gp_value match(const gp_node *node, gp_program *program)
{
    gp_value text = gp_as_text(program, gp_evaluate(node->operands[0], program));
    if (text.kind == GP_INVALID) {
        return text;
    }
    gp_value pattern = gp_as_text(program, gp_evaluate(node->operands[1], program));
    gp_regex *regex = pattern.kind == GP_INVALID ? NULL : gp_pattern_of(node, program, pattern);
    if (!regex) {
        return gp_invalid();
    }
    int found = gp_regex_find(regex, text, 0);
    if (found < 0) {
        return gp_pattern_failed(node, program);
    }
    return gp_bool(found == node->variant);
}

bool gp_build_match(gp_program *program, gp_node *node)
{
    node->evaluate = match;
    node->type = GP_TYPE_BOOL;
    return gp_watch_for_misquoting(program, node) && gp_prepare_pattern(program, node);
}
