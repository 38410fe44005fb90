/* The first rows of a stream, measured under every delimiter that it might have. A byte is waited
 * for only when a question needs it, and no row is consumed. */
#ifndef GP_CSV_SAMPLE_H
#define GP_CSV_SAMPLE_H

#include "stages/formats/csv/scan.h"

#define GP_CSV_SAMPLE_ROWS 20
#define GP_CANDIDATES 4

/* Bit i stands for candidates[i]. */
typedef unsigned gp_candidate_set;
#define GP_ALL_CANDIDATES ((1U << GP_CANDIDATES) - 1)

typedef struct gp_csv_sample_row {
    size_t start; /* in the stream's unread bytes */
    size_t end;   /* before its line end */
    bool after_gap;
    size_t widths[GP_CANDIDATES];
    gp_candidate_set held;     /* outside quotes */
    gp_candidate_set unpadded; /* somewhere followed by something other than a space */
} gp_csv_sample_row;

typedef struct gp_csv_sample {
    gp_source *source;
    const gp_csv_dialect *dialect; /* for its quote, escape and comment */
    char candidates[GP_CANDIDATES + 1];
    gp_candidate_set in_use; /* those after which a quote opens a cell */
    bool padded;             /* spaces may come before that quote */
    bool impatient;          /* it makes do with what has come */
    gp_csv_sample_row rows[GP_CSV_SAMPLE_ROWS];
    size_t count;
    const gp_error *error; /* what has cut the stream short; for the caller to release */
} gp_csv_sample;

/* Before any row is asked for: consumes the blank lines and comments above the first, so that they
 * are not held. Returns an error that the caller owns, or NULL. */
const gp_error *gp_csv_sample_skip_gaps(gp_csv_sample *sample);

/* Neither blank lines nor comments are rows. NULL past the last that can be had. */
const gp_csv_sample_row *gp_csv_sample_row_at(gp_csv_sample *sample, size_t index);

/* Has the rows measured again, as the text of these delimiters. */
void gp_csv_sample_assume(gp_csv_sample *sample, gp_candidate_set in_use, bool padded);

/* Steps through a row's cells, with their quotes and spaces; *at starts as row->start. */
bool gp_csv_sample_next_cell(gp_csv_sample *sample, const gp_csv_sample_row *row, size_t candidate,
                             size_t *at, gp_value *cell);

/* Borrowed until the sample is next asked anything. */
gp_value gp_csv_sample_text(const gp_csv_sample *sample, const gp_csv_sample_row *row);

gp_place gp_csv_sample_place(const gp_csv_sample *sample, const gp_csv_sample_row *row);

#endif
