/* fill: empty cells take the last value above them. */
#include "lib/base/text.h"
#include "lib/record/columns.h"
#include "lib/record/overlay.h"
#include "stages/registry.h"

/* The last value of one column. */
struct memory {
    gp_value name;
    gp_value value;
    gp_buffer text;
};

struct fill {
    gp_words words;
    gp_columns columns;
    gp_overlay overlay;
    gp_arena arena;
    gp_buffer memories; /* of struct memory *: the first are those of `columns`, in their order */
};

static struct memory **memories_of(const struct fill *f)
{
    return (struct memory **)(void *)f->memories.data;
}

static bool add_memory(gp_gen *g, struct fill *f, gp_value name)
{
    struct memory *memory = gp_alloc(g, 1, sizeof *memory);
    if (!memory || !gp_keep_buffer(g, &memory->text)) {
        return false;
    }
    memory->name = gp_bytes(gp_arena_copy(&f->arena, name.text, name.length), name.length);
    return (memory->name.text &&
            gp_buffer_append(&f->memories, (const void *)&memory, sizeof(struct memory *))) ||
           gp_fail_memory(g);
}

/* Moves the memory of that name to the place, from among those that have none yet. */
static bool place_memory(gp_gen *g, struct fill *f, gp_value name, size_t place)
{
    size_t count = f->memories.length / sizeof(struct memory *);
    size_t found = place;
    while (found < count && !gp_same_text(memories_of(f)[found]->name, name)) {
        found++;
    }
    if (found == count && !add_memory(g, f, name)) {
        return false;
    }
    struct memory **memories = memories_of(f);
    struct memory *memory = memories[found];
    memories[found] = memories[place];
    memories[place] = memory;
    return true;
}

static bool lay_out(gp_gen *g, struct fill *f, const gp_schema *schema)
{
    if (!gp_bind_columns(g, &f->columns, schema)) {
        return false;
    }
    gp_overlay_begin_whole(&f->overlay, schema);
    for (size_t i = 0; i < f->columns.count; i++) {
        const gp_column *column = &f->columns.items[i];
        gp_overlay_set(&f->overlay, column->name, column->index);
        if (!place_memory(g, f, column->name, i)) {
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
           gp_keep_arena(g, &f->arena) && gp_keep_buffer(g, &f->memories) &&
           lay_out(g, f, schema) && (schema->open || gp_stage_yields(g, f->overlay.record.schema));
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
    .example = "read orders.csv ! fill country,city",
    .generator = &fill_generator,
    .options = options,
    .bind = bind,
};

gp_gen *gp_fill_down(gp_gen *input, const char *columns)
{
    return gp_add_stage(input, &gp_fill_stage, NULL, NULL, columns);
}
