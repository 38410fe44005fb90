/* Pairing by looking each left record up in the right side's table. */
#include "lib/pipeline/plan.h"
#include "lib/spill/lookup.h"
#include "stages/join/join.h"

struct by_table {
    gp_joining *joining;
    gp_lookup lookup;
    gp_unpacker unpacker;
    size_t offset; /* of the right row in hand, or GP_NOT_FOUND */
};

static gp_right_row *row_at(const struct by_table *f)
{
    return (gp_right_row *)(void *)(f->joining->right->rows.data + f->offset);
}

static bool start(gp_gen *g, struct by_table *f)
{
    const gp_right_side *right = f->joining->right;
    f->lookup = (gp_lookup){
        .table = &right->table,
        .columns = &f->joining->left_on,
        .reads_ahead = gp_may_read_ahead(g),
        .details = gp_only_filters(f->joining->kind) ? NULL : &right->rows,
    };
    return gp_keep_unpacker(g, &f->unpacker, right->schema) &&
           gp_pull_from(g, gp_with_keys(g, gp_ref(gp_input(g)), &f->lookup));
}

static void look_up(struct by_table *f, const gp_record *left)
{
    size_t place = gp_look_up(&f->lookup);
    f->joining->pair = (gp_pair){.left = left};
    f->offset = place == GP_NOT_FOUND
                    ? place
                    : ((const gp_right_rows *)gp_table_value(f->lookup.table, place))->first;
}

static bool take_right(gp_gen *g, struct by_table *f)
{
    f->joining->pair.right =
        gp_unpack(&f->unpacker, gp_packed_in(gp_right_entry(f->joining->right, f->offset)));
    return f->joining->pair.right || gp_fail_memory(g);
}

GP_GENERATOR(by_table, struct by_table, g, f)
{
    const gp_join_kind kind = f->joining->kind;
    const gp_right_side *right = f->joining->right;
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, item, gp_input(g)) {
        look_up(f, item.record);
        if (f->offset == GP_NOT_FOUND ? gp_keeps_unmatched_left(kind) : kind == GP_JOIN_SEMI) {
            GP_YIELD(g, gp_null());
        }
        while (f->offset != GP_NOT_FOUND && !gp_only_filters(kind)) {
            if (kind == GP_JOIN_FULL) {
                row_at(f)->matched = true; /* which is why a full join has one thread */
            }
            GP_REQUIRE(g, take_right(g, f));
            gp_instance_of(g)->extra_records += row_at(f)->next != 0;
            GP_YIELD(g, gp_null());
            f->offset = row_at(f)->next != 0 ? row_at(f)->next : GP_NOT_FOUND;
        }
    }
    f->joining->pair.left = NULL;
    for (f->offset = 0; kind == GP_JOIN_FULL && f->offset < right->rows.length;
         f->offset = gp_next_right_offset(right, f->offset)) {
        if (!row_at(f)->matched) {
            GP_REQUIRE(g, take_right(g, f));
            GP_YIELD(g, gp_null());
        }
    }
    GP_END(g);
}

gp_gen *gp_pairs_by_table(gp_gen *g, gp_joining *joining)
{
    return gp_child_of_input(g, GP_NEW(by_table, .joining = joining));
}
