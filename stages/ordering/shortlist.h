/* A shortlist holds the N records with the lowest keys of each group, and the earliest of equals.
 * Groups and keys are bytes. Functions that return false have failed g. */
#ifndef GP_SHORTLIST_H
#define GP_SHORTLIST_H

#include "lib/genpipe/record.h"
#include "lib/spill/table.h"

typedef struct gp_shortlist {
    uint64_t limit;
    gp_table groups;
    uint64_t arrivals;
    size_t held; /* by the candidates */
    gp_budget *budget;
} gp_shortlist;

/* Prepares a zeroed list, to be released when g ends. The limit is at least 1. */
bool gp_keep_shortlist(gp_gen *g, gp_shortlist *list, uint64_t limit);

/* Sets *place to the group's, adding the group if it is new. */
bool gp_shortlist_group(gp_gen *g, gp_shortlist *list, gp_value group, size_t *place);

bool gp_shortlist_admits(const gp_shortlist *list, size_t place, gp_value key);

/* Copies a packed record whose key is admitted. If the group is full, its worst one goes. */
bool gp_shortlist_add(gp_gen *g, gp_shortlist *list, size_t place, gp_value key, gp_value packed);

size_t gp_shortlist_memory(const gp_shortlist *list);

/* Empties the list into bytes that gp_shortlist_merge can offer to another one. */
bool gp_shortlist_export(gp_gen *g, gp_shortlist *list, gp_buffer *out);
bool gp_shortlist_merge(gp_gen *g, gp_shortlist *list, gp_value exported);

/* Has each group come out in order of arrival. Nothing may be added afterwards. */
void gp_shortlist_forget_keys(gp_shortlist *list);

/* Yields the records: groups as they were first seen, each from its lowest key up. It works for
 * g's stage, and borrows the list. */
gp_gen *gp_shortlisted(gp_gen *g, gp_shortlist *list, const gp_schema *schema);

#endif
