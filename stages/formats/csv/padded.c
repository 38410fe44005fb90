/* The padded dialect is libcsv's own. It calls back with each cell, and a fiber yields from there.
 */
#include "lib/genpipe/fiber.h"
#include "stages/formats/csv/rewrite.h"

#include <csv.h>

#define GROWTH (16 * GP_KIB)
#define STACK_SIZE (256 * GP_KIB)

struct padded {
    const gp_csv_dialect *dialect;
    gp_budget *budget;
    gp_gen *g;
    struct csv_parser parser;
    bool row_ended;
    size_t row_length;
    size_t charged; /* for libcsv's copy of a cell, which may be as long as its row */
};

static void on_cell(void *text, size_t length, void *context)
{
    const struct padded *f = context;
    gp_yield(f->g, text ? gp_span(GP_TEXT, text, length) : gp_null());
}

static void on_row_end(int line_end, void *context)
{
    (void)line_end;
    ((struct padded *)context)->row_ended = true;
}

/* Unless it is strict, libcsv lets text after a closing quote swallow the rows that follow. */
static void start_parser(struct padded *f)
{
    csv_init(&f->parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    csv_set_delim(&f->parser, (unsigned char)f->dialect->delimiter);
    csv_set_quote(&f->parser, (unsigned char)f->dialect->quote);
    csv_set_blk_size(&f->parser, GROWTH);
}

static gp_csv_outcome parse_line(struct padded *f, gp_value line)
{
    f->row_length += line.length;
    if (f->row_length > f->charged) {
        if (!gp_budget_take(f->budget, f->row_length - f->charged)) {
            return GP_CSV_NO_MEMORY;
        }
        f->charged = f->row_length;
    }
    f->row_ended = false;
    if (csv_parse(&f->parser, line.text, line.length, on_cell, on_row_end, f) == line.length) {
        return f->row_ended ? GP_CSV_ROW_ENDED : GP_CSV_ROW_GOES_ON;
    }
    bool is_bad = csv_error(&f->parser) == CSV_EPARSE;
    csv_free(&f->parser);
    start_parser(f);
    return is_bad ? GP_CSV_ROW_IS_BAD : GP_CSV_NO_MEMORY;
}

static void padded_cells(gp_gen *g, void *argument)
{
    struct padded *f = argument;
    f->g = g;
    start_parser(f);
    gp_csv_outcome outcome = GP_CSV_ROW_ENDED;
    while (gp_yield(g, gp_int(outcome))) {
        f->row_length = outcome == GP_CSV_ROW_GOES_ON ? f->row_length : 0;
        outcome = parse_line(f, gp_sent(g));
    }
    csv_free(&f->parser);
    gp_budget_return(f->budget, f->charged);
}

gp_gen *gp_csv_padded_cells(const gp_csv_dialect *dialect, gp_budget *budget)
{
    struct padded frame = {.dialect = dialect, .budget = budget};
    return gp_fiber_new("padded_cells", __FILE__, padded_cells, &frame, sizeof frame, STACK_SIZE);
}
