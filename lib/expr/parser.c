/* The grammar of expressions. Each rule returns NULL after failing the generator. */
#include "lib/expr/function.h"
#include "lib/expr/habits.h"
#include "lib/expr/lexer.h"

#define MAX_NESTING 200
#define MAX_HEIGHT 1000 /* bounds the stack that a long chain such as a + b + ... needs */

enum level {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_COALESCE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_NEGATION
};

static const struct infix {
    const char *spelling;
    gp_builder *build;
    enum level level;
    int variant;
} infixes[] = {
    {"or", gp_build_junction, LEVEL_OR, true},
    {"||", gp_build_junction, LEVEL_OR, true},
    {"and", gp_build_junction, LEVEL_AND, false},
    {"&&", gp_build_junction, LEVEL_AND, false},
    {"==", gp_build_comparison, LEVEL_COMPARISON, GP_EQUAL},
    {"!=", gp_build_comparison, LEVEL_COMPARISON, GP_UNEQUAL},
    {"<", gp_build_comparison, LEVEL_COMPARISON, GP_LESS},
    {"<=", gp_build_comparison, LEVEL_COMPARISON, GP_LESS | GP_EQUAL},
    {">", gp_build_comparison, LEVEL_COMPARISON, GP_GREATER},
    {">=", gp_build_comparison, LEVEL_COMPARISON, GP_GREATER | GP_EQUAL},
    {"=~", gp_build_match, LEVEL_COMPARISON, true},
    {"!~", gp_build_match, LEVEL_COMPARISON, false},
    {"in", NULL, LEVEL_COMPARISON, GP_EQUAL},
    {"not", NULL, LEVEL_COMPARISON, GP_UNEQUAL},
    {"??", gp_build_coalesce, LEVEL_COALESCE, 0},
    {"+", gp_build_arithmetic, LEVEL_SUM, GP_ADD},
    {"-", gp_build_arithmetic, LEVEL_SUM, GP_SUBTRACT},
    {"*", gp_build_arithmetic, LEVEL_PRODUCT, GP_MULTIPLY},
    {"/", gp_build_arithmetic, LEVEL_PRODUCT, GP_DIVIDE},
    {"//", gp_build_arithmetic, LEVEL_PRODUCT, GP_FLOOR_DIVIDE},
    {"%", gp_build_arithmetic, LEVEL_PRODUCT, GP_MODULO},
};

struct parser {
    gp_program *program;
    gp_token token;       /* the next one */
    const char *consumed; /* the end of the last one */
    size_t nesting;
    gp_buffer pending; /* a stack of the operands of unfinished nodes */
};

static gp_node *expression(struct parser *parser, enum level level);

static gp_token advance(struct parser *parser)
{
    gp_token token = parser->token;
    parser->consumed = token.source.text + token.source.length;
    parser->token = gp_token_after(token);
    return token;
}

static bool is(gp_token token, const char *spelling)
{
    return (token.kind == GP_TOKEN_SYMBOL || token.kind == GP_TOKEN_NAME) &&
           gp_is_word(token.source, spelling);
}

static bool accept(struct parser *parser, const char *spelling)
{
    bool found = is(parser->token, spelling);
    if (found) {
        advance(parser);
    }
    return found;
}

static void *fail_here(struct parser *parser, const char *problem)
{
    gp_value rest = gp_string(parser->token.source.text);
    if (rest.length > 0) {
        gp_fail(parser->program->g, GP_EUSAGE, "%s, at: %s", problem, gp_excerpt_of(rest).text);
    } else {
        gp_fail(parser->program->g, GP_EUSAGE, "%s, at the end of: %s", problem,
                gp_excerpt_of(gp_string(parser->program->text)).text);
    }
    gp_point_at(parser->program->g, parser->program->text, parser->token.source);
    return NULL;
}

/* Where the token is a usual slip, says that instead of what was expected. */
static void *fail_expecting(struct parser *parser, const char *expected)
{
    if (parser->token.kind == GP_TOKEN_UNCLOSED) {
        return fail_here(parser, "a quote is never closed");
    }
    const char *advice = gp_advice_on_operator(parser->token.source);
    return fail_here(parser, advice ? advice : expected);
}

