/* Outputs. A regular file is written beside its target, and takes its place only on commit.
 * Each function that can fail returns an error that the caller owns, or NULL. */
#ifndef GP_OUTPUT_H
#define GP_OUTPUT_H

#include "lib/base/error.h"
#include "lib/gen/gen.h"
#include "lib/io/alarm.h"
#include "lib/io/watch.h"

/* Which regular file something is. All zeros is none. */
typedef struct gp_file_identity {
    uint64_t device;
    uint64_t inode;
} gp_file_identity;

/* Of the path or, with none, of the descriptor. */
gp_file_identity gp_identify_file(const char *path, int descriptor);

static inline bool gp_same_file(gp_file_identity a, gp_file_identity b)
{
    return a.inode != 0 && a.inode == b.inode && a.device == b.device;
}

/* Whether the path stands for a descriptor that is already open, perhaps to append. */
bool gp_names_a_descriptor(const char *path);

typedef struct gp_output {
    const char *name; /* borrowed */
    gp_alarm *alarm;
    const gp_watch *watch; /* or NULL */
    int descriptor;
    bool owns_descriptor;
    char *target;            /* the file to replace; NULL if bytes go straight to their reader */
    char *temporary;         /* NULL while the new file has no name */
    const char *shelf;       /* borrowed: the folder for that name; NULL for the target's */
    gp_file_identity folder; /* the target's */
    bool complete;           /* set by its writer once it has written all */
    struct gp_output *next;
} gp_output;

/* Fill a new output, which needs gp_output_discard even if they fail. */
const gp_error *gp_output_open(gp_output *output, const char *path, gp_alarm *alarm);
void gp_output_adopt(gp_output *output, int descriptor, const char *name, gp_alarm *alarm);

/* For one of many that are closed long before the commit. They wait in one hidden folder, the
 * shelf, so that SIGKILL does not leave them strewn about. The first of them makes *shelf, which
 * the caller removes once it has discarded them all. */
const gp_error *gp_output_shelve(gp_output *output, char **shelf);
void gp_remove_shelf(char **shelf);

const gp_error *gp_output_write(gp_output *output, const char *data, size_t length);

/* Writes the chunks that the generator yields, until it pauses, ends or fails. */
const gp_error *gp_output_write_ready(gp_output *output, gp_gen *chunks);

/* Whether committing one would undo the other. */
bool gp_same_target(const gp_output *a, const gp_output *b);

/* For two that have targets: an order in which only the same targets are equal. */
int gp_compare_targets(const gp_output *a, const gp_output *b);

/* After this only the rename can fail. */
const gp_error *gp_output_close(gp_output *output);
const gp_error *gp_output_commit(gp_output *output);

/* Releases it, and removes the new file unless that was committed. */
void gp_output_discard(gp_output *output);

#endif
