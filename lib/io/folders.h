/* Folders that were made for outputs, and that go again if those are not committed. */
#ifndef GP_FOLDERS_H
#define GP_FOLDERS_H

#include "lib/base/error.h"

/* A list, the newest first. NULL is an empty one. */
typedef struct gp_made_folder gp_made_folder;

/* Makes the missing folders on the way to a file, and lists them. Returns an error that the caller
 * owns, or NULL. */
const gp_error *gp_make_folders(gp_made_folder **made, const char *path);

/* Removes those that are empty, and frees the list. */
void gp_remove_empty_folders(gp_made_folder **made);

#endif
