/* The names of split's files. */
#ifndef GP_SPLIT_NAME_H
#define GP_SPLIT_NAME_H

#include "lib/base/buffer.h"
#include "lib/genpipe/value.h"

/* Appends the pattern and a NUL, with its one {} replaced by the cells of a grouping key. No key
 * can add a folder or leave one. False if memory ran out. */
bool gp_append_split_name(gp_buffer *out, const char *pattern, gp_value key);

#endif
