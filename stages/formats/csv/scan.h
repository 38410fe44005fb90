/* The CSV scanner. It lists where each cell ends; what a cell holds is left for whoever reads it.
 */
#ifndef GP_CSV_SCAN_H
#define GP_CSV_SCAN_H

#include "lib/io/source.h"
#include "lib/simd/isa.h"

/* A line end is never taken for anything else, so these two match nothing. */
#define GP_CSV_NO_QUOTE '\n'
#define GP_CSV_NO_DELIMITER '\r'

/* The columns, and a spare cell. */
#define GP_CSV_MOST_CELLS (GP_MAX_COLUMNS + 1)

#define GP_CSV_UNFINISHED "a quote is never closed"

typedef struct gp_csv_dialect {
    char delimiter;
    char quote;
    char escape;  /* or 0 */
    char comment; /* or 0 */
    bool trim;
    bool ragged;
    bool spare_cell; /* a row may end with one empty cell too many */
    gp_isa isa;
} gp_csv_dialect;

/* A window's findings. Its `index` holds a uint32_t for the place before its first byte, then one
 * for each delimiter and line end outside quotes (for CRLF, the CR). Its `extra` holds one for each
 * line end inside quotes, then UINT32_MAX. */
enum {
    GP_CSV_DOUBLED_QUOTES = 1,
    GP_CSV_CARRIAGE_RETURNS = 2,
    GP_CSV_TEXT_AFTER_QUOTE = 4,
    GP_CSV_NOT_UTF8 = 8,
    GP_CSV_IRREGULAR = 16 /* not every row has the header's width */
};

/* What one word of the scan hands to the next. The masks are of one bit, but for `inside`. */
typedef struct gp_csv_scan {
    uint64_t inside;     /* all ones within quotes */
    uint64_t after_bare; /* text outside quotes */
    uint64_t after_quote;
    uint64_t after_return;
    bool in_bad_row;       /* after text after a closing quote, until the line ends */
    uint64_t is_unsettled; /* not 0 if a word with no quote could be affected by one before */
    unsigned findings;
    uint32_t *ends; /* the next free places in the two lists */
    uint32_t *quoted_line_ends;
    size_t rows;
} gp_csv_scan;

/* Scans text[from] up to text[to], at most GP_CSV_PIECE; both lists need room for that many entries
 * and GP_CSV_SLACK more. Only the last call may cover a part of a word. */
#define GP_CSV_PIECE (16 * GP_KIB)
#define GP_CSV_SLACK 80
typedef void gp_csv_kernel(gp_csv_scan *scan, const gp_csv_dialect *dialect, const char *text,
                           size_t from, size_t to);
GP_DECLARE_KERNELS(gp_csv_kernel, gp_csv_scan_words);

/* Lists the cells of the window's whole rows, and sets `consumed` and `lines`. Returns the number
 * of rows, or GP_NOT_FOUND if memory ran out. */
size_t gp_csv_index(const gp_csv_dialect *dialect, gp_text_window *window, bool starts_inside);

static inline uint32_t *gp_csv_bounds(const gp_text_window *window)
{
    return (uint32_t *)(void *)window->index.data;
}

static inline uint32_t *gp_csv_last_bound(const gp_text_window *window)
{
    return (uint32_t *)(void *)gp_buffer_end(&window->index) - 1;
}

/* For a bound that ends a row: the place before the next row. */
static inline uint32_t gp_csv_before_next_row(const char *text, uint32_t bound)
{
    return bound + (bound != UINT32_MAX && text[bound] == '\r' && text[bound + 1] == '\n');
}

/* How many cells the row after this bound has. */
static inline size_t gp_csv_row_width(const char *text, const uint32_t *bounds)
{
    size_t width = 1;
    while (!gp_is_line_end(text[bounds[width]])) {
        width++;
    }
    return width;
}

typedef enum gp_csv_row_kind {
    GP_CSV_FILLED_ROW,
    GP_CSV_EMPTY_ROW, /* bare delimiters, or a blank line where there is one column */
    GP_CSV_NO_ROW     /* any other blank line */
} gp_csv_row_kind;

gp_csv_row_kind gp_csv_kind_of_row(gp_value text, size_t cells, size_t columns);

/* The first cell of the row that has text after its closing quote, or GP_NOT_FOUND. */
size_t gp_csv_find_bad_quote(const gp_row *row, size_t cells);

/* What is wrong with a cell whose quotes are, for a message. */
static inline const char *gp_csv_quote_fault(const gp_csv_dialect *dialect)
{
    return dialect->trim ? "a stray quote, or text after its closing quote"
                         : "text after its closing quote";
}

/* With no bounds yet. */
static inline gp_row gp_csv_row_of(const gp_csv_dialect *dialect, const char *text, char *scratch)
{
    return (gp_row){
        .text = text,
        .scratch = scratch,
        .delimiter = dialect->delimiter,
        .quote = dialect->quote,
    };
}

/* Lists the names of columns that have none: c1 for column 0. False if memory ran out. */
bool gp_csv_list_numbered(gp_buffer *listing, size_t from, size_t to);

/* Gives the source its schema and a copy of the dialect. False if memory ran out. */
bool gp_csv_describe(gp_source *source, const gp_csv_dialect *dialect, const gp_buffer *listing,
                     bool open);

extern const gp_syntax gp_csv_syntax;

gp_gen *gp_csv_records(const gp_source *source, gp_text_window *window);

#endif
