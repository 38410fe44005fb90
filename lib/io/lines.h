/* Where a line of text ends. */
#ifndef GP_LINES_H
#define GP_LINES_H

#include "lib/genpipe/value.h"

/* The length of the first line with its LF, CRLF or CR, or GP_NOT_FOUND if it may go on. A CR that
 * comes last ends a line only if the text is complete. */
size_t gp_line_length(const char *text, size_t length, bool complete);

/* The same for text that is not complete, in a syntax that may know only LF. */
size_t gp_first_line_length(gp_value text, bool return_ends_line);

#endif
