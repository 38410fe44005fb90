/* Reading one share of an input, after its header. */
#ifndef GP_SHARE_H
#define GP_SHARE_H

#include "lib/io/source.h"

/* A file that has been cut. Nobody has counted the lines before its share, so its records count
 * theirs from there, and messages turn those into byte offsets. The count starts at a number of its
 * own, past any real line, since one run may read the same file again, whole or cut elsewhere. */
typedef struct gp_cut_file gp_cut_file;

/* All zeros is an empty list. One thread may add to it while others look things up. */
typedef struct gp_cut_files {
    _Atomic(gp_cut_file *) first;
} gp_cut_files;

/* Narrows the stream of a source that has just been opened. If it cannot be cut, the share that has
 * its first byte has all of it. Returns an error that the caller owns, or NULL. */
const gp_error *gp_take_share(gp_source *source, gp_cut_files *cut_files);

/* NULL unless that line was counted from a cut. */
gp_cut_file *gp_cut_file_at(gp_cut_files *cut_files, const char *name, uint64_t line);

/* The offset of a line of the share in the file's text, which it reads again to find out. It is for
 * one thread. False if the file cannot be read now; or, with `only_forward`, if a later line has
 * been asked for. */
bool gp_locate_line(gp_cut_file *file, uint64_t line, bool only_forward, uint64_t *offset);

/* Takes over the error, and returns it with a byte offset in place of a cut file's line. */
const gp_error *gp_locate_error(gp_cut_files *cut_files, const gp_error *error);

void gp_cut_files_free(gp_cut_files *cut_files);

#endif
