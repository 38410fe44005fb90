/* Showing where an expression goes wrong. */
#ifndef GP_CLI_CARET_H
#define GP_CLI_CARET_H

#include "lib/base/error.h"

#include <stdio.h>

/* Prints the line that holds the spot, cut to the stream's width, and a caret under the spot.
 * Prints nothing if the spot has no source. */
void print_caret(FILE *stream, gp_spot spot);

#endif
