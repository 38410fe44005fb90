/* Outputs. A regular file is written beside its target, and takes its place only on commit.
 * Each function that can fail returns an error that the caller owns, or NULL. */
#ifndef GP_OUTPUT_H
#define GP_OUTPUT_H

#include "lib/base/error.h"
#include "lib/io/alarm.h"

typedef struct gp_output {
    const char *name; /* borrowed */
    gp_alarm *alarm;
    int descriptor;
    bool owns_descriptor;
    char *target;    /* the file to replace; NULL if bytes go straight to their reader */
    char *temporary; /* NULL while the new file has no name */
    bool complete;   /* set by its writer once it has written all */
    struct gp_output *next;
} gp_output;

/* Fill a new output, which needs gp_output_discard even if they fail. */
const gp_error *gp_output_open(gp_output *output, const char *path, gp_alarm *alarm);
void gp_output_adopt(gp_output *output, int descriptor, const char *name, gp_alarm *alarm);

const gp_error *gp_output_write(gp_output *output, const char *data, size_t length);

/* After this only the rename can fail. */
const gp_error *gp_output_close(gp_output *output);
const gp_error *gp_output_commit(gp_output *output);

/* Releases it, and removes the new file unless that was committed. */
void gp_output_discard(gp_output *output);

#endif
