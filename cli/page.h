/* Help and the manual are written once, as blocks, and a layout prints those on stdout. */
#ifndef GP_CLI_PAGE_H
#define GP_CLI_PAGE_H

#include <stddef.h>

struct layout {
    void (*section)(const char *title);

    /* Opens the description of a stage or a function. */
    void (*entry)(const char *name, const char *usage);

    void (*paragraph)(const char *text);

    /* A list is this, then its items. `terms` says what they are. */
    void (*list)(const char *terms);

    /* `room` is the width that most of the list's terms fit in. */
    void (*item)(const char *term, const char *text, size_t room);

    /* A shell command, less the program's name. */
    void (*command)(const char *arguments);

    void (*code)(const char *text);
};

/* Wraps to the width of the terminal, and uses colour where that is welcome. */
extern const struct layout screen_layout;

#endif
