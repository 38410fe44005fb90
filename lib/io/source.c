#include "lib/io/source.h"

void gp_window_init(gp_text_window *window, gp_budget *budget)
{
    *window = (gp_text_window){
        .index.budget = budget,
        .extra.budget = budget,
        .scratch.budget = budget,
        .rewritten.budget = budget,
        .faults.budget = budget,
        .blanks_after.budget = budget,
        .blanks_before.budget = budget,
    };
}

void gp_window_free(gp_text_window *window)
{
    gp_buffer_free(&window->index);
    gp_buffer_free(&window->extra);
    gp_buffer_free(&window->scratch);
    gp_buffer_free(&window->rewritten);
    gp_buffer_free(&window->faults);
    gp_buffer_free(&window->blanks_after);
    gp_buffer_free(&window->blanks_before);
    gp_shapes_free(&window->shapes);
}

bool gp_add_blank_run(gp_buffer *runs, gp_blank_run run)
{
    size_t count = gp_count_blank_runs(runs);
    gp_blank_run *last = count > 0 ? &gp_blank_runs(runs)[count - 1] : NULL;
    if (last) {
        uint64_t step = run.line - (last->line + (last->count - 1) * last->step);
        if ((last->count == 1 || last->step == step) && (run.count == 1 || run.step == step)) {
            last->count += run.count;
            last->step = step;
            return true;
        }
    }
    return gp_buffer_append(runs, &run, sizeof run);
}

const gp_error *gp_record_too_long(const gp_source *source, uint64_t line, bool unfinished)
{
    size_t limit = source->max_record;
    size_t unit = limit % GP_MIB == 0 ? GP_MIB : 1;
    return gp_error_new(GP_EDATA, (gp_place){source->stream->name, line, "parse"},
                        "a record is longer than the limit of %zu %s (%s%sto raise it: parse "
                        "--max-record SIZE)",
                        limit / unit, unit == GP_MIB ? "MiB" : "bytes",
                        unfinished ? source->syntax->unfinished : "", unfinished ? "? Or, " : "");
}

void gp_window_clear(gp_text_window *window)
{
    window->consumed = 0;
    window->lines = 0;
    window->has_records = false;
    window->lines_after_records = 0;
    window->lines_to_open = 0;
    gp_buffer_clear(&window->blanks_after);
    gp_buffer_clear(&window->blanks_before);
    gp_buffer_clear(&window->index);
    gp_buffer_clear(&window->extra);
    gp_buffer_clear(&window->scratch);
    gp_buffer_clear(&window->rewritten);
    gp_buffer_clear(&window->faults);
}

bool gp_scan_window(const gp_source *source, gp_text_window *window, gp_value text, bool complete)
{
    gp_window_clear(window);
    window->text = text.text;
    window->length = text.length;
    window->complete = complete;
    return source->syntax->scan(source, window);
}
