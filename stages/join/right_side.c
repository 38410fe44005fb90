/* Reading the right side of a join: into a table, or into a sorter once that is too large. */
#include "stages/join/join.h"
#include "stages/registry.h"

bool gp_append_join_entry(gp_buffer *out, const gp_columns *on, uint64_t number, gp_packer *packer,
                          const gp_record *record)
{
    size_t start = out->length;
    if (!gp_entry_begin(out) || !gp_append_key(out, on, record)) {
        return false;
    }
    gp_entry_end_key(out, start);
    return gp_append_sequence(out, number) && (!packer || gp_pack(packer, record, out)) &&
           gp_entry_end(out, start);
}

bool gp_key_can_match(gp_value key)
{
    while (key.length > 0) {
        if (gp_take_key_cell(&key).kind == GP_NULL) {
            return false;
        }
    }
    return true;
}

static bool link_row(gp_gen *g, gp_right_side *right, size_t offset)
{
    gp_value key = gp_entry_key(gp_right_entry(right, offset));
    if (!gp_key_can_match(key)) {
        return true;
    }
    uint64_t hash = gp_hash(g, key);
    size_t place = gp_table_find(&right->table, key, hash);
    bool is_new = place == GP_NOT_FOUND;
    place = is_new ? gp_table_add(&right->table, key, hash) : place;
    if (place == GP_NOT_FOUND) {
        return gp_fail_memory(g);
    }
    gp_right_rows *rows = gp_table_value(&right->table, place);
    *(is_new ? &rows->first : &((gp_right_row *)(void *)(right->rows.data + rows->last))->next) =
        offset;
    rows->last = offset;
    return true;
}

static bool move_to_sorter(gp_gen *g, gp_right_side *right)
{
    for (size_t offset = 0; offset < right->rows.length;
         offset = gp_next_right_offset(right, offset)) {
        const char *entry = gp_right_entry(right, offset);
        if (!gp_sorter_add_entries(g, &right->sorter, gp_bytes(entry, gp_entry_size(entry)))) {
            return false;
        }
    }
    if (right->spilled) {
        gp_buffer_clear(&right->rows);
        return true;
    }
    right->spilled = true;
    gp_buffer_free(&right->rows);
    return gp_table_shrink(&right->table) || gp_fail_memory(g);
}

static bool add_row(gp_gen *g, gp_right_side *right, const gp_columns *on, uint64_t number,
                    gp_packer *packer, const gp_record *record)
{
    gp_buffer *rows = &right->rows;
    size_t offset = rows->length;
    if (!gp_buffer_append(rows, &(gp_right_row){0}, sizeof(gp_right_row)) ||
        !gp_append_join_entry(rows, on, number, packer, record) ||
        !gp_buffer_reserve(rows, sizeof(uint64_t))) {
        return gp_fail_memory(g);
    }
    rows->length = gp_next_right_offset(right, offset);
    size_t key_length = gp_entry_key(gp_right_entry(right, offset)).length;
    size_t held =
        rows->capacity + rows->capacity / 8 + gp_table_memory_with(&right->table, key_length);
    return right->spilled || held > gp_allowance(g) / 4 * 3 ? move_to_sorter(g, right)
                                                            : link_row(g, right, offset);
}

struct loading {
    gp_right_side *right;
    gp_words words;
    gp_join_kind kind;
    gp_columns on;
    gp_packer packer;
    uint64_t count;
};

GP_GENERATOR(loading, struct loading, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_key_columns(g, &f->on, f->words, f->right->schema) &&
                      gp_keep_packer(g, &f->packer));
    f->packer.keeps_source = false;
    f->right->key_count = f->on.count;
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, gp_fit_columns(g, &f->on, item.record));
        GP_REQUIRE(g, add_row(g, f->right, &f->on, f->count++,
                              gp_only_filters(f->kind) ? NULL : &f->packer, item.record));
    }
    GP_END(g);
}

static void free_plan(void *plan)
{
    gp_plan_free(plan);
}

/* The plan reads and parses as the pipeline's own does, in the same run. */
static gp_gen *open_records(gp_gen *holder, const char *path, const gp_parse_options *options)
{
    gp_right_side *right = gp_right_side_of(holder);
    gp_run_state *run = gp_run_of(holder);
    const char **words = gp_arena_zeros(&run->arena, 2, sizeof(char *));
    gp_request parse = {.stage = &gp_parse_stage, .frame = gp_parse_frame(options, &run->arena)};
    gp_request read = {.stage = &gp_read_stage, .words = {words, 2}, .next = &parse};
    right->plan.run = run;
    if (!words || !parse.frame || !gp_defer(holder, free_plan, &right->plan)) {
        return NULL;
    }
    words[0] = "--";
    words[1] = path;
    if (!gp_plan_make(holder, &right->plan, &read, GP_FLOW_START, GP_FLOW_RECORDS)) {
        return gp_failure(gp_take_error(holder));
    }
    return gp_plan_connect(&right->plan, NULL, NULL);
}

static const gp_error *load(gp_gen *holder, const char *path, const gp_parse_options *options,
                            struct loading loading)
{
    gp_right_side *right = loading.right;
    gp_run_state *run = gp_run_of(holder);
    if (!gp_keep_table(holder, &right->table, sizeof(gp_right_rows)) ||
        !gp_keep_buffer(holder, &right->rows)) {
        return gp_take_error(holder);
    }
    const char *input_format = run->input_format;
    const uint64_t records_read = run->records_read;
    const uint64_t skipped_of_input = run->skipped_of_input;
    gp_gen *records = open_records(holder, path, options);
    right->schema = right->plan.schema;
    if (!gp_error_of(records) && gp_keep_sorter(holder, &right->sorter, gp_allowance(holder) / 4)) {
        records = gp_child(holder, gp_own(gp_new(&loading_generator, &loading), records));
        gp_next(records);
    }
    const gp_error *error = gp_error_ref(gp_error_of(gp_live(holder) ? records : holder));
    gp_unref(records);
    /* These describe the pipeline's own input. */
    run->input_format = input_format;
    run->records_read = records_read;
    run->skipped_of_input = skipped_of_input;
    return error;
}

gp_gen *gp_read_right_side(gp_gen *g, const char *path, const gp_parse_options *options,
                           gp_words on, gp_join_kind kind)
{
    static const gp_generator never_run = {
        .name = "right_side", .file = __FILE__, .frame_size = sizeof(gp_right_side)};
    gp_gen *holder = gp_child(g, gp_new(&never_run, NULL));
    const gp_error *error =
        holder
            ? load(holder, path, options,
                   (struct loading){.right = gp_right_side_of(holder), .words = on, .kind = kind})
            : gp_error_no_memory();
    if (error) {
        gp_unref(holder);
        gp_raise(g, error);
        return NULL;
    }
    return holder;
}
