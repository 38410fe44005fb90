/* What both halves of grouping know: the keys, and the columns of a group's record. */
#include "stages/groups/groups.h"
#include "stages/groups/partial.h"

#include <stdio.h>

static void release_schema(void *grouping)
{
    gp_schema_unref(((gp_grouping *)grouping)->schema);
}

static bool list_columns(const gp_grouping *grouping, gp_buffer *listing)
{
    bool listed = true;
    for (size_t i = 0; listed && i < grouping->by.count; i++) {
        listed = gp_list_name(listing, grouping->by.items[i].name);
    }
    gp_buffer name = {0};
    for (size_t i = 0; listed && i < grouping->measures.count; i++) {
        name.length = 0;
        listed = (!(grouping->saves || grouping->loads) ||
                  gp_append_partial_name(&name, &grouping->measures, i)) &&
                 gp_list_name(listing, gp_bytes(name.data, name.length));
    }
    gp_buffer_free(&name);
    return listed;
}

/* Positions and patterns were about the first input. In partial records the keys come first. */
static bool name_leading_columns(gp_gen *g, const gp_grouping *grouping, gp_words *by,
                                 const gp_schema *schema)
{
    if (schema->open || schema->width <= grouping->measures.count || !gp_has_pattern(*by)) {
        return true;
    }
    struct range {
        const char *word;
        gp_spelling room;
    } *range = gp_alloc(g, 1, sizeof *range);
    if (range) {
        (void)snprintf(range->room.text, sizeof range->room.text, "1-%zu",
                       schema->width - grouping->measures.count);
        range->word = range->room.text;
        *by = (gp_words){&range->word, 1};
    }
    return range != NULL;
}

bool gp_bind_grouping(gp_gen *g, gp_grouping *grouping, gp_words by, const gp_schema *schema)
{
    grouping->input_schema = schema;
    if ((grouping->loads && !name_leading_columns(g, grouping, &by, schema)) ||
        !gp_keep_key_columns(g, &grouping->by, by, schema) ||
        (!grouping->loads && !gp_bind_program(&grouping->measures.for_records, schema)) ||
        !gp_defer(g, release_schema, grouping)) {
        return false;
    }
    gp_buffer listing = {0};
    bool listed = list_columns(grouping, &listing);
    grouping->schema = listed ? gp_schema_of_listing(listing.data, listing.length, false) : NULL;
    gp_buffer_free(&listing);
    if (!grouping->schema) {
        return gp_fail_memory(g);
    }
    return !grouping->loads || schema->open || gp_check_partial_columns(g, grouping, schema);
}

bool gp_check_partial_columns(gp_gen *g, const gp_grouping *grouping, const gp_schema *schema)
{
    const gp_schema *wanted = grouping->schema;
    if (gp_same_names(schema, wanted)) {
        return true;
    }
    size_t column = 0;
    while (column < gp_min(schema->width, wanted->width) &&
           gp_same_text(schema->names[column], wanted->names[column])) {
        column++;
    }
    gp_value none = gp_string("nothing");
    return gp_fail(g, GP_EUSAGE,
                   "--merge takes what --partial yields with the same arguments, but column %zu "
                   "is %s where %s should be",
                   column + 1,
                   gp_excerpt_of(column < schema->width ? schema->names[column] : none).text,
                   gp_excerpt_of(column < wanted->width ? wanted->names[column] : none).text);
}

bool gp_bind_to_groups(gp_gen *g, gp_grouping *grouping)
{
    gp_value stray = gp_first_unknown_name(&grouping->measures.for_groups, grouping->schema);
    if (stray.kind != GP_NULL) {
        return gp_fail(g, GP_EUSAGE,
                       "\"%s\" is not a key, so it must stand inside an aggregate function such as "
                       "sum or first",
                       gp_excerpt_of(stray).text);
    }
    return gp_bind_program(&grouping->measures.for_groups, grouping->schema);
}

bool gp_keep_group_table(gp_gen *g, gp_group_table *groups, const gp_grouping *grouping)
{
    return gp_keep_table(g, &groups->table, grouping->measures.state_size + grouping->by.count) &&
           gp_keep_buffer(g, &groups->texts);
}
