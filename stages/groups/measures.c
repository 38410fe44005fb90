#include "stages/groups/measures.h"

#define MOST_MEASURES 10000

bool gp_keep_measures(gp_gen *g, gp_measures *measures)
{
    measures->for_groups.own_functions = &gp_aggregate_functions;
    return gp_keep_program(g, &measures->for_groups) &&
           gp_keep_program(g, &measures->for_records) && gp_keep_buffer(g, &measures->room);
}

bool gp_add_measure(gp_measures *measures, gp_measure measure)
{
    gp_gen *g = measures->for_groups.g;
    if (measures->count == MOST_MEASURES) {
        return gp_fail(g, GP_EUSAGE, "more than %d aggregate functions", MOST_MEASURES);
    }
    measure.offset = measures->state_size;
    measure.sample.cell = gp_bool(true); /* count() counts every record */
    if (!gp_buffer_append(&measures->room, &measure, sizeof measure)) {
        return gp_fail_memory(g);
    }
    measures->items = (gp_measure *)(void *)measures->room.data;
    measures->count++;
    measures->state_size += measure.accumulator->state_size;
    measures->needs_all_values |= measure.accumulator->describe != NULL;
    return true;
}

static gp_value read_result(const gp_node *node, gp_program *program)
{
    const gp_measures *measures = (const gp_measures *)program;
    size_t first = measures->group->schema->width - measures->count;
    return gp_read_cell(measures->group, first + (size_t)node->variant);
}

static bool has_aggregate(const gp_node *node)
{
    bool found = node->evaluate == read_result;
    for (size_t i = 0; !found && i < node->count; i++) {
        found = has_aggregate(node->operands[i]);
    }
    return found;
}

static bool read_fraction(gp_program *program, const gp_node *node, double *fraction)
{
    const gp_node *given = node->operands[1];
    bool valid = given->form == GP_NODE_CONSTANT && gp_value_double(given->constant, fraction) &&
                 *fraction >= 0 && *fraction <= 1;
    return valid || gp_fail_compiling(program, node, "q must be a number from 0 to 1");
}

/* The argument was compiled for groups. It is compiled again, for records. */
static bool prepare(gp_program *program, gp_node *node)
{
    gp_measures *measures = (gp_measures *)program;
    gp_measure measure = {
        .accumulator = node->function->detail, .parameter = 0.5, .source = node->source};
    if (node->count > 1 && !read_fraction(program, node, &measure.parameter)) {
        return false;
    }
    if (node->count > 0) {
        gp_value source = node->operands[0]->source;
        if (has_aggregate(node->operands[0])) {
            return gp_fail_compiling(program, node, "one aggregate function is inside another");
        }
        const char *text = gp_arena_copy(&program->code, source.text, source.length);
        measure.argument =
            text || gp_fail_memory(program->g) ? gp_compile(&measures->for_records, text) : NULL;
        if (!measure.argument) {
            return false;
        }
        gp_forget_references(program, node->source);
    }
    node->variant = (int)measures->count;
    return gp_add_measure(measures, measure);
}

#define AGGREGATE(function, accumulator, type)                                                     \
    .name = #function, .detail = &gp_##accumulator##_accumulator, .returns = (type),               \
    .evaluate = read_result, .prepare = prepare

#define OF_ONE(function) .usage = #function "(x)", .least = 1, .most = 1

static const gp_function functions[] = {
    {
        AGGREGATE(count, count, GP_TYPE_NUMBER),
        .usage = "count([x])",
        .most = 1,
        .summary = "The number of records, or of those in which x is not null.",
    },
    {
        AGGREGATE(sum, sum, GP_TYPE_NUMBER),
        OF_ONE(sum),
        .summary = "The sum, exact up to 38 digits.",
    },
    {
        AGGREGATE(mean, mean, GP_TYPE_NUMBER),
        OF_ONE(mean),
        .summary = "The sum divided by the count.",
    },
    {
        AGGREGATE(min, min, GP_TYPE_CELL),
        OF_ONE(min),
        .summary = "The cell that sort would put first, with its text.",
    },
    {
        AGGREGATE(max, max, GP_TYPE_CELL),
        OF_ONE(max),
        .summary = "The cell that sort would put last, with its text.",
    },
    {
        AGGREGATE(first, first, GP_TYPE_CELL),
        OF_ONE(first),
        .summary = "The first value.",
    },
    {
        AGGREGATE(last, last, GP_TYPE_CELL),
        OF_ONE(last),
        .summary = "The last value.",
    },
    {
        AGGREGATE(stddev, stddev, GP_TYPE_NUMBER),
        OF_ONE(stddev),
        .summary = "The standard deviation of a sample; null for fewer than two values.",
    },
    {
        AGGREGATE(count_distinct, count_distinct, GP_TYPE_NUMBER),
        OF_ONE(count_distinct),
        .summary = "The number of different texts.",
    },
    {
        AGGREGATE(median, quantile, GP_TYPE_NUMBER),
        OF_ONE(median),
        .summary = "The middle value, or halfway between the two in the middle.",
    },
    {
        AGGREGATE(quantile, quantile, GP_TYPE_NUMBER),
        .usage = "quantile(x, q)",
        .least = 2,
        .most = 2,
        .summary = "The value at that fraction of the way, from 0 to 1, interpolated linearly.",
    },
    {
        AGGREGATE(list, list, GP_TYPE_CELL),
        OF_ONE(list),
        .summary = "The values in input order, as a JSON array.",
    },
};

const gp_family gp_aggregate_functions = {"Aggregates", functions, GP_COUNT(functions)};
