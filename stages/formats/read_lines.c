/* Reading lines: each is a record of one cell, blank ones too. */
#include "lib/base/text.h"
#include "stages/formats/csv/scan.h"
#include "stages/formats/readers.h"
#include "stages/formats/text.h"

struct line_records {
    const gp_source *source;
    const gp_text_window *window;
    const uint32_t *next; /* the bound before the next line */
    gp_record record;
};

static bool scan(const gp_source *source, gp_text_window *window)
{
    const gp_csv_dialect *dialect = source->dialect;
    size_t lines = gp_csv_index(dialect, window, false);
    if (lines == GP_NOT_FOUND) {
        return false;
    }
    window->has_records = lines > 0;
    window->findings =
        gp_is_utf8(dialect->isa, window->text, window->consumed) ? 0 : GP_CSV_NOT_UTF8;
    return true;
}

/* False if the line is not a record; then see gp_live. */
static bool take_line(gp_gen *g, struct line_records *f)
{
    const char *text = f->window->text;
    uint32_t start = gp_csv_before_next_row(text, f->next[0]) + 1;
    gp_value line = gp_span(GP_TEXT, text + start, f->next[1] - start);
    f->next++;
    f->record.source = line;
    f->record.line++;
    if (line.length > f->source->max_record) {
        return gp_raise(g, gp_record_too_long(f->source, f->record.line, false));
    }
    size_t valid = f->window->findings ? gp_utf8_prefix(line.text, line.length) : line.length;
    if (valid < line.length) {
        gp_reject_bad_byte(g, &f->record, valid);
    }
    return valid == line.length;
}

GP_GENERATOR(line_records, struct line_records, g, f)
{
    GP_BEGIN(g);
    f->next = gp_csv_bounds(f->window);
    f->record = (gp_record){
        .schema = f->source->schema,
        .form = GP_FORM_VALUES,
        .values = &f->record.source,
        .file = f->source->stream->name,
        .line = f->window->first_line - 1,
    };
    while (f->next < gp_csv_last_bound(f->window)) {
        if (take_line(g, f)) {
            GP_YIELD(g, gp_record_value(&f->record));
        } else {
            GP_REQUIRE(g, gp_live(g));
        }
    }
    GP_RETURN(g, gp_int((int64_t)f->window->lines));
    GP_END(g);
}

static gp_gen *records(const gp_source *source, gp_text_window *window)
{
    return GP_NEW(line_records, .source = source, .window = window);
}

const gp_error *gp_lines_open(gp_source *source, const gp_parse_options *options)
{
    static const gp_syntax syntax = {
        .guess_start = gp_guess_next_line,
        .scan = scan,
        .records = records,
        .can_be_cut = true,
        .unfinished = "a line never ends",
        .return_ends_line = true,
    };
    gp_csv_dialect dialect = {
        .delimiter = GP_CSV_NO_DELIMITER,
        .quote = GP_CSV_NO_QUOTE,
        .isa = gp_choose_isa(),
    };
    gp_buffer listing = {0};
    source->syntax = &syntax;
    bool opened = gp_list_name(&listing, gp_string("line")) &&
                  gp_csv_describe(source, &dialect, &listing, options->unite);
    gp_buffer_free(&listing);
    return opened ? NULL : gp_error_no_memory();
}
