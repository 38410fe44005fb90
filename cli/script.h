/* A pipeline that is kept in a file, for -f. */
#ifndef GP_CLI_SCRIPT_H
#define GP_CLI_SCRIPT_H

#include "lib/pipeline/options.h"

/* Sets *words to those of the file, in the arena. Returns an error that names the file, or NULL. */
const gp_error *read_script(const char *path, gp_arena *arena, gp_words *words);

#endif
