/* A program's nodes, and the columns that they refer to. */
#include "lib/expr/function.h"
#include "lib/expr/lexer.h"
#include "lib/json/json.h"

/* A name in an expression, which means a column of its own in each shape. */
struct gp_reference {
    gp_node *node;
    gp_value name;
    size_t earlier_assignments;
    struct gp_reference *next;
};

/* The number in a column, which is parsed once a record however many nodes use it. */
struct gp_parsed_cell {
    uint64_t row;
    gp_value number;
};

static void forget_shape(void *program)
{
    gp_schema_hold(&((gp_program *)program)->bound, NULL);
}

bool gp_keep_program(gp_gen *g, gp_program *program)
{
    program->g = g;
    return gp_keep_arena(g, &program->scratch) && gp_keep_arena(g, &program->code) &&
           gp_keep_buffer(g, &program->draft) && gp_keep_buffer(g, &program->problem) &&
           gp_defer(g, forget_shape, program);
}

gp_node *gp_node_new(gp_program *program, gp_value source, gp_node *const *operands, size_t count)
{
    gp_node *node = gp_arena_zeros(&program->code, 1, sizeof *node);
    gp_node **copies = gp_arena_zeros(&program->code, count, sizeof(gp_node *));
    if (!node || !copies) {
        gp_fail_memory(program->g);
        return NULL;
    }
    *node = (gp_node){
        .form = GP_NODE_COMPUTED,
        .operands = copies,
        .count = count,
        .source = source,
        .whole = program->text,
    };
    for (size_t i = 0; i < count; i++) {
        copies[i] = operands[i];
        node->height = gp_max(node->height, operands[i]->height + 1);
    }
    return node;
}

gp_node *gp_constant_node(gp_program *program, gp_value source, gp_value constant, gp_type type)
{
    gp_node *node = gp_node_new(program, source, NULL, 0);
    if (node && gp_has_text(constant) &&
        gp_utf8_prefix(constant.text, constant.length) < constant.length) {
        gp_fail_compiling(program, node, "a text that is not UTF-8");
        return NULL;
    }
    if (node) {
        node->form = GP_NODE_CONSTANT;
        node->constant = constant;
        node->type = type;
    }
    return node;
}

bool gp_point_at(gp_gen *g, const char *whole, gp_value part)
{
    if (gp_error_code(g->error) == GP_EUSAGE) {
        gp_spot spot = {whole, (size_t)(part.text - whole), part.length};
        g->error = gp_error_at_spot(g->error, spot);
    }
    return false;
}

bool gp_fail_compiling(gp_program *program, const gp_node *node, const char *format, ...)
{
    if (!gp_live(program->g)) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    program->problem.length = 0;
    bool described = gp_buffer_vprintf(&program->problem, format, arguments);
    va_end(arguments);
    if (!described) {
        return gp_fail_memory(program->g);
    }
    gp_fail(program->g, GP_EUSAGE, "%s, in: %s", program->problem.data,
            gp_excerpt_of(node->source).text);
    return gp_point_at(program->g, node->whole, node->source);
}

gp_type gp_common_type(gp_type a, gp_type b)
{
    if (a == GP_TYPE_NULL || b == GP_TYPE_NULL) {
        return a == GP_TYPE_NULL ? b : a;
    }
    return a == b ? a : GP_TYPE_CELL;
}

/* The last of the first `count` assignments that sets the name. */
static gp_assignment *assignment_to(const gp_program *program, size_t count, gp_value name)
{
    gp_assignment *found = NULL;
    for (gp_assignment *each = program->assignments; count > 0; each = each->next, count--) {
        if (gp_same_text(each->name, name)) {
            found = each;
        }
    }
    return found;
}

static gp_value read_assigned(const gp_node *node, gp_program *program)
{
    (void)program;
    return ((const gp_assignment *)node->state)->value;
}

static gp_value follow(gp_program *program, gp_value root, gp_value steps)
{
    gp_value token = gp_json_follow(root, steps);
    if (token.kind == GP_INVALID) {
        return gp_null();
    }
    gp_value value = gp_json_decode_in(&program->scratch, token);
    if (value.kind == GP_INVALID) {
        gp_fail_memory(program->g);
    }
    return value;
}

static gp_value read_assigned_path(const gp_node *node, gp_program *program)
{
    return follow(program, read_assigned(node, program), node->column.path.steps);
}

static gp_value read_computed_path(const gp_node *node, gp_program *program)
{
    gp_value root = gp_evaluate(node->operands[0], program);
    return root.kind == GP_INVALID ? root : follow(program, root, node->operands[1]->constant);
}

bool gp_build_path(gp_program *program, gp_node *node)
{
    (void)program;
    if (!gp_build_element(node)) {
        node->evaluate = read_computed_path;
    }
    return true;
}

static gp_value read_column(const gp_node *node, gp_program *program)
{
    return gp_read_column(&node->column, program->record);
}

static gp_value read_number_once(const gp_node *node, gp_program *program)
{
    struct gp_parsed_cell *parsed = node->parsed;
    if (parsed->row == program->row) {
        return parsed->number;
    }
    gp_value number = gp_as_number(program, node, gp_evaluate(node, program));
    if (number.kind != GP_INVALID) {
        parsed->row = program->row;
        gp_store_value(&parsed->number, number);
    }
    return number;
}

