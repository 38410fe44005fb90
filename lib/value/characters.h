/* Counting, searching and changing the characters of UTF-8 text, many bytes at a time. None of it
 * needs padding. */
#ifndef GP_CHARACTERS_H
#define GP_CHARACTERS_H

#include "lib/base/arena.h"
#include "lib/genpipe/value.h"

size_t gp_count_characters(gp_value text);

/* The length of the first so many characters, or of all that there are. */
size_t gp_length_of_characters(gp_value text, size_t count);

/* Where the part first occurs, or NULL. */
const char *gp_find_text(gp_value text, gp_value part);

/* The text in upper or lower case, in the arena. GP_INVALID if memory ran out. */
gp_value gp_in_case(gp_arena *arena, gp_value text, bool upper);

/* True only if it is in normal form C. It knows ASCII, Latin letters, and CJK ideographs. */
bool gp_is_plainly_composed(gp_value text);

#endif
