/* Short texts and figures, put together without stdio so that a signal handler can do it. */
#ifndef GP_CLI_PHRASE_H
#define GP_CLI_PHRASE_H

#include <stddef.h>
#include <stdint.h>

/* Room for any term or sentence that is made from descriptors. */
#define LONGEST_PHRASE 512

/* All zeros is empty. It always ends in a NUL; what does not fit is left off. */
struct phrase {
    char text[LONGEST_PHRASE];
    size_t length;
};

void add_text(struct phrase *phrase, const char *text);
void add_number(struct phrase *phrase, uint64_t number);

/* 980 B, 12.5 MiB */
void add_size(struct phrase *phrase, uint64_t bytes);

/* 0:07, 1:02:03 */
void add_duration(struct phrase *phrase, uint64_t seconds);

#endif
