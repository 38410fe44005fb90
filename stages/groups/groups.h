/* Grouping, in two halves. The first folds each block's records into a small table of its own. The
 * second merges those in order, spills when its table is full, and yields a record for each group
 * in the order in which they were first seen: the keys, then the result of each measure. */
#ifndef GP_GROUPS_H
#define GP_GROUPS_H

#include "lib/record/keys.h"
#include "lib/record/packed.h"
#include "lib/spill/sorter.h"
#include "lib/spill/spool.h"
#include "lib/spill/table.h"
#include "stages/groups/measures.h"

/* A value in the table is the measures' states, then the kind of each key cell as first seen. */
typedef struct gp_group_table {
    gp_table table;
    gp_buffer texts;
} gp_group_table;

/* What the first half yields, by pointer. */
typedef struct gp_partial_groups {
    gp_group_table groups;
    gp_buffer members; /* with `keeps_members`: a batch of packed records */
} gp_partial_groups;

/* What both halves know. */
typedef struct gp_grouping {
    gp_measures measures;
    gp_columns by;
    bool keeps_members; /* yield a group's record once for each of its members, in input order */
    bool saves;         /* yield partial records: see partial.h */
    bool loads;         /* the input is such records */
    const gp_schema *input_schema;
    const gp_schema *schema; /* of the groups' records; only partial results have names */
    const gp_record *member; /* with `keeps_members`: the one for which the group was yielded */
} gp_grouping;

/* In `bind`, once the measures are known. It borrows the words. */
bool gp_bind_grouping(gp_gen *g, gp_grouping *grouping, gp_words by, const gp_schema *schema);

/* Then, in the second half: finds the keys that the expressions name outside aggregate functions.
 */
bool gp_bind_to_groups(gp_gen *g, gp_grouping *grouping);

/* The two halves. Each pulls from g's input, works for its stage, and borrows the grouping. */
gp_gen *gp_fold_blocks(gp_gen *g, gp_grouping *grouping);
gp_gen *gp_groups(gp_gen *g, gp_grouping *grouping, size_t allowance);

/* ---- Shared by the files of this folder ---- */

bool gp_keep_group_table(gp_gen *g, gp_group_table *groups, const gp_grouping *grouping);

/* Merges one group's value into another, which may be new: all zeros. */
bool gp_merge_group(const gp_grouping *grouping, char *value, gp_buffer *texts, const char *other,
                    const gp_buffer *other_texts, bool is_new);

/* A group's record, made of its key and its value. */
typedef struct gp_group_record {
    gp_record record;
    gp_value *cells;
    gp_spelling *rooms;
    gp_buffer *arrays; /* for the cells of a partial record */
} gp_group_record;

bool gp_keep_group_record(gp_gen *g, gp_group_record *group, const gp_grouping *grouping);
bool gp_finish_group(gp_gen *g, gp_group_record *group, const gp_grouping *grouping, gp_value key,
                     char *value, gp_buffer *texts);

/* For `loads`: fails g unless these are the columns that `saves` would give. */
bool gp_check_partial_columns(gp_gen *g, const gp_grouping *grouping, const gp_schema *schema);

/* What the second half has gathered. */
typedef struct gp_gathered {
    gp_group_table groups;
    size_t table_allowance; /* and later of the sorter which restores the first-seen order */

    /* Parts of groups. Each payload is a number for its order, its value and its texts. */
    gp_sorter parts;

    /* The items of piles. Each key is a group's, then two bytes for the measure, then the item as
     * a cell; one that keeps its input order is the payload instead. With `keeps_members` the
     * number of each record follows, as the payload for the measure GP_MEMBER. */
    gp_sorter values;

    gp_spool members;
} gp_gathered;

#define GP_MEMBER 0xFFFF

/* Starts such a key afresh. False if memory ran out. */
bool gp_begin_value_key(gp_buffer *key, gp_value group, size_t measure);

/* These borrow what has been gathered, and yield as gp_groups does. The first two take the groups
 * from the sorters, and the last from the table; only the last two set `member`. */
gp_gen *gp_groups_from_sorters(gp_gen *g, gp_grouping *grouping, gp_gathered *gathered);
gp_gen *gp_members_by_sorting(gp_gen *g, gp_grouping *grouping, gp_gathered *gathered);
gp_gen *gp_members_by_table(gp_gen *g, gp_grouping *grouping, gp_gathered *gathered);

#endif
