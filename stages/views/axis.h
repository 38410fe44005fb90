/* A column of a chart, and its cells as numbers that can be drawn. */
#ifndef GP_AXIS_H
#define GP_AXIS_H

#include "lib/record/columns.h"

typedef struct gp_axis {
    const char *word; /* that names the column */
    bool takes_dates;
    gp_columns columns;
} gp_axis;

typedef struct gp_coordinate {
    gp_value cell;
    gp_value number; /* or null */
    double real;
    bool is_date; /* the number is then its seconds */
} gp_coordinate;

/* Prepares an axis that has its word, to be released when g ends. Fails g unless that names one
 * column. */
bool gp_keep_axis(gp_gen *g, gp_axis *axis, const gp_schema *schema);

/* GP_INVALID if that has failed g. */
gp_value gp_axis_cell(gp_gen *g, gp_axis *axis, const gp_record *record);

/* False if the record is bad, which may have failed g. */
bool gp_read_axis(gp_gen *g, gp_axis *axis, const gp_record *record, gp_coordinate *read);

#endif
