/* pivot: groups by the keys and COL together, sorts those by key to gather each row's cells, and
 * sorts the rows back into first-seen order. */
#include "lib/pipeline/options.h"
#include "stages/groups/groups.h"
#include "stages/registry.h"

struct pivot {
    const char *column;
    const char *text;
    gp_words by;
    gp_arena arena;
    gp_grouping grouping;
    const gp_node *result;
    size_t key_count;
    gp_value of_nothing; /* for a cell with no records */

    gp_table columns; /* of size_t: the position of each value of COL */
    gp_buffer listing;
    const gp_schema *schema;
    gp_packer packer;
    gp_buffer key;
    gp_buffer payload;
    gp_sorter cells; /* an entry's payload is a `struct cell`, then the packed keys and value */
    uint64_t count;
    gp_value *values;
    gp_unpacker unpacker;
    gp_arena row_texts;
    gp_sorter rows;
};

struct cell {
    char order[sizeof(uint64_t)];
    size_t position;
};

GP_GENERATOR(pivot_blocks, struct pivot, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_fold_blocks(g, &f->grouping));
    GP_END(g);
}

/* GP_NOT_FOUND after failing g. */
static size_t position_of(gp_gen *g, struct pivot *f, gp_value cell)
{
    gp_spelling room;
    gp_value name = gp_value_text(cell, &room);
    uint64_t hash = gp_hash(g, name);
    size_t place = gp_table_find(&f->columns, name, hash);
    if (place != GP_NOT_FOUND) {
        return *(size_t *)gp_table_value(&f->columns, place);
    }
    size_t position = f->key_count + f->columns.count;
    if (position == GP_MAX_COLUMNS) {
        gp_fail(g, GP_EDATA, "there would be more than %d columns", GP_MAX_COLUMNS);
        return GP_NOT_FOUND;
    }
    place = gp_table_add(&f->columns, name, hash);
    if (place == GP_NOT_FOUND || !gp_list_name(&f->listing, name)) {
        gp_fail_memory(g);
        return GP_NOT_FOUND;
    }
    *(size_t *)gp_table_value(&f->columns, place) = position;
    return position;
}

static bool add_cell(gp_gen *g, struct pivot *f, const gp_record *group)
{
    gp_measures *measures = &f->grouping.measures;
    struct cell cell = {.position = position_of(g, f, gp_read_cell(group, f->key_count))};
    if (cell.position == GP_NOT_FOUND || !gp_turn_to_group(measures, group)) {
        return false;
    }
    gp_write_sequence(cell.order, f->count++);
    f->key.length = 0;
    f->payload.length = 0;
    bool made = gp_buffer_put(&f->key, '\0');
    for (size_t i = 0; i < f->key_count; i++) {
        f->values[i] = gp_read_cell(group, i);
        made = made && gp_append_key_cell(&f->key, f->values[i]);
    }
    f->values[f->key_count] = gp_evaluate(f->result, &measures->for_groups);
    if (f->values[f->key_count].kind == GP_INVALID) {
        return gp_reject_problem(&measures->for_groups);
    }
    const gp_record record = {
        .schema = f->grouping.schema, .form = GP_FORM_VALUES, .values = f->values};
    made = made && gp_buffer_append(&f->payload, &cell, sizeof cell) &&
           gp_pack(&f->packer, &record, &f->payload);
    return (made || gp_fail_memory(g)) &&
           gp_sorter_add(g, &f->cells, gp_bytes(f->key.data, f->key.length),
                         gp_bytes(f->payload.data, f->payload.length));
}

static bool keep_value(struct pivot *f, size_t position, gp_value value)
{
    if (gp_has_text(value)) {
        value.text = gp_arena_copy(&f->row_texts, value.text, value.length);
    }
    f->values[position] = value;
    return !gp_has_text(value) || value.text;
}

static bool take_cell(struct pivot *f, const char *entry, bool is_first)
{
    struct cell cell;
    memcpy(&cell, gp_entry_payload(entry).text, sizeof cell);
    const gp_record *record = gp_unpack(&f->unpacker, gp_entry_payload(entry).text + sizeof cell);
    bool kept = record && keep_value(f, cell.position, gp_read_cell(record, f->key_count));
    for (size_t i = 0; kept && is_first && i < f->key_count; i++) {
        kept = keep_value(f, i, gp_read_cell(record, i));
    }
    return kept;
}

/* Takes all the cells with the key of *entry. */
static bool gather_row(gp_gen *g, struct pivot *f, gp_gen *entries, gp_value *entry)
{
    char order[sizeof(uint64_t)];
    gp_value key = gp_entry_key(entry->text);
    memcpy(order, gp_entry_payload(entry->text).text, sizeof order);
    for (size_t i = 0; i < f->schema->width; i++) {
        f->values[i] = f->of_nothing;
    }
    gp_arena_reset(&f->row_texts);
    key.text = gp_arena_copy(&f->row_texts, key.text, key.length);
    for (bool is_first = true;
         key.text && entry->kind != GP_INVALID && gp_same_text(key, gp_entry_key(entry->text));
         is_first = false) {
        if (!(take_cell(f, entry->text, is_first) || gp_fail_memory(g)) ||
            !gp_next_entry(g, entries, entry)) {
            return false;
        }
    }
    const gp_record row = {.schema = f->schema, .form = GP_FORM_VALUES, .values = f->values};
    gp_buffer_clear(&f->payload);
    return ((key.text && gp_pack(&f->packer, &row, &f->payload)) || gp_fail_memory(g)) &&
           gp_sorter_add(g, &f->rows, gp_bytes(order, sizeof order),
                         gp_bytes(f->payload.data, f->payload.length));
}

