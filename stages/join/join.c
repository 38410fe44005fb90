/* join: the stage, and the making of one record from a pair. */
#include "stages/join/join.h"

#include "lib/base/text.h"
#include "stages/registry.h"

struct join {
    const char *path;
    gp_words on;
    gp_words right_words;
    const char *kind;
    gp_parse_options parsing;

    gp_gen *right_holder;
    gp_joining joining;
    gp_columns right_on;
    gp_overlay overlay;
    gp_buffer sources;  /* for each of the overlay's values, its column on the right */
    gp_buffer repeated; /* a flag for each column on the right: a key that the left has too */
    gp_buffer name;
    gp_record blank; /* stands in for a left record that is missing */
    gp_value *blank_cells;
    size_t *blank_keys; /* for each key, its column there, or GP_NO_COLUMN */
};

static const char *const kinds[] = {"inner", "left", "full", "semi", "anti", NULL};

static const char *kind_choice(size_t index)
{
    return kinds[index];
}

/* A key comes once, unless the left has it only inside another cell. */
static bool mark_repeated_keys(struct join *f, const gp_schema *right)
{
    if (!gp_buffer_reserve(&f->repeated, right->width)) {
        return false;
    }
    memset(f->repeated.data, false, right->width);
    for (size_t i = 0; i < f->right_on.count; i++) {
        size_t column = f->right_on.items[i].index;
        if (column != GP_NO_COLUMN && f->blank_keys[i] != GP_NO_COLUMN) {
            f->repeated.data[column] = true;
        }
    }
    return true;
}

/* A name that both sides have gets _right until neither has it. Each other such name that it passes
 * on the way needs a free one too, and gets the nearer. */
static bool add_right_column(struct join *f, const gp_schema *left, const gp_schema *right,
                             size_t column)
{
    gp_value name = right->names[column];
    size_t clashes = gp_schema_find_exact(left, name) != GP_NO_COLUMN;
    f->name.length = 0;
    if (!gp_buffer_append(&f->name, name.text, name.length)) {
        return false;
    }
    while (clashes > 0) {
        if (!gp_buffer_printf(&f->name, "_right")) {
            return false;
        }
        name = gp_span(GP_STRING, f->name.data, f->name.length);
        bool on_left = gp_schema_find_exact(left, name) != GP_NO_COLUMN;
        bool on_right = gp_schema_find_exact(right, name) != GP_NO_COLUMN;
        clashes += on_left && on_right;
        clashes -= !on_left && !on_right;
    }
    gp_overlay_add(&f->overlay, name);
    return gp_buffer_append(&f->sources, &column, sizeof column);
}

static bool lay_out(gp_gen *g, struct join *f, const gp_schema *left, const gp_schema *right)
{
    if (!gp_bind_columns(g, &f->right_on, right)) {
        return false;
    }
    if (!mark_repeated_keys(f, right)) {
        return gp_fail_memory(g);
    }
    gp_overlay_begin(&f->overlay, left);
    f->sources.length = 0;
    for (size_t column = 0; column < left->width; column++) {
        gp_overlay_keep(&f->overlay, left->names[column], column);
    }
    for (size_t column = 0; column < right->width; column++) {
        if (!f->repeated.data[column] && !add_right_column(f, left, right, column)) {
            return gp_fail_memory(g);
        }
    }
    return gp_overlay_finish(g, &f->overlay,
                             f->joining.left_schema->open || f->joining.right->schema->open);
}

static const gp_record *stand_in_for_left(struct join *f, const gp_record *right)
{
    for (size_t i = 0; i < f->right_on.count; i++) {
        if (f->blank_keys[i] != GP_NO_COLUMN) {
            f->blank_cells[f->blank_keys[i]] = gp_read_column(&f->right_on.items[i], right);
        }
    }
    f->blank.under = right;
    return &f->blank;
}

/* GP_INVALID after failing g. */
static gp_value combine(gp_gen *g, struct join *f)
{
    gp_pair pair = f->joining.pair;
    if (gp_only_filters(f->joining.kind)) {
        return gp_record_value(pair.left);
    }
    const gp_schema *left = pair.left ? pair.left->schema : f->blank.schema;
    const gp_schema *right = pair.right ? pair.right->schema : f->joining.right->schema;
    if (GP_UNLIKELY(left != f->overlay.laid_over || right != f->right_on.bound) &&
        !lay_out(g, f, left, right)) {
        return gp_invalid();
    }
    const size_t *sources = (const size_t *)(void *)f->sources.data;
    for (size_t i = 0; i < f->overlay.value_count; i++) {
        f->overlay.values[i] = pair.right ? gp_read_cell(pair.right, sources[i]) : gp_null();
    }
    return gp_overlay_on(&f->overlay,
                         pair.left || !pair.right ? pair.left : stand_in_for_left(f, pair.right));
}

