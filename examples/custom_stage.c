/* A stage of your own, used by name among the built-in ones. `repeat COLUMN` yields each record as
 * many times as that cell says. */
#include <genpipe.h>

struct repeat {
    const char *name;
    size_t column;
    gp_value record;
    int64_t left;
};

GP_GENERATOR(repeat, struct repeat, g, f)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        if (!gp_value_int(gp_cell_at(item.record, f->column), &f->left)) {
            GP_REQUIRE(g, gp_reject(g, item.record, "%s is not a whole number", f->name));
            continue;
        }
        for (f->record = item; f->left > 0; f->left--) {
            GP_YIELD(g, f->record);
        }
    }
    GP_END(g);
}

static bool find_column(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct repeat *f = frame;
    f->column = gp_schema_find(schema, f->name);
    return f->column != GP_NO_COLUMN || gp_fail(g, GP_EUSAGE, "no column %s", f->name);
}

static const gp_option options[] = {
    {.name = "COLUMN", .required = true, .offset = offsetof(struct repeat, name)},
    {0},
};

static const gp_stage repeat_stage = {
    .size = sizeof(gp_stage),
    .name = "repeat",
    .traits = GP_STAGE_PARALLEL,
    .generator = &repeat_generator,
    .options = options,
    .bind = find_column,
};

int main(void)
{
    static const char csv[] = "item,qty\nnut,2\nbolt,many\nwasher,1\n";
    gp_gen *job = gp_read_memory(csv, strlen(csv), "parts.csv");
    job = gp_pipe(gp_register(job, &repeat_stage), "--on-error skip repeat qty ! select item");
    job = gp_write_file(job, stdout);
    bool failed = gp_run(job) != GP_DONE;
    printf("%s; skipped: %d\n", gp_error_message(gp_error_of(job)), (int)gp_skipped(job));
    gp_unref(job);
    return failed;
}
