#include "lib/record/sightings.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void free_sighting(gp_sighting *sighting)
{
    if (sighting) {
        free(sighting->name.pointer);
        free(sighting->warning);
        free(sighting);
    }
}

static gp_sighting *new_sighting(const char *stage, gp_value name)
{
    gp_sighting *sighting = calloc(1, sizeof *sighting);
    if (!sighting) {
        return NULL;
    }
    gp_buffer warning = {0};
    gp_excerpt key = gp_excerpt_of(name);
    if (gp_buffer_printf(&warning, "%s: no record had the key \"", stage) &&
        gp_append_visible(&warning, key.text, strlen(key.text)) && gp_buffer_put(&warning, '"')) {
        sighting->warning = gp_copy_text(gp_bytes(warning.data, warning.length));
    }
    gp_buffer_free(&warning);
    sighting->stage = stage;
    sighting->name = gp_span(GP_STRING, gp_copy_text(name), name.length);
    if (!sighting->warning || !sighting->name.text) {
        free_sighting(sighting);
        return NULL;
    }
    return sighting;
}

gp_sighting *gp_sighting_of(gp_sightings *sightings, const char *stage, gp_value name)
{
    uint64_t hash = XXH3_64bits(name.text, name.length);
    for (_Atomic(gp_sighting *) *link = &sightings->root;; hash >>= 1) {
        gp_sighting *each = atomic_load(link);
        if (!each) {
            gp_sighting *added = new_sighting(stage, name);
            if (!added) {
                return NULL;
            }
            if (atomic_compare_exchange_strong(link, &each, added)) {
                gp_sighting *before = atomic_exchange(&sightings->last, added);
                atomic_store(before ? &before->next : &sightings->first, added);
                return added;
            }
            free_sighting(added);
        }
        if (gp_same_text(each->name, name) && strcmp(each->stage, stage) == 0) {
            return each;
        }
        link = &each->branches[hash & 1];
    }
}

const char *gp_sightings_warning(gp_sightings *sightings, size_t index)
{
    for (const gp_sighting *each = sightings->first; each; each = each->next) {
        if (each->missed && !each->found && index-- == 0) {
            return each->warning;
        }
    }
    return NULL;
}

void gp_sightings_free(gp_sightings *sightings)
{
    while (sightings->first) {
        gp_sighting *first = sightings->first;
        sightings->first = first->next;
        free_sighting(first);
    }
    sightings->last = NULL;
    sightings->root = NULL;
}
