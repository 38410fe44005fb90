/* read: a stream for each file, opened only when it is pulled. */
#include "lib/io/stream.h"
#include "lib/value/number.h"
#include "stages/registry.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

struct read {
    gp_words paths;
    size_t next;
    bool has_stdin;
    gp_stream *stream;

    /* With --part, the inputs are laid end to end and shared out by their stored sizes. */
    const char *part;
    bool is_parted;
    int64_t index; /* from 1 */
    int64_t parts;
    uint64_t *starts; /* of each input, and of what would follow the last */
    bool *is_filled;  /* for each input, whether it is a regular file with any bytes */
    bool has_header;  /* one of those has been opened, and was not blank */
};

static size_t count_inputs(const struct read *f)
{
    return gp_max(f->paths.count, 1);
}

/* NULL for stdin. */
static const char *path_of(const struct read *f, size_t input)
{
    const char *path = input < f->paths.count ? f->paths.items[input] : "-";
    return strcmp(path, "-") == 0 ? NULL : path;
}

/* An input of no known size counts as one byte, so that exactly one share has it. */
static bool measure_inputs(gp_gen *g, struct read *f)
{
    f->starts = gp_alloc(g, count_inputs(f) + 1, sizeof *f->starts);
    f->is_filled = gp_alloc(g, count_inputs(f), sizeof *f->is_filled);
    if (!f->starts || !f->is_filled) {
        return false;
    }
    for (size_t i = 0; i < count_inputs(f); i++) {
        struct stat status = {0};
        if (path_of(f, i) && stat(path_of(f, i), &status) != 0) {
            return gp_raise(g, gp_error_system(errno, path_of(f, i), "open"));
        }
        /* Only one share would see its header, so the shares could differ in their columns. */
        if (!S_ISREG(status.st_mode) && count_inputs(f) > 1) {
            return gp_fail(
                g, GP_EUSAGE,
                "--part shares out several inputs only if all are regular files, and %s is not",
                path_of(f, i) ? path_of(f, i) : "stdin");
        }
        uint64_t size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
        f->starts[i + 1] = f->starts[i] + gp_max(size, 1);
        f->is_filled[i] = size > 0;
    }
    return true;
}

/* Where so many parts end, among all the inputs. Rounding up gives the first byte to the first. */
static uint64_t overall_end_of_parts(const struct read *f, int64_t count)
{
    gp_int128 total = f->starts[count_inputs(f)];
    return (uint64_t)((total * count + f->parts - 1) / f->parts);
}

/* The same, within the next input. */
static uint64_t end_of_parts(const struct read *f, int64_t count)
{
    uint64_t end = overall_end_of_parts(f, count);
    return gp_min(gp_max(end, f->starts[f->next]), f->starts[f->next + 1]) - f->starts[f->next];
}

/* Every share reads the first header, so that all have the same columns. */
static bool is_needed(const struct read *f)
{
    return !f->is_parted || (!f->has_header && f->is_filled[f->next]) ||
           end_of_parts(f, f->index - 1) < end_of_parts(f, f->index);
}

static void mark_share(const struct read *f)
{
    gp_stream *stream = f->stream;
    stream->share_start = end_of_parts(f, f->index - 1);
    stream->share_end = end_of_parts(f, f->index);
    uint64_t size = f->starts[f->next + 1] - f->starts[f->next];
    stream->shared_size = stream->share_end - stream->share_start < size ? size : 0;
    if (stream->shared_size > 0) {
        stream->tally.reached = stream->share_start;
        stream->tally.end = stream->share_end;
    }
}

static void tell_watcher(gp_watch *watch, const struct read *f)
{
    for (size_t i = 0; watch->is_on && i < count_inputs(f); i++) {
        uint64_t size = gp_watch_size_up(watch, path_of(f, i), STDIN_FILENO);
        watch->total += f->is_parted ? 0 : size;
    }
    if (f->is_parted) {
        watch->total += overall_end_of_parts(f, f->index) - overall_end_of_parts(f, f->index - 1);
    }
}

/* Appending to the file that is being read would never end. */
static bool is_also_output(const gp_run_state *run, const char *path)
{
    return run->appended.inode != 0 &&
           gp_same_file(run->appended, gp_identify_file(path, STDIN_FILENO));
}

static bool next_stream(gp_gen *g, struct read *f)
{
    gp_run_state *run = gp_run_of(g);
    const char *path = path_of(f, f->next);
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
    if (!f->stream) {
        return gp_fail_memory(g);
    }
    f->stream->tally = gp_tally_for(&run->watch);
    if (f->is_parted) {
        mark_share(f);
    }
    return true;
}

GP_GENERATOR(read, struct read, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, !f->is_parted || measure_inputs(g, f));
    tell_watcher(&gp_run_of(g)->watch, f);
    for (; f->next < count_inputs(f); f->next++) {
        if (is_needed(f)) {
            GP_REQUIRE(g, next_stream(g, f));
            GP_YIELD(g, gp_pointer(f->stream));
            f->has_header |= f->is_parted && f->is_filled[f->next] && !f->stream->is_blank;
        }
    }
    GP_FINALLY(g);
    gp_stream_unref(f->stream);
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct read *f = frame;
    const char *slash = f->part ? strchr(f->part, '/') : NULL;
    if (slash) {
        gp_value_int(gp_span(GP_TEXT, f->part, (size_t)(slash - f->part)), &f->index);
        gp_value_int(gp_string(slash + 1), &f->parts);
    }
    f->is_parted |= f->part != NULL;
    return !f->is_parted || (f->index >= 1 && f->index <= f->parts) ||
           gp_fail(g, GP_EUSAGE, "--part must be K/N, with K from 1 to N, as in --part 2/8");
}

static const gp_option options[] = {
    {
        .name = "FILE",
        .help = "The files, in order; stdin for none or -.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(struct read, paths),
    },
    {
        .name = "--part",
        .value = "K/N",
        .help = "Yields only the K-th of N shares, from 1. In order, they are the whole input.",
        .offset = offsetof(struct read, part),
    },
    {0},
};

const gp_stage gp_read_stage = {
    .size = sizeof(gp_stage),
    .name = "read",
    .summary = "Reads files one after another, as one stream of records.",
    .example = "read orders.csv --part 1/2 ! count",
    .takes = GP_FLOW_START,
    .yields = GP_FLOW_FILES,
    .traits = GP_STAGE_IMPLIED,
    .generator = &read_generator,
    .options = options,
    .setup = setup,
};

gp_gen *gp_read_paths(const char *const *paths, size_t count)
{
    if (count == 0) {
        return gp_read_memory("", 0, "no file");
    }
    return gp_start_with(&gp_read_stage, NULL, (gp_words){paths, count});
}

gp_gen *gp_read_part(const char *const *paths, size_t count, int part, int parts)
{
    if (count == 0) {
        return gp_read_paths(paths, 0);
    }
    const struct read frame = {.is_parted = true, .index = part, .parts = parts};
    return gp_start_with(&gp_read_stage, &frame, (gp_words){paths, count});
}

gp_gen *gp_read(const char *path)
{
    return gp_read_paths(&path, 1);
}