static gp_value source_from(const struct parser *parser, const char *start)
{
    return gp_span(GP_STRING, start, (size_t)(parser->consumed - start));
}

static bool push(struct parser *parser, gp_node *node)
{
    return node && (gp_buffer_append(&parser->pending, &node, sizeof(gp_node *)) ||
                    gp_fail_memory(parser->program->g));
}

/* A node whose operands are the last `count` that were pushed. */
static gp_node *reduce(struct parser *parser, const char *start, size_t count)
{
    parser->pending.length -= count * sizeof(gp_node *);
    gp_node **operands = count > 0 ? (gp_node **)(void *)gp_buffer_end(&parser->pending) : NULL;
    gp_node *node = gp_node_new(parser->program, source_from(parser, start), operands, count);
    if (node && node->height > MAX_HEIGHT) {
        return fail_here(parser, "more than 1000 operations in a row");
    }
    return node;
}

static gp_node *build(struct parser *parser, gp_node *node, gp_builder *builder, int variant)
{
    if (!node) {
        return NULL;
    }
    node->variant = variant;
    return builder(parser->program, node) ? node : NULL;
}

static gp_value name_of(struct parser *parser, gp_token token)
{
    if (token.kind == GP_TOKEN_NAME) {
        return token.source;
    }
    gp_value name = gp_unquote_token(token, &parser->program->code);
    if (!name.text) {
        gp_fail_memory(parser->program->g);
    }
    return name;
}

/* call = NAME "(" [ expression { "," expression } ] ")" [ STEPS ] */
static gp_node *call(struct parser *parser, gp_value name)
{
    if (gp_is_word(name, "count") && is(parser->token, "*")) {
        return fail_here(parser, "to count records, write count()");
    }
    size_t count = 0;
    while (!accept(parser, ")")) {
        if (count > 0 && !accept(parser, ",")) {
            return fail_expecting(parser, "expected , or )");
        }
        if (!push(parser, expression(parser, LEVEL_OR))) {
            return NULL;
        }
        count++;
    }
    gp_node *node = reduce(parser, name.text, count);
    if (!node || !gp_build_call(parser->program, node, name)) {
        return NULL;
    }
    if (parser->token.kind != GP_TOKEN_STEPS) {
        return node;
    }
    gp_token steps = advance(parser);
    if (!push(parser, node) || !push(parser, gp_constant_node(parser->program, steps.source,
                                                              steps.source, GP_TYPE_TEXT))) {
        return NULL;
    }
    node = reduce(parser, name.text, 2);
    return node && gp_build_path(parser->program, node) ? node : NULL;
}

static gp_value read_subject(const gp_node *node, gp_program *program)
{
    (void)node;
    return program->subject;
}

/* name = "true" | "false" | "null" | "_" | call | column */
static gp_node *name(struct parser *parser)
{
    gp_program *program = parser->program;
    gp_token token = advance(parser);
    if (is(token, "true") || is(token, "false")) {
        return gp_constant_node(program, token.source, gp_bool(is(token, "true")), GP_TYPE_BOOL);
    }
    if (is(token, "null")) {
        return gp_constant_node(program, token.source, gp_null(), GP_TYPE_NULL);
    }
    if (token.kind == GP_TOKEN_NAME && accept(parser, "(")) {
        return call(parser, token.source);
    }
    gp_node *node = gp_node_new(program, token.source, NULL, 0);
    if (node && program->has_subject && is(token, "_")) {
        node->evaluate = read_subject;
        return node;
    }
    gp_value column = name_of(parser, token);
    return node && column.text && gp_refer(program, node, column) ? node : NULL;
}

static gp_node *number(struct parser *parser)
{
    gp_value source = parser->token.source;
    gp_value value = gp_parse_number(source.text, source.length);
    if (value.kind == GP_INVALID) {
        return fail_here(parser, "not a number (a column whose name starts with a digit goes in "
                                 "`backticks`)");
    }
    advance(parser);
    gp_node *node = gp_constant_node(parser->program, source, value, GP_TYPE_NUMBER);
    if (!node || value.kind != GP_NUMBER) {
        return node;
    }
    /* Respelled as any computed number is, so that it is fit to be written. */
    gp_spelling *room = gp_arena_take(&parser->program->code, sizeof *room + source.length);
    if (!room) {
        gp_fail_memory(parser->program->g);
        return NULL;
    }
    node->constant = gp_calculate(GP_ADD, value, gp_int(0), room);
    if (node->constant.kind == GP_INVALID) {
        gp_fail_compiling(parser->program, node, "a number %s", node->constant.text);
        return NULL;
    }
    if (node->constant.kind == GP_DOUBLE) { /* it keeps its digits, as a cell would */
        char *text = (char *)room;
        node->constant = gp_parse_number(text, gp_print_with_exponent(text, value));
    }
    return node;
}

