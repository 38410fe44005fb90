/* The keys and paths that the stages of a run look for, and whether any record has had them. */
#ifndef GP_SIGHTINGS_H
#define GP_SIGHTINGS_H

#include "lib/base/text.h"

/* The copies of a stage share one for each name. */
typedef struct gp_sighting {
    _Atomic(struct gp_sighting *) next;
    _Atomic(struct gp_sighting *) branches[2]; /* chosen by the next bit of a name's hash */
    const char *stage;
    gp_value name;
    char *warning;
    atomic_bool found;
    atomic_bool missed;
} gp_sighting;

/* All zeros is an empty list. Any thread may add to it. */
typedef struct gp_sightings {
    _Atomic(gp_sighting *) first;
    _Atomic(gp_sighting *) last;
    _Atomic(gp_sighting *) root; /* of a tree of the same, in which names are found */
} gp_sightings;

/* Adds it if it is new, borrowing the stage's name. NULL if memory ran out. */
gp_sighting *gp_sighting_of(gp_sightings *sightings, const char *stage, gp_value name);

/* It stores only once, so that threads do not fight over the cache line. */
static inline void gp_note_sighting(gp_sighting *sighting, bool found)
{
    atomic_bool *flag = found ? &sighting->found : &sighting->missed;
    if (GP_UNLIKELY(!atomic_load_explicit(flag, memory_order_relaxed))) {
        atomic_store(flag, true);
    }
}

/* One for each name that was missed and never found, owned by the list; NULL past the last. */
const char *gp_sightings_warning(gp_sightings *sightings, size_t index);

void gp_sightings_free(gp_sightings *sightings);

#endif
