/* stats: a profile of each column. Blocks are profiled where they are parsed, and merged. */
#include "lib/record/keys.h"
#include "lib/spill/table.h"
#include "stages/groups/profile.h"
#include "stages/registry.h"

#define MOST_IN_A_LANE (2 * GP_MIB)

/* The profiles by column. A key is the column's name, then its position if that is fixed. */
struct profiles {
    gp_table table;
    gp_buffer texts;
    int64_t records;
};

struct stats {
    gp_words words;
    gp_columns columns;
    struct profiles profiles;
    gp_buffer places; /* of each column's profile, for the shape in hand */
    bool placed;
    gp_buffer key;

    size_t place;
    gp_value cells[1 + GP_PROFILE_FIGURES];
    gp_record record;
};

static size_t place_of(gp_gen *g, struct profiles *profiles, gp_value key)
{
    uint64_t hash = gp_hash(g, key);
    size_t place = gp_table_find(&profiles->table, key, hash);
    if (place == GP_NOT_FOUND && profiles->table.count == GP_MAX_COLUMNS) {
        gp_fail(g, GP_EDATA, "the records have more than %d different keys", GP_MAX_COLUMNS);
    } else if (place == GP_NOT_FOUND) {
        place = gp_table_add(&profiles->table, key, hash);
    }
    if (place == GP_NOT_FOUND && gp_live(g)) {
        gp_fail_memory(g);
    }
    return place;
}

static bool place_columns(gp_gen *g, struct stats *f, const gp_schema *schema)
{
    if (!gp_bind_columns(g, &f->columns, schema)) {
        return false;
    }
    f->places.length = 0;
    for (const gp_column *each = f->columns.items;
         f->places.length < f->columns.count * sizeof(size_t); each++) {
        f->key.length = 0;
        if (!gp_append_key_cell(&f->key, each->name) ||
            !(schema->open || gp_append_sequence(&f->key, each->index))) {
            return gp_fail_memory(g);
        }
        size_t place = place_of(g, &f->profiles, gp_bytes(f->key.data, f->key.length));
        if (place == GP_NOT_FOUND ||
            !(gp_buffer_append(&f->places, &place, sizeof place) || gp_fail_memory(g))) {
            return false;
        }
    }
    f->placed = true;
    return true;
}

static void settle(const gp_table *table)
{
    for (size_t place = 0; place < table->rows.length; place = gp_table_next(table, place)) {
        gp_profile_settle(gp_table_value(table, place));
    }
}

static bool profile_until_stopped(gp_gen *g, struct stats *f)
{
    struct profiles *profiles = &f->profiles;
    for (gp_value item; (item = gp_poll(gp_input(g))).kind != GP_INVALID;) {
        if ((!f->placed || item.record->schema != f->columns.bound) &&
            !place_columns(g, f, item.record->schema)) {
            return false;
        }
        const size_t *places = (const size_t *)(void *)f->places.data;
        for (size_t i = 0; i < f->columns.count; i++) {
            if (!gp_profile_add(gp_table_value(&profiles->table, places[i]),
                                gp_read_column(&f->columns.items[i], item.record),
                                &profiles->texts)) {
                return gp_fail_memory(g);
            }
        }
        if (++profiles->records % GP_MOST_PENDING == 0) {
            settle(&profiles->table);
        }
    }
    settle(&profiles->table);
    return gp_live(g);
}

GP_GENERATOR(stats_blocks, struct stats, g, f)
{
    GP_BEGIN(g);
    for (;;) {
        GP_REQUIRE(g, profile_until_stopped(g, f));
        GP_YIELD(g, gp_pointer(&f->profiles));
        gp_table_clear(&f->profiles.table);
        gp_buffer_clear(&f->profiles.texts);
        f->profiles.records = 0;
        f->placed = false;
        if (gp_ended(gp_input(g))) {
            break;
        }
        GP_RELAY(g, gp_input(g));
    }
    GP_END(g);
}

static bool merge(gp_gen *g, struct profiles *all, struct profiles *part)
{
    all->records += part->records;
    for (size_t from = 0; from < part->table.rows.length;
         from = gp_table_next(&part->table, from)) {
        size_t place = place_of(g, all, gp_table_key(&part->table, from));
        if (place == GP_NOT_FOUND) {
            return false;
        }
        if (!gp_profile_merge(gp_table_value(&all->table, place), &all->texts,
                              gp_table_value(&part->table, from), &part->texts)) {
            return gp_fail_memory(g);
        }
    }
    return true;
}

static gp_value describe_next(struct stats *f)
{
    struct profiles *all = &f->profiles;
    gp_value key = gp_table_key(&all->table, f->place);
    f->cells[0] = gp_take_key_cell(&key);
    f->cells[0].kind = f->cells[0].kind == GP_NULL ? GP_NULL : GP_STRING;
    gp_profile_figures(gp_table_value(&all->table, f->place), &all->texts, all->records,
                       f->cells + 1);
    f->place = gp_table_next(&all->table, f->place);
    return gp_record_value(&f->record);
}

GP_GENERATOR(stats, struct stats, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, part, gp_input(g)) {
        GP_REQUIRE(g, merge(g, &f->profiles, part.pointer));
    }
    f->record =
        (gp_record){.schema = gp_stage_schema(g), .form = GP_FORM_VALUES, .values = f->cells};
    while (f->place < f->profiles.table.rows.length) {
        GP_YIELD(g, describe_next(f));
    }
    GP_END(g);
}

static bool bind_columns(gp_gen *g, struct stats *f, const gp_schema *schema)
{
    static const char *const all[] = {"*"};
    return gp_keep_columns(g, &f->columns, f->words.count > 0 ? f->words : (gp_words){all, 1}) &&
           gp_keep_table(g, &f->profiles.table, sizeof(gp_profile)) &&
           gp_keep_buffer(g, &f->profiles.texts) && gp_keep_buffer(g, &f->places) &&
           gp_keep_buffer(g, &f->key) && place_columns(g, f, schema);
}

/* Each lane would hold a profile of every column. */
static bool bind_blocks(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct stats *f = frame;
    bool bound = bind_columns(g, f, schema);
    if (f->profiles.table.rows.length > MOST_IN_A_LANE) {
        gp_stage_keep_serial(g);
    }
    return bound;
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    static const char *const names[] = {"column", "type", "count", "nulls",
                                        "min",    "max",  "mean",  "stddev"};
    return bind_columns(g, frame, schema) && gp_stage_yields_names(g, names, GP_COUNT(names));
}

static const gp_option options[] = {
    {
        .name = "COLS",
        .help = "By default, all of them.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct stats, words),
    },
    {0},
};

const gp_stage gp_stats_stage = {
    .size = sizeof(gp_stage),
    .name = "stats",
    .summary = "Profiles each column: its type, count, nulls, min, max, mean and stddev.",
    .example = "read orders.csv ! stats",
    .generator = &stats_generator,
    .options = options,
    .bind = bind,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage),
                                   .generator = &stats_blocks_generator,
                                   .bind = bind_blocks},
};

gp_gen *gp_stats(gp_gen *input, const char *columns)
{
    return gp_add_stage(input, &gp_stats_stage, NULL, NULL, columns);
}
