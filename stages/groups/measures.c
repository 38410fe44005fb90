#include "stages/groups/measures.h"

#define MOST_MEASURES 10000
#define LONGEST_TRAIL 1000000

bool gp_keep_measures(gp_gen *g, gp_measures *measures)
{
    measures->for_groups.own_functions = &gp_aggregate_functions;
    if (!gp_keep_program(g, &measures->for_groups) || !gp_keep_program(g, &measures->for_records) ||
        !gp_keep_buffer(g, &measures->room)) {
        return false;
    }
    /* Loops add the count to `items`, which C forbids for NULL even when the count is 0. */
    if (!gp_buffer_reserve(&measures->room, 0)) {
        return gp_fail_memory(g);
    }
    measures->items = (gp_measure *)(void *)measures->room.data;
    return true;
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
    if (measure.accumulator->follow) {
        measures->state_size += (size_t)measure.parameter * sizeof(gp_kept_cell);
    }
    measures->needs_all_values |= measure.accumulator->describe != NULL;
    return true;
}

bool gp_lay_out_results(gp_gen *g, const gp_measures *measures, gp_overlay *overlay,
                        const gp_schema *under, size_t kept)
{
    gp_overlay_begin(overlay, under);
    for (size_t column = 0; column < kept; column++) {
        gp_overlay_keep(overlay, under->names[column], column);
    }
    const gp_assignment *results = measures->for_groups.assignments;
    for (const gp_assignment *each = results; each; each = each->next) {
        gp_overlay_add(overlay, each->name);
    }
    if (!gp_overlay_finish(g, overlay, under->open)) {
        return false;
    }
    for (const gp_assignment *each = results; each; each = each->next) {
        if (gp_schema_find_exact(overlay->record.schema, each->name) == GP_AMBIGUOUS) {
            return gp_fail(g, GP_EUSAGE, "two columns would be called \"%s\"",
                           gp_excerpt_of(each->name).text);
        }
    }
    return true;
}

bool gp_evaluate_results(gp_measures *measures, gp_overlay *overlay, const gp_record *record)
{
    gp_program *program = &measures->for_groups;
    gp_value *value = overlay->values;
    for (gp_assignment *each = program->assignments; each; each = each->next) {
        const gp_value result = gp_evaluate(each->expression, program);
        if (result.kind == GP_INVALID) {
            program->record = record;
            gp_reject_problem(program);
            return false;
        }
        each->value = result;
        *value++ = result;
    }
    return true;
}

static gp_value read_result(const gp_node *node, gp_program *program)
{
    const gp_measures *measures = (const gp_measures *)program;
    if (!measures->group) {
        return measures->results[node->variant];
    }
    size_t first = measures->group->schema->width - measures->count;
    return gp_read_cell(measures->group, first + (size_t)node->variant);
}

