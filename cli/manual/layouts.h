/* The layouts of the manual. */
#ifndef GP_CLI_LAYOUTS_H
#define GP_CLI_LAYOUTS_H

#include "cli/page.h"

extern const struct layout markdown_layout;
extern const struct layout roff_layout;

void roff_subsection(const char *title);

#endif