static bool share_parsing(gp_program *program, gp_node *first, gp_node *second)
{
    if (!first->parsed) {
        first->parsed = gp_arena_take(&program->code, sizeof *first->parsed);
        if (!first->parsed) {
            return gp_fail_memory(program->g);
        }
        first->parsed->row = UINT64_MAX;
    }
    second->parsed = first->parsed;
    first->calculate = read_number_once;
    second->calculate = read_number_once;
    return true;
}

bool gp_will_read_often(gp_program *program, gp_node *node)
{
    for (const struct gp_reference *each = program->references; each; each = each->next) {
        if (each->node == node) {
            return share_parsing(program, node, node);
        }
    }
    return true;
}

bool gp_refer(gp_program *program, gp_node *node, gp_value name)
{
    size_t earlier = 0;
    for (const gp_assignment *each = program->assignments; each; each = each->next) {
        earlier++;
    }
    node->state = assignment_to(program, earlier, name);
    if (node->state) {
        node->evaluate = read_assigned;
        node->type = ((const gp_assignment *)node->state)->expression->type;
        return true;
    }
    struct gp_reference *reference = gp_arena_take(&program->code, sizeof *reference);
    if (!reference) {
        return gp_fail_memory(program->g);
    }
    *reference = (struct gp_reference){node, name, earlier, NULL};
    struct gp_reference **last = &program->references;
    gp_node *twin = NULL;
    for (; *last; last = &(*last)->next) {
        if ((*last)->earlier_assignments == earlier && gp_same_text((*last)->name, name)) {
            twin = (*last)->node;
        }
    }
    *last = reference;
    return !twin || share_parsing(program, twin, node);
}

bool gp_fail_misquoted(gp_program *program, const gp_node *node, gp_value name)
{
    return gp_fail_compiling(program, node, "quotes make a text (for the column, write `%s`)",
                             gp_excerpt_of(name).text);
}

static bool is_bare_name(const gp_node *literal)
{
    gp_token inside = gp_first_token(literal->source.text + 1);
    return inside.kind == GP_TOKEN_NAME && gp_same_text(inside.source, literal->constant);
}

bool gp_watch_for_misquoting(gp_program *program, gp_node *node)
{
    bool suspect = node->count > 0 && gp_is_text_literal(node->operands[0]) &&
                   node->operands[0]->constant.length > 0 && !is_bare_name(node->operands[0]);
    for (size_t i = 1; suspect && i < node->count; i++) {
        suspect = node->operands[i]->form == GP_NODE_CONSTANT;
    }
    if (!suspect) {
        return true;
    }
    struct gp_reference *reference = gp_arena_take(&program->code, sizeof *reference);
    if (!reference) {
        return gp_fail_memory(program->g);
    }
    *reference = (struct gp_reference){
        .node = node, .name = node->operands[0]->constant, .next = program->suspects};
    program->suspects = reference;
    return true;
}

void gp_forget_references(gp_program *program, gp_value source)
{
    struct gp_reference **link = &program->references;
    while (*link) {
        if ((uintptr_t)(*link)->node->source.text - (uintptr_t)source.text < source.length) {
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
}

gp_value gp_first_unknown_name(const gp_program *program, const gp_schema *schema)
{
    for (const struct gp_reference *each = program->references; each; each = each->next) {
        if (gp_schema_find_loose(schema, each->name) == GP_NO_COLUMN) {
            return each->name;
        }
    }
    return gp_null();
}

/* Binds a path that leads into what an earlier assignment has set, if the reference is one. */
static bool bind_to_assigned(const gp_program *program, const struct gp_reference *reference)
{
    gp_node *node = reference->node;
    gp_value name = reference->name;
    for (size_t length = name.length; length > 0; length = gp_shorter_root(name, length)) {
        gp_value root = gp_span(GP_STRING, name.text, length);
        node->state = assignment_to(program, reference->earlier_assignments, root);
        if (node->state) {
            node->column.path.steps = gp_span(GP_STRING, name.text + length, name.length - length);
            node->evaluate = read_assigned_path;
            node->form = GP_NODE_COMPUTED;
            return true;
        }
        if (gp_schema_find_exact(program->bound, root) != GP_NO_COLUMN) {
            break;
        }
    }
    return false;
}

bool gp_bind_program(gp_program *program, const gp_schema *schema)
{
    gp_schema_hold(&program->bound, schema);
    for (const struct gp_reference *each = program->suspects; each; each = each->next) {
        if (gp_schema_find_exact(schema, each->name) != GP_NO_COLUMN) {
            return gp_fail_misquoted(program, each->node, each->name);
        }
    }
    for (struct gp_reference *each = program->references; each; each = each->next) {
        gp_node *node = each->node;
        if (each->earlier_assignments > 0 && bind_to_assigned(program, each)) {
            continue;
        }
        if (!gp_find_column(program->g, schema, each->name, &node->column)) {
            return gp_point_at(program->g, node->whole, node->source);
        }
        /* `price` may turn out to mean `Price`, which an earlier assignment has set. */
        node->state = assignment_to(program, each->earlier_assignments, node->column.name);
        node->evaluate = node->state ? read_assigned : read_column;
        bool plain = !node->state && node->column.index != GP_NO_COLUMN;
        node->form = plain ? GP_NODE_COLUMN : GP_NODE_COMPUTED;
    }
    return true;
}

bool gp_reject_problem(gp_program *program)
{
    return gp_live(program->g) &&
           gp_reject(program->g, program->record, "%s", program->problem.data);
}
