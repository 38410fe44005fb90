/* Dialects that the scanner does not know (padding, escapes, comments) are first rewritten as plain
 * CSV, row for row and line for line. */
#ifndef GP_CSV_REWRITE_H
#define GP_CSV_REWRITE_H

#include "stages/formats/csv/scan.h"

static inline bool gp_csv_needs_rewriting(const gp_csv_dialect *dialect)
{
    return dialect->trim || dialect->escape || dialect->comment;
}

/* A row with a misplaced quote. It is rewritten as a stand-in. */
typedef struct gp_csv_fault {
    uint32_t row_start; /* in the window's own text; UINT32_MAX ends the list */
    uint32_t cell;
    uint32_t line; /* where that cell starts, counted from the row's first */
} gp_csv_fault;

/* NULL if the rewriting has changed nothing, so that the window's own text will do. */
static inline const gp_csv_fault *gp_csv_faults(const gp_text_window *window)
{
    return window->faults.length > 0 ? (const void *)window->faults.data : NULL;
}

/* Fills the window's `rewritten` and `faults` from its whole rows, and sets `consumed` and
 * `lines_to_open`. False if memory ran out. */
bool gp_csv_rewrite(const gp_csv_dialect *dialect, gp_text_window *window);

extern const gp_syntax gp_csv_rewritten_syntax;

static inline bool gp_csv_ends_cell(const gp_csv_dialect *dialect, char c)
{
    return c == dialect->delimiter || gp_is_line_end(c);
}

/* The byte after it must be readable. */
static inline bool gp_csv_is_escape(const gp_csv_dialect *dialect, const char *at)
{
    return dialect->escape && at[0] == dialect->escape && !gp_is_line_end(at[1]) &&
           (at[1] == dialect->quote || at[1] == dialect->escape);
}

/* How much of the text, which starts a row and is followed by padding, is whole rows that may stay
 * as they are. In doubt, it stops short. */
size_t gp_csv_plain_rows(const gp_csv_dialect *dialect, const char *text, size_t length);

/* What has become of a row after one more of its lines. */
typedef enum gp_csv_outcome {
    GP_CSV_ROW_ENDED,
    GP_CSV_ROW_GOES_ON,
    GP_CSV_ROW_IS_BAD,
    GP_CSV_NO_MEMORY
} gp_csv_outcome;

/* A fiber around libcsv, which must end on the thread that starts it. After its first item, send
 * it a line with its end: it yields the cells which that completes, and then an outcome as an
 * integer, which is where it takes the next line. */
gp_gen *gp_csv_padded_cells(const gp_csv_dialect *dialect, gp_budget *budget);

#endif
