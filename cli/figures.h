/* Figures for the eye, put together without stdio so that a signal handler can do it. */
#ifndef GP_CLI_FIGURES_H
#define GP_CLI_FIGURES_H

#include <stddef.h>
#include <stdint.h>

/* All zeros is empty. It always ends in a NUL; what does not fit is left off. */
struct phrase {
    char text[256];
    size_t length;
};

void add_text(struct phrase *phrase, const char *text);
void add_number(struct phrase *phrase, uint64_t number);

/* 980 B, 12.5 MiB */
void add_size(struct phrase *phrase, uint64_t bytes);

/* 0:07, 1:02:03 */
void add_duration(struct phrase *phrase, uint64_t seconds);

/* On a clock that only goes forward. */
uint64_t milliseconds_now(void);

#endif
