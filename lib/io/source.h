/* What a format must provide so that its files can be parsed a block at a time, on any thread. */
#ifndef GP_SOURCE_H
#define GP_SOURCE_H

#include "lib/io/stream.h"
#include "lib/record/record.h"

typedef struct gp_syntax gp_syntax;

/* One input whose header has been read. Threads share it, and none changes it. */
typedef struct gp_source {
    gp_stream *stream;
    const gp_syntax *syntax;
    const gp_schema *schema; /* owned; NULL for an input with nothing in it */
    const gp_schema *layout; /* owned; if set, the shape that its records are to be given */
    bool unites;             /* it may bring columns that earlier inputs lack */
    void *dialect;           /* the syntax's own; passed to free */
    uint64_t first_line;     /* of what follows the header */
    unsigned first_state;    /* of the first window */
    size_t max_record;
    char quote; /* that can hide a line end, or 0 */

    /* Optional. Takes over the records of a window, changes some, and returns what they do. */
    gp_gen *(*retouch)(gp_gen *records, const void *context);
    const void *retouch_context;
} gp_source;

/* Empty rows at even distances, with only blank lines between them. */
typedef struct gp_blank_run {
    uint64_t line;
    uint64_t count;
    uint64_t step; /* from one row's line to the next; any, if there is one row */
} gp_blank_run;

static inline gp_blank_run *gp_blank_runs(const gp_buffer *runs)
{
    return (gp_blank_run *)(void *)runs->data;
}

static inline size_t gp_count_blank_runs(const gp_buffer *runs)
{
    return runs->length / sizeof(gp_blank_run);
}

/* Adds rows that come after all those in the list. False if memory ran out. */
bool gp_add_blank_run(gp_buffer *runs, gp_blank_run run);

/* Text that starts at the start of a record, and what a scan has found in it. */
typedef struct gp_text_window {
    const char *text; /* followed by GP_PADDING readable bytes */
    size_t length;
    bool complete; /* no byte that follows can belong to its last line end */

    /* Where the syntax stands between records: the scan turns that at the start into that after
     * `consumed`, and a guess sets what it supposes. An input may end only in state 0. */
    unsigned state;

    /* Set by the scan. */
    size_t consumed;            /* the length of the whole records */
    uint64_t lines;             /* how many line ends those hold */
    bool has_records;           /* other than trailing blanks */
    size_t lines_after_records; /* the whole ones at its end that hold only trailing blanks */
    uint64_t lines_to_open;     /* from `consumed` to the start of whatever is left open */

    /* The runs of empty rows at its end, which are records only if a real one follows. The scan
     * lists them backwards, and counts their lines back from the window's end. */
    gp_buffer blanks_after;

    /* Set once it is known where the window lies. */
    uint64_t first_line;
    gp_buffer blanks_before; /* the runs of earlier windows, to be yielded first */

    /* The syntax's own, kept from one block to the next. */
    gp_buffer index;
    gp_buffer extra;
    gp_buffer scratch;
    gp_buffer rewritten;
    gp_buffer faults;
    gp_shapes shapes;
    unsigned findings;
} gp_text_window;

struct gp_syntax {
    /* Where a record probably starts in text that was cut anywhere, or GP_NOT_FOUND. A wrong
     * guess costs only time. It may use the window's buffers. */
    size_t (*guess_start)(const gp_source *source, gp_text_window *window);

    /* Finds the whole records. Bad ones are left for `records`. False if memory ran out. */
    bool (*scan)(const gp_source *source, gp_text_window *window);

    /* Yields the records of a scanned window, and returns how many it met, good or bad. */
    gp_gen *(*records)(const gp_source *source, gp_text_window *window);

    /* Records end at line ends, and only a quote carries anything over one. */
    bool can_be_cut;

    /* Why a record would still be unfinished at the end of its file. */
    const char *unfinished;

    bool return_ends_line; /* a CR does, even with no LF */
};

void gp_window_init(gp_text_window *window, gp_budget *budget);
void gp_window_free(gp_text_window *window);

/* Forgets what the last scan found. */
void gp_window_clear(gp_text_window *window);

/* Scans the text in place of what the window had, from its `state`. False if memory ran out. */
bool gp_scan_window(const gp_source *source, gp_text_window *window, gp_value text, bool complete);

/* The error for a record past the limit. */
const gp_error *gp_record_too_long(const gp_source *source, uint64_t line, bool unfinished);

#endif
