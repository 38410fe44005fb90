/* Spill files. One is private to its owner and has no name, so it vanishes on any exit. */
#ifndef GP_SPILL_FILE_H
#define GP_SPILL_FILE_H

#include "lib/gen/gen.h"

/* All zeros is an empty one: it is created in $TMPDIR by the first append. */
typedef struct gp_spill_file {
    bool exists;
    int descriptor;
    uint64_t size;
} gp_spill_file;

/* These return false after failing g. */
bool gp_spill_append(gp_gen *g, gp_spill_file *file, const void *data, size_t length);
bool gp_spill_read(gp_gen *g, const gp_spill_file *file, uint64_t offset, void *data,
                   size_t length);

/* Gives back the disk space of bytes that will not be read again, where the system can. */
void gp_spill_release(const gp_spill_file *file, uint64_t offset, uint64_t length);

/* Leaves it empty. */
void gp_spill_close(gp_spill_file *file);

#endif