GP_GENERATOR(join, struct join, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_pull_from(g, f->joining.right->spilled ? gp_pairs_by_sorting(g, &f->joining)
                                                            : gp_pairs_by_table(g, &f->joining)));
    GP_EACH(g, item, gp_input(g)) {
        item = combine(g, f);
        GP_REQUIRE(g, item.kind != GP_INVALID);
        GP_YIELD(g, item);
    }
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct join *f = frame;
    while (f->kind && strcmp(f->kind, kinds[f->joining.kind]) != 0) {
        f->joining.kind++;
    }
    if (f->joining.kind == GP_JOIN_FULL) {
        gp_stage_keep_serial(g);
    }
    f->right_words = f->right_words.count > 0 ? f->right_words : f->on;
    return gp_check_parse_options(g, &f->parsing);
}

static void release(void *frame)
{
    struct join *f = frame;
    gp_unref(f->right_holder);
    gp_schema_unref(f->blank.schema);
}

/* The first copy of the stage reads it, and the lanes' copies share that. */
static bool get_right_side(gp_gen *g, struct join *f)
{
    const gp_instance *instance = gp_instance_of(g);
    f->right_holder =
        instance->lane
            ? gp_ref(((struct join *)(void *)instance->step->g->frame)->right_holder)
            : gp_read_right_side(g, f->path, &f->parsing, f->right_words, f->joining.kind);
    if (!f->right_holder || !gp_defer(g, release, f)) {
        return false;
    }
    f->joining.right = gp_right_side_of(f->right_holder);
    if (f->joining.right->spilled) {
        gp_stage_keep_serial(g);
    }
    return f->joining.right->key_count == f->joining.left_on.count ||
           gp_fail(g, GP_EUSAGE, "the keys are %zu columns on the left and %zu on the right",
                   f->joining.left_on.count, f->joining.right->key_count);
}

/* In an open stream the stand-in has only the keys. */
static bool make_blank(gp_gen *g, struct join *f, const gp_schema *left)
{
    const gp_columns *on = &f->joining.left_on;
    bool listed = true;
    f->blank_keys = gp_alloc(g, on->count, sizeof *f->blank_keys);
    f->blank_cells = gp_alloc(g, gp_max(left->width, on->count), sizeof *f->blank_cells);
    if (!f->blank_keys || !f->blank_cells) {
        return false;
    }
    for (size_t i = 0; i < on->count; i++) {
        f->blank_keys[i] = left->open ? i : on->items[i].index;
        listed = listed && gp_list_name(&f->name, on->items[i].name);
    }
    f->blank = (gp_record){.form = GP_FORM_VALUES, .values = f->blank_cells};
    if (listed) {
        f->blank.schema = left->open ? gp_schema_of_listing(f->name.data, f->name.length, true)
                                     : gp_schema_ref(left);
    }
    return f->blank.schema || gp_fail_memory(g);
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct join *f = frame;
    f->joining.left_schema = schema;
    if (!gp_keep_key_columns(g, &f->joining.left_on, f->on, schema) || !get_right_side(g, f)) {
        return false;
    }
    return gp_only_filters(f->joining.kind) ||
           (gp_keep_overlay(g, &f->overlay) && gp_keep_buffer(g, &f->sources) &&
            gp_keep_buffer(g, &f->repeated) && gp_keep_buffer(g, &f->name) &&
            gp_keep_columns(g, &f->right_on, f->right_words) && make_blank(g, f, schema) &&
            lay_out(g, f, schema, f->joining.right->schema) &&
            (f->overlay.record.schema->open ? gp_stage_yields_open(g)
                                            : gp_stage_yields(g, f->overlay.record.schema)));
}

static const gp_option option_table[] = {
    {
        .name = "FILE",
        .help = "The right side, in any format that parse reads.",
        .required = true,
        .offset = offsetof(struct join, path),
    },
    {
        .name = "--on",
        .value = "COLS",
        .help = "The keys, compared as text. An empty key matches nothing.",
        .type = GP_OPTION_WORDS,
        .required = true,
        .offset = offsetof(struct join, on),
    },
    {
        .name = "--right-on",
        .value = "COLS",
        .help = "The keys in FILE, if they have other names there.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct join, right_words),
    },
    {
        .name = "--kind",
        .value = "KIND",
        .help = "inner (the default), left, full, semi or anti.",
        .offset = offsetof(struct join, kind),
        .choice = kind_choice,
    },
    {
        .name = "options",
        .type = GP_OPTION_GROUP,
        .offset = offsetof(struct join, parsing),
        .group = gp_parse_option_table,
    },
    {0},
};

const gp_stage gp_join_stage = {
    .size = sizeof(gp_stage),
    .name = "join",
    .summary = "Adds the columns of FILE's records with the same key, keeping the order.",
    .example = "read orders.csv ! join customers.csv --on customer --kind left",
    .memory = GP_MEMORY_SPILLS,
    .traits = GP_STAGE_PARALLEL,
    .generator = &join_generator,
    .defaults = &(const struct join){.parsing = GP_PARSE_DEFAULTS},
    .options = option_table,
    .setup = setup,
    .bind = bind,
};

gp_gen *gp_join(gp_gen *input, const char *path, const char *options)
{
    return gp_add_stage(input, &gp_join_stage, NULL, options, path);
}
