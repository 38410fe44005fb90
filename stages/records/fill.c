/* fill: empty cells take the last value above them. */
#include "lib/record/columns.h"
#include "lib/record/keys.h"
#include "lib/record/overlay.h"
#include "lib/spill/table.h"
#include "stages/registry.h"

/* The last value of one column. */
struct memory {
    gp_value value;
    gp_buffer text;
    struct memory *next; /* for a further column of the same name */
};

/* The memories of one name, which its columns take in turn each time a shape is laid out. */
struct namesakes {
    struct memory *first;
    struct memory *last_taken;
    uint64_t layout; /* in which that was taken */
};

struct fill {
    gp_words words;
    gp_columns columns;
    gp_overlay overlay;
    gp_table by_name; /* of struct namesakes */
    uint64_t layouts;
    gp_buffer name;
    gp_buffer memories; /* of struct memory *, one for each of `columns` */
};

static struct memory **memories_of(const struct fill *f)
{
    return (struct memory **)(void *)f->memories.data;
}

/* NULL if memory ran out. */
static struct namesakes *namesakes_of(gp_gen *g, struct fill *f, gp_value name)
{
    f->name.length = 0;
    if (!gp_append_key_cell(&f->name, name)) {
        return NULL;
    }
    gp_value key = gp_bytes(f->name.data, f->name.length);
    uint64_t hash = gp_hash(g, key);
    size_t place = gp_table_find(&f->by_name, key, hash);
    if (place == GP_NOT_FOUND) {
        place = gp_table_add(&f->by_name, key, hash);
    }
    return place != GP_NOT_FOUND ? gp_table_value(&f->by_name, place) : NULL;
}

static bool take_memory(gp_gen *g, struct fill *f, gp_value name)
{
    struct namesakes *named = namesakes_of(g, f, name);
    if (!named) {
        return gp_fail_memory(g);
    }
    struct memory **memory = named->layout == f->layouts ? &named->last_taken->next : &named->first;
    if (!*memory) {
        *memory = gp_alloc(g, 1, sizeof **memory);
        if (!*memory || !gp_keep_buffer(g, &(*memory)->text)) {
            return false;
        }
    }
    named->last_taken = *memory;
    named->layout = f->layouts;
    return gp_buffer_append(&f->memories, (const void *)memory, sizeof(struct memory *)) ||
           gp_fail_memory(g);
}

static bool lay_out(gp_gen *g, struct fill *f, const gp_schema *schema)
{
    if (!gp_bind_columns(g, &f->columns, schema)) {
        return false;
    }
    f->layouts++;
    f->memories.length = 0;
    gp_overlay_begin_whole(&f->overlay, schema);
    for (size_t i = 0; i < f->columns.count; i++) {
        const gp_column *column = &f->columns.items[i];
        gp_overlay_set(&f->overlay, column->name, column->index);
        if (!take_memory(g, f, column->name)) {
            return false;
        }
    }
    return gp_overlay_finish(g, &f->overlay, schema->open);
}

static bool remember(struct memory *memory, gp_value cell)
{
    memory->value = cell;
    if (!gp_has_text(cell)) {
        return true;
    }
    memory->text.length = 0;
    bool copied = gp_buffer_append(&memory->text, cell.text, cell.length);
    memory->value.text = memory->text.data;
    return copied;
}

static bool fill_cells(gp_gen *g, struct fill *f, const gp_record *record)
{
    if (!gp_overlay_fits(&f->overlay, record) && !lay_out(g, f, record->schema)) {
        return false;
    }
    for (size_t i = 0; i < f->columns.count; i++) {
        struct memory *memory = memories_of(f)[i];
        gp_value cell = gp_read_column(&f->columns.items[i], record);
        if (!gp_is_empty(cell) && !remember(memory, cell)) {
            return gp_fail_memory(g);
        }
        f->overlay.values[i] = memory->value.kind == GP_NULL ? cell : memory->value;
    }
    return gp_refuse_paths(g, &f->columns, record);
}

GP_GENERATOR(fill, struct fill, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, fill_cells(g, f, item.record));
        GP_YIELD(g, gp_overlay_on(&f->overlay, item.record));
    }
    GP_END(g);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct fill *f = frame;
    return gp_keep_columns(g, &f->columns, f->words) && gp_keep_overlay(g, &f->overlay) &&
           gp_keep_table(g, &f->by_name, sizeof(struct namesakes)) && gp_keep_buffer(g, &f->name) &&
           gp_keep_buffer(g, &f->memories) && lay_out(g, f, schema) &&
           (schema->open || gp_stage_yields(g, f->overlay.record.schema));
}

static const gp_option options[] = {
    {
        .name = "COLS",
        .help = "The columns to fill. A JSON record gets a key that it lacks only if it is named.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct fill, words),
    },
    {0},
};

const gp_stage gp_fill_stage = {
    .size = sizeof(gp_stage),
    .name = "fill",
    .summary = "Gives empty cells the last value above them.",
    .example = "read orders.csv ! fill qty",
    .generator = &fill_generator,
    .options = options,
    .bind = bind,
};

gp_gen *gp_fill_down(gp_gen *input, const char *columns)
{
    return gp_add_stage(input, &gp_fill_stage, NULL, NULL, columns);
}