static gp_node *argument(struct parser *parser)
{
    gp_value source = parser->token.source;
    const char *value = gp_stage_argument(parser->program->g,
                                          gp_span(GP_STRING, source.text + 1, source.length - 1));
    if (!value) {
        return fail_here(parser, "no such --arg (a column is written without $)");
    }
    advance(parser);
    gp_value cell = *value != '\0' ? gp_span(GP_TEXT, value, strlen(value)) : gp_null();
    return gp_constant_node(parser->program, source, cell, GP_TYPE_CELL);
}

/* primary = NUMBER | TEXT | ARGUMENT | name | "(" expression ")" */
static gp_node *primary(struct parser *parser)
{
    switch (parser->token.kind) {
    case GP_TOKEN_NUMBER:
        return number(parser);
    case GP_TOKEN_ARGUMENT:
        return argument(parser);
    case GP_TOKEN_NAME:
    case GP_TOKEN_QUOTED_NAME:
        return name(parser);
    case GP_TOKEN_TEXT: {
        gp_token token = advance(parser);
        gp_value text = name_of(parser, token);
        return text.text ? gp_constant_node(parser->program, token.source, text, GP_TYPE_TEXT)
                         : NULL;
    }
    default:
        break;
    }
    if (!accept(parser, "(")) {
        return fail_expecting(parser, parser->consumed
                                          ? "expected a value"
                                          : "expected a value (if the shell has taken a $name: a "
                                            "column is written without $, inside single quotes)");
    }
    gp_node *inner = expression(parser, LEVEL_OR);
    return !inner || accept(parser, ")") ? inner : fail_expecting(parser, "expected )");
}

/* unary = ( "not" | "!" ) expression | "-" unary | primary */
static gp_node *unary(struct parser *parser)
{
    const char *start = parser->token.source.text;
    bool inverts = accept(parser, "not") || accept(parser, "!");
    if (!inverts && !accept(parser, "-")) {
        return primary(parser);
    }
    if (!push(parser, expression(parser, inverts ? LEVEL_NOT : LEVEL_NEGATION))) {
        return NULL;
    }
    return build(parser, reduce(parser, start, 1), inverts ? gp_build_not : gp_build_negation, 0);
}

/* membership = [ "not" ] "in" "(" expression { "," expression } ")"
 * It becomes one comparison for each choice, so that each follows the rules of ==. */
static gp_node *membership(struct parser *parser, const char *start, gp_node *subject, int relation)
{
    if ((relation == GP_UNEQUAL && !accept(parser, "in")) || !accept(parser, "(")) {
        return fail_expecting(parser, "expected in (...)");
    }
    if (!gp_will_read_often(parser->program, subject)) {
        return NULL;
    }
    size_t count = 0;
    do {
        if (!push(parser, subject) || !push(parser, expression(parser, LEVEL_OR)) ||
            !push(parser, build(parser, reduce(parser, start, 2), gp_build_comparison, relation))) {
            return NULL;
        }
        count++;
    } while (accept(parser, ","));
    if (!accept(parser, ")")) {
        return fail_expecting(parser, "expected , or )");
    }
    return build(parser, reduce(parser, start, count), gp_build_junction, relation == GP_EQUAL);
}

static const struct infix *infix_at(const struct parser *parser)
{
    for (size_t i = 0; i < GP_COUNT(infixes); i++) {
        if (is(parser->token, infixes[i].spelling)) {
            return &infixes[i];
        }
    }
    return NULL;
}