static bool gather_rows(gp_gen *g, struct pivot *f)
{
    f->schema = gp_schema_of_listing(f->listing.data, f->listing.length, false);
    if (!f->schema) {
        return gp_fail_memory(g);
    }
    f->values = gp_alloc(g, f->schema->width, sizeof *f->values);
    gp_gen *entries = gp_sorted(g, &f->cells);
    gp_value entry = gp_invalid();
    bool going = f->values && gp_next_entry(g, entries, &entry);
    while (going && entry.kind != GP_INVALID) {
        going = gather_row(g, f, entries, &entry);
    }
    gp_unref(entries);
    return going;
}

static bool start(gp_gen *g, struct pivot *f)
{
    const size_t third = gp_allowance(g) / 3;
    const gp_measure *measure = gp_measure_called_by(&f->grouping.measures, f->result);
    f->of_nothing = measure && measure->accumulator->counts ? gp_int(0) : gp_null();
    f->values = gp_alloc(g, f->grouping.schema->width, sizeof *f->values);
    bool ready = f->values && gp_keep_table(g, &f->columns, sizeof(size_t)) &&
                 gp_keep_buffer(g, &f->listing) && gp_keep_packer(g, &f->packer) &&
                 gp_keep_buffer(g, &f->key) && gp_keep_buffer(g, &f->payload) &&
                 gp_keep_arena(g, &f->row_texts) &&
                 gp_keep_unpacker(g, &f->unpacker, f->grouping.schema) &&
                 gp_keep_sorter(g, &f->cells, third) && gp_keep_sorter(g, &f->rows, 2 * third);
    for (size_t i = 0; ready && i < f->key_count; i++) {
        ready = gp_list_name(&f->listing, f->grouping.schema->names[i]) || gp_fail_memory(g);
    }
    return ready && gp_pull_from(g, gp_groups(g, &f->grouping, 2 * third));
}

GP_GENERATOR(pivot, struct pivot, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_EACH(g, group, gp_input(g)) {
        GP_REQUIRE(g, add_cell(g, f, group.record));
    }
    GP_REQUIRE(g, gather_rows(g, f));
    GP_YIELD(g, gp_announce(g, f->schema));
    GP_YIELD_FROM(g, gp_sorted_records(g, &f->rows, f->schema));
    GP_FINALLY(g);
    gp_schema_unref(f->schema);
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct pivot *f = frame;
    f->result = gp_keep_measures(g, &f->grouping.measures)
                    ? gp_compile(&f->grouping.measures.for_groups, f->text)
                    : NULL;
    return f->result && gp_keep_arena(g, &f->arena);
}

static bool bind_blocks(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct pivot *f = frame;
    gp_words keys = {0};
    for (size_t i = 0; i <= f->by.count; i++) {
        if (!gp_add_word(&keys, i < f->by.count ? f->by.items[i] : f->column, &f->arena)) {
            return gp_fail_memory(g);
        }
    }
    return gp_bind_grouping(g, &f->grouping, keys, schema);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct pivot *f = frame;
    gp_columns *by = gp_alloc(g, 1, sizeof *by);
    if (!by || !gp_keep_key_columns(g, by, f->by, schema) || !bind_blocks(g, f, schema)) {
        return false;
    }
    f->key_count = by->count;
    return f->grouping.by.count == by->count + 1
               ? gp_bind_to_groups(g, &f->grouping)
               : gp_fail(g, GP_EUSAGE, "COL must be one column, and not one of --by");
}

static const gp_option option_table[] = {
    {
        .name = "COL",
        .help = "Each of its values becomes a column, in first-seen order.",
        .required = true,
        .offset = offsetof(struct pivot, column),
    },
    {
        .name = "'AGG'",
        .help = "What fills the cells, such as sum(x). With no records a count is 0, and all else "
                "null.",
        .required = true,
        .offset = offsetof(struct pivot, text),
    },
    {
        .name = "--by",
        .value = "COLS",
        .help = "The keys of the rows.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct pivot, by),
    },
    {0},
};

static const gp_stage first_half = {
    .size = sizeof(gp_stage),
    .generator = &pivot_blocks_generator,
    .setup = setup,
    .bind = bind_blocks,
};

const gp_stage gp_pivot_stage = {
    .size = sizeof(gp_stage),
    .name = "pivot",
    .summary = "Spreads the values of one column into columns of their own.",
    .example = "read orders.csv ! pivot product 'sum(qty)' --by customer",
    .memory = GP_MEMORY_SPILLS,
    .traits = GP_STAGE_ANNOUNCES,
    .generator = &pivot_generator,
    .options = option_table,
    .setup = setup,
    .bind = bind,
    .per_block = &first_half,
};

gp_gen *gp_pivot(gp_gen *input, const char *column, const char *aggregate, const char *options)
{
    return gp_add_stage_with_values(input, &gp_pivot_stage, options,
                                    (gp_words){(const char *[]){column, aggregate}, 2});
}
