/* For `keeps_members`: the input's records come back from a spool, each with its group. */
#include "lib/pipeline/batch.h"
#include "lib/spill/lookup.h"
#include "stages/groups/groups.h"

struct members {
    gp_grouping *grouping;
    gp_gathered *gathered;
    gp_lookup lookup;
    gp_group_record group; /* from the table */
    gp_gen *groups;        /* or from the sorters */
    gp_buffer key;
    uint64_t count;
};

static gp_gen *replay(gp_gen *g, const struct members *f)
{
    return gp_unpacking(gp_spool_replay(g, &f->gathered->members), f->grouping->input_schema);
}

static bool pull_with_keys(gp_gen *g, struct members *f)
{
    f->lookup = (gp_lookup){
        .table = &f->gathered->groups.table,
        .columns = &f->grouping->by,
        .reads_ahead = true,
    };
    return gp_pull_from(g, gp_with_keys(g, replay(g, f), &f->lookup));
}

static bool find_group(gp_gen *g, struct members *f)
{
    gp_group_table *groups = &f->gathered->groups;
    return gp_finish_group(g, &f->group, f->grouping, f->lookup.key,
                           gp_table_value(&groups->table, gp_look_up(&f->lookup)), &groups->texts);
}

GP_GENERATOR(by_table, struct members, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_group_record(g, &f->group, f->grouping) && pull_with_keys(g, f));
    GP_EACH(g, member, gp_input(g)) {
        f->grouping->member = member.record;
        GP_REQUIRE(g, find_group(g, f));
        GP_YIELD(g, gp_record_value(&f->group.record));
    }
    GP_END(g);
}

gp_gen *gp_members_by_table(gp_gen *g, gp_grouping *grouping, gp_gathered *gathered)
{
    return gp_child(g, GP_NEW(by_table, .grouping = grouping, .gathered = gathered));
}

static bool add_number(gp_gen *g, struct members *f)
{
    char number[sizeof f->count];
    gp_write_sequence(number, f->count++);
    return (gp_begin_value_key(&f->key, f->lookup.key, GP_MEMBER) || gp_fail_memory(g)) &&
           gp_sorter_add(g, &f->gathered->values, gp_bytes(f->key.data, f->key.length),
                         gp_bytes(number, sizeof number));
}

/* Only the members' numbers go through the sorters, and bring back a group's record for each. */
GP_GENERATOR(by_sorting, struct members, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->key) && pull_with_keys(g, f));
    GP_EACH(g, member, gp_input(g)) {
        GP_REQUIRE(g, add_number(g, f));
    }
    f->groups = gp_groups_from_sorters(g, f->grouping, f->gathered);
    GP_REQUIRE(g, gp_pull_from(g, replay(g, f)));
    GP_EACH(g, member, gp_input(g)) {
        f->grouping->member = member.record;
        GP_REQUIRE(g, gp_pull(g, f->groups));
        GP_YIELD(g, gp_current(f->groups));
    }
    GP_FINALLY(g);
    gp_unref(f->groups);
    GP_END(g);
}

gp_gen *gp_members_by_sorting(gp_gen *g, gp_grouping *grouping, gp_gathered *gathered)
{
    return gp_child(g, GP_NEW(by_sorting, .grouping = grouping, .gathered = gathered));
}