/* All the operands of a run of `and`, or of `or`, go into one node. */
static gp_node *operation(struct parser *parser, const char *start, gp_node *left,
                          const struct infix *infix)
{
    size_t count = 1;
    const struct infix *next;
    if (!push(parser, left)) {
        return NULL;
    }
    do {
        advance(parser);
        if (!push(parser, expression(parser, infix->level + 1))) {
            return NULL;
        }
        count++;
        next = infix_at(parser);
    } while (infix->level <= LEVEL_AND && next && next->level == infix->level);
    if (infix->level == LEVEL_COMPARISON && next && next->level == LEVEL_COMPARISON) {
        return fail_here(parser, "comparisons do not chain: join them with `and`");
    }
    return build(parser, reduce(parser, start, count), infix->build, infix->variant);
}

/* expression = unary { INFIX expression | membership }, with no operator looser than the level */
static gp_node *expression(struct parser *parser, enum level level)
{
    bool nests = level == LEVEL_OR || level == LEVEL_NEGATION || is(parser->token, "not") ||
                 is(parser->token, "!");
    if (parser->nesting > MAX_NESTING) {
        return fail_here(parser, "an expression is nested more than 200 deep");
    }
    parser->nesting += nests;
    const char *start = parser->token.source.text;
    gp_node *node = unary(parser);
    for (const struct infix *infix; node && (infix = infix_at(parser)) && infix->level >= level;) {
        if (infix->build) {
            node = operation(parser, start, node, infix);
        } else {
            advance(parser);
            node = membership(parser, start, node, infix->variant);
        }
    }
    parser->nesting -= nests;
    return node;
}

static struct parser parser_of(gp_program *program, const char *text)
{
    program->text = text;
    return (struct parser){.program = program, .token = gp_first_token(text)};
}

static bool finish(struct parser *parser, bool parsed)
{
    if (parsed && parser->token.kind != GP_TOKEN_END) {
        parsed = fail_expecting(parser, "expected an operator (a name with spaces goes in "
                                        "`backticks`)");
    }
    gp_buffer_free(&parser->pending);
    return parsed;
}

gp_node *gp_compile(gp_program *program, const char *text)
{
    struct parser parser = parser_of(program, text);
    gp_node *node = expression(&parser, LEVEL_OR);
    return finish(&parser, node) ? node : NULL;
}

/* It ends where it did before: at a comma or a closing bracket. */
gp_node *gp_compile_again(gp_program *program, const gp_node *argument)
{
    struct parser parser = parser_of(program, argument->whole);
    parser.token = gp_first_token(argument->source.text);
    gp_node *node = expression(&parser, LEVEL_OR);
    gp_buffer_free(&parser.pending);
    return node;
}

gp_node *gp_compile_test(gp_program *program, const char *text)
{
    gp_node *node = gp_compile(program, text);
    if (!node || node->type == GP_TYPE_BOOL) {
        return node;
    }
    node = gp_node_new(program, node->source, &node, 1);
    return node && gp_build_test(program, node) ? node : NULL;
}

/* assignment = ( NAME | QUOTED_NAME | TEXT ) "=" expression */
static bool assignment(struct parser *parser)
{
    gp_token_kind kind = parser->token.kind;
    bool is_name = kind == GP_TOKEN_NAME || kind == GP_TOKEN_QUOTED_NAME || kind == GP_TOKEN_TEXT;
    if (kind == GP_TOKEN_ARGUMENT) {
        return fail_here(parser, "a column is written without $");
    }
    if (!is_name || !is(gp_token_after(parser->token), "=")) {
        return fail_here(parser, "expected NAME = EXPRESSION");
    }
    gp_value target = name_of(parser, advance(parser));
    advance(parser);
    gp_node *value = target.text ? expression(parser, LEVEL_OR) : NULL;
    if (!value) {
        return false;
    }
    gp_assignment **last = &parser->program->assignments;
    while (*last) {
        last = &(*last)->next;
    }
    *last = gp_arena_take(&parser->program->code, sizeof **last);
    if (!*last) {
        return gp_fail_memory(parser->program->g);
    }
    **last = (gp_assignment){.name = target, .expression = value};
    return true;
}

/* assignments = assignment { "," assignment } */
bool gp_compile_assignments(gp_program *program, const char *text)
{
    struct parser parser = parser_of(program, text);
    bool parsed;
    do {
        parsed = assignment(&parser);
    } while (parsed && accept(&parser, ","));
    return finish(&parser, parsed);
}