const gp_measure *gp_measure_called_by(const gp_measures *measures, const gp_node *node)
{
    return node->evaluate == read_result ? &measures->items[node->variant] : NULL;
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

static bool read_length(gp_program *program, const gp_node *node, double *length)
{
    int64_t given = 1;
    bool valid = node->count < 2 || (node->operands[1]->form == GP_NODE_CONSTANT &&
                                     gp_value_int(node->operands[1]->constant, &given) &&
                                     given >= 1 && given <= LONGEST_TRAIL);
    *length = (double)given;
    return valid ||
           gp_fail_compiling(program, node, "n must be a whole number from 1 to %d", LONGEST_TRAIL);
}

/* The argument was compiled for groups. It is compiled again, for records. */
static bool prepare(gp_program *program, gp_node *node)
{
    gp_measures *measures = (gp_measures *)program;
    gp_measure measure = {
        .accumulator = node->function->detail, .parameter = 0.5, .source = node->source};
    bool has_parameter = measure.accumulator->follow
                             ? read_length(program, node, &measure.parameter)
                             : node->count < 2 || read_fraction(program, node, &measure.parameter);
    if (!has_parameter) {
        return false;
    }
    if (node->count > 0) {
        if (has_aggregate(node->operands[0])) {
            return gp_fail_compiling(program, node, "one aggregate function is inside another");
        }
        measure.argument = gp_compile_again(&measures->for_records, node->operands[0]);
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
    .evaluate = read_result, .prepare = prepare, .example_reads = true

#define OF_ONE(function) .usage = #function "(x)", .least = 1, .most = 1

/* The first are for window, the last for aggregate, and those between for both. */
#define ONLY_FOR_WINDOW 2
#define ONLY_FOR_AGGREGATE 4

static const gp_function functions[] = {
    {
        AGGREGATE(lag, lag, GP_TYPE_CELL),
        .usage = "lag(x[, n])",
        .least = 1,
        .most = 2,
        .summary = "x in the record before, or so many before.",
        .example = "lag(n)",
        .result = "3",
    },
    {
        AGGREGATE(moving_mean, moving_mean, GP_TYPE_NUMBER),
        .usage = "moving_mean(x, n)",
        .least = 2,
        .most = 2,
        .summary = "The mean of x in this record and those before it, n at most.",
        .example = "moving_mean(n, 2)",
        .result = "3.5",
    },
    {
        AGGREGATE(count, count, GP_TYPE_NUMBER),
        .usage = "count([x])",
        .most = 1,
        .summary = "The number of records, or of those in which x is not null.",
        .example = "count()",
        .result = "4",
    },
    {
        AGGREGATE(sum, sum, GP_TYPE_NUMBER),
        OF_ONE(sum),
        .summary = "The sum, exact up to 38 digits.",
        .example = "sum(n)",
        .result = "10",
    },
    {
        AGGREGATE(mean, mean, GP_TYPE_NUMBER),
        OF_ONE(mean),
        .summary = "The sum divided by the count.",
        .example = "mean(n)",
        .result = "2.5",
    },
    {
        AGGREGATE(min, min, GP_TYPE_CELL),
        OF_ONE(min),
        .summary = "The cell that sort would put first, with its text.",
        .example = "min(n)",
        .result = "1",
    },
    {
        AGGREGATE(max, max, GP_TYPE_CELL),
        OF_ONE(max),
        .summary = "The cell that sort would put last, with its text.",
        .example = "max(n)",
        .result = "4",
    },
    {
        AGGREGATE(first, first, GP_TYPE_CELL),
        OF_ONE(first),
        .summary = "The first value.",
        .example = "first(n)",
        .result = "1",
    },
    {
        AGGREGATE(last, last, GP_TYPE_CELL),
        OF_ONE(last),
        .summary = "The last value.",
        .example = "last(n)",
        .result = "4",
    },
    {
        AGGREGATE(stddev, stddev, GP_TYPE_NUMBER),
        OF_ONE(stddev),
        .summary = "The standard deviation of a sample; null for fewer than two values.",
        .example = "round(stddev(n), 3)",
        .result = "1.291",
    },
    {
        AGGREGATE(count_distinct, count_distinct, GP_TYPE_NUMBER),
        OF_ONE(count_distinct),
        .summary = "The number of different texts.",
        .example = "count_distinct(n % 2)",
        .result = "2",
    },
    {
        AGGREGATE(median, quantile, GP_TYPE_NUMBER),
        OF_ONE(median),
        .summary = "The middle value, or halfway between the two in the middle.",
        .example = "median(n)",
        .result = "2.5",
    },
    {
        AGGREGATE(quantile, quantile, GP_TYPE_NUMBER),
        .usage = "quantile(x, q)",
        .least = 2,
        .most = 2,
        .summary = "The value at that fraction of the way, from 0 to 1, interpolated linearly.",
        .example = "quantile(n, 0.25)",
        .result = "1.75",
    },
    {
        AGGREGATE(list, list, GP_TYPE_CELL),
        OF_ONE(list),
        .summary = "The values in input order, as a JSON array.",
        .example = "list(n)",
        .result = "[1,2,3,4]",
    },
};

const gp_family gp_aggregate_functions = {"Aggregates", functions + ONLY_FOR_WINDOW,
                                          GP_COUNT(functions) - ONLY_FOR_WINDOW};
const gp_family gp_window_functions = {"Running figures", functions,
                                       GP_COUNT(functions) - ONLY_FOR_AGGREGATE};
