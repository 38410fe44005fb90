/* Where the record is. */
#include "lib/expr/function.h"
#include "lib/pipeline/run.h"

static gp_value row(const gp_call *call)
{
    return gp_int((int64_t)call->program->row);
}

static bool count_rows(gp_program *program, gp_node *node)
{
    (void)node;
    gp_stage_keep_serial(program->g);
    return true;
}

static gp_value line(const gp_call *call)
{
    const gp_record *record = call->program->record;
    gp_gen *g = call->program->g;
    if (record && g->context &&
        gp_cut_file_at(&gp_run_of(g)->cut_files, gp_record_file(record), gp_record_line(record))) {
        gp_fail(g, GP_EUSAGE, "line() is not known in a file that --part has cut");
        return gp_invalid();
    }
    return record && gp_record_line(record) > 0 ? gp_int((int64_t)gp_record_line(record))
                                                : gp_null();
}

static gp_value file(const gp_call *call)
{
    const gp_record *record = call->program->record;
    gp_value name =
        record && gp_record_file(record) ? gp_string(gp_record_file(record)) : gp_null();
    return gp_is_cell(name) ? name : gp_problem(call->program, "the file's name is not UTF-8");
}

static const gp_function functions[] = {
    {
        .name = "row",
        .usage = "row()",
        .summary = "The record's number at this stage, from 1. The stage then uses one thread.",
        .example = "row()",
        .result = "4",
        .example_reads = true,
        .returns = GP_TYPE_NUMBER,
        .apply = row,
        .prepare = count_rows,
    },
    {
        .name = "line",
        .usage = "line()",
        .summary = "The line of its file at which the record starts.",
        .example = "line()",
        .result = "5",
        .example_reads = true,
        .returns = GP_TYPE_NUMBER,
        .apply = line,
    },
    {
        .name = "file",
        .usage = "file()",
        .summary = "The name of the file that the record was read from.",
        .example = "file()",
        .result = "numbers.csv",
        .example_reads = true,
        .returns = GP_TYPE_TEXT,
        .apply = file,
    },
};

const gp_family gp_place_functions = {"Place", functions, GP_COUNT(functions)};
