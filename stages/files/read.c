/* read: a stream for each file, opened only when it is pulled. */
#include "lib/io/stream.h"
#include "stages/registry.h"

#include <unistd.h>

struct read {
    gp_words paths;
    size_t next;
    bool has_stdin;
    gp_stream *stream;
};

/* Appending to the file that is being read would never end. */
static bool is_also_output(const gp_run_state *run, const char *path)
{
    return run->appended.inode != 0 &&
           gp_same_file(run->appended, gp_identify_file(path, STDIN_FILENO));
}

static bool next_stream(gp_gen *g, struct read *f)
{
    gp_run_state *run = gp_run_of(g);
    const char *path = f->next < f->paths.count ? f->paths.items[f->next] : "-";
    path = strcmp(path, "-") == 0 ? NULL : path;
    const char *name = path ? path : "stdin";
    if (is_also_output(run, path)) {
        return gp_fail(g, GP_EDATA, "%s is also where the output goes (to replace it: write FILE)",
                       name);
    }
    if (run->rejects && gp_same_file(run->old_rejects, gp_identify_file(path, STDIN_FILENO))) {
        return gp_fail(g, GP_EUSAGE, "%s would be replaced by its own --rejects", name);
    }
    if (!path && !f->has_stdin) {
        if (run->stdin_taken) {
            return gp_fail(g, GP_EUSAGE, "stdin can be only one of the inputs");
        }
        run->stdin_taken = true;
        f->has_stdin = true;
    }
    gp_stream_unref(f->stream);
    f->stream = gp_file_stream(g, path, path ? -1 : STDIN_FILENO, name, &run->cancel);
    return f->stream || gp_fail_memory(g);
}

GP_GENERATOR(read, struct read, g, f)
{
    GP_BEGIN(g);
    for (; f->next < gp_max(f->paths.count, 1); f->next++) {
        GP_REQUIRE(g, next_stream(g, f));
        GP_YIELD(g, gp_pointer(f->stream));
    }
    GP_FINALLY(g);
    gp_stream_unref(f->stream);
    GP_END(g);
}

static const gp_option options[] = {
    {
        .name = "FILE",
        .help = "The files, in order; stdin for none or -.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct read, paths),
    },
    {0},
};

const gp_stage gp_read_stage = {
    .size = sizeof(gp_stage),
    .name = "read",
    .summary = "Reads files one after another, as one stream of records.",
    .example = "read orders.csv orders.csv.gz ! count",
    .takes = GP_FLOW_START,
    .yields = GP_FLOW_FILES,
    .traits = GP_STAGE_IMPLIED,
    .generator = &read_generator,
    .options = options,
};

gp_gen *gp_read_paths(const char *const *paths, size_t count)
{
    if (count == 0) {
        return gp_read_memory("", 0, "no file");
    }
    return gp_start_with(&gp_read_stage, NULL, (gp_words){paths, count});
}

gp_gen *gp_read(const char *path)
{
    return gp_read_paths(&path, 1);
}
