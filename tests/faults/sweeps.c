/* Has the first, second, ... call of each kind go wrong, in each job. A run must then end as it
 * would have, or with that fault's error, and leave nothing behind. Leaks from the heap are for
 * LeakSanitizer to find. */
#include "tests/faults/inject.h"
#include "tests/faults/jobs.h"
#include "tests/faults/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of a slow job's calls, a sweep takes so many, spread at random, unless SWEEP_ALL is set. */
#define SAMPLED_ALLOCATIONS 24
#define SAMPLED_OTHERS 2

#define DESCRIPTORS_WATCHED 32
#define LONGEST_MESSAGE 400

static gp_gen *running;
static const char *first_input; /* or NULL */
static gp_value first_input_bytes;

static void cancel(void)
{
    gp_cancel(running);
}

/* At the end of a line if there is one, where the rest would pass for a whole file. */
static void shrink_input(void)
{
    const char *text = first_input_bytes.text;
    const char *line_end = first_input ? memrchr(text, '\n', first_input_bytes.length / 2) : NULL;
    EXPECT(!first_input || truncate(first_input, line_end ? line_end + 1 - text : 1) == 0,
           "cannot truncate");
}

static const struct trial {
    struct fault fault;
    int code; /* the error that a run may end with; with 0 it must not notice */
} trials[] = {
    {{"no memory", CALL_ALLOCATE, .code = ENOMEM}, ENOMEM},
    {{"no mapping", CALL_MAP, .code = ENOMEM}, ENOMEM},
    {{"no descriptor", CALL_OPEN, .code = EMFILE}, EMFILE},
    {{"failed stat", CALL_INSPECT, .code = EIO}, EIO},
    {{"failed read", CALL_READ, .code = EIO}, EIO},
    {{"full disk", CALL_WRITE | CALL_LINK, .code = ENOSPC}, ENOSPC},
    {{"failed close", CALL_CLOSE, .code = EIO}, EIO},
    {{"failed rename", CALL_RENAME, .code = EIO}, EIO},
    {{"no thread", CALL_THREAD, .code = ENOMEM}, 0},
    {{"short transfer", CALL_READ | CALL_WRITE, .is_short = true}, 0},
    {{"interruption", CALL_READ | CALL_WRITE, .code = EINTR}, 0},
    {{"would block", CALL_READ | CALL_WRITE, .code = EAGAIN}, 0},
    {{"shrinking input", CALL_READ, .happen = shrink_input}, EIO},
    {{"cancellation", CALL_OPEN | CALL_READ | CALL_WRITE | CALL_CLOSE, .happen = cancel},
     ECANCELED},
};

static const struct setting {
    int threads;
    bool lasts;
    bool lacks_tmpfile;
} settings[] = {{1, false, false}, {1, true, true}, {3, false, true}, {3, true, false}};

struct ending {
    int code;
    char message[LONGEST_MESSAGE]; /* the error, or else the first warning */
    uint64_t skipped;
    struct tally tally;
};

struct sweep {
    const struct job *job;
    const char *opening;
    gp_value right_output;
    struct ending right;
    size_t descriptors;
};

static size_t count_descriptors(void)
{
    size_t count = 0;
    for (int descriptor = 0; descriptor < DESCRIPTORS_WATCHED; descriptor++) {
        count += fcntl(descriptor, F_GETFD) >= 0;
    }
    return count;
}

static struct ending run(const struct sweep *sweep, injection plan)
{
    refill_stdin();
    EXPECT(ftruncate(STDOUT_FILENO, 0) == 0 && lseek(STDOUT_FILENO, 0, SEEK_SET) == 0, "no stdout");
    start_injecting(plan);
    gp_gen *pipeline = build_job(sweep->job, sweep->opening);
    running = pipeline;
    gp_run(pipeline);
    running = NULL;
    const gp_error *error = gp_error_of(pipeline);
    const char *message = error ? gp_error_message(error) : gp_warning(pipeline, 0);
    struct ending ending = {.code = gp_error_code(error), .skipped = gp_skipped(pipeline)};
    (void)snprintf(ending.message, sizeof ending.message, "%s", message ? message : "");
    gp_unref(pipeline);
    ending.tally = stop_injecting();
    if (plan.fault->happen == shrink_input && first_input) {
        write_file(first_input, first_input_bytes);
    }
    return ending;
}

static const char *check_error(const struct trial *trial, const struct ending *ending)
{
    if (ending->code != trial->code || trial->code == 0) {
        return "it ended in the wrong way";
    }
    const char *cause = trial->code == ENOMEM      ? "memory"
                        : trial->code == ECANCELED ? "cancel"
                        : trial->fault.happen      ? "shrank"
                                                   : strerror(trial->code);
    return strstr(ending->message, cause) ? NULL : "the message hides the cause";
}

/* What is wrong with a run, or NULL. */
static const char *judge(const struct sweep *sweep, const struct trial *trial,
                         const struct ending *ending)
{
    const struct tally *tally = &ending->tally;
    if (count_descriptors() != sweep->descriptors || tally->closed_twice > 0) {
        return "a descriptor was left open, or closed twice";
    }
    if (tally->bytes_left_mapped != 0 || tally->threads_joined != tally->threads_started) {
        return "a mapping or a thread was left";
    }
    survey files = survey_outputs();
    if (files.wrong) {
        return printed("%s is neither old nor new", files.wrong);
    }
    bool is_whole;
    if (!file_starts(STDOUT_FILENO, sweep->right_output, &is_whole)) {
        return "stdout is wrong";
    }
    if (ending->code == sweep->right.code && strcmp(ending->message, sweep->right.message) == 0) {
        bool is_complete =
            is_whole && files.old_files == 0 && ending->skipped == sweep->right.skipped;
        return is_complete || ending->code != 0 ? NULL : "it passed for complete";
    }
    if (files.new_files > 0 && trial->fault.calls != CALL_RENAME) {
        return "it failed, yet replaced a file";
    }
    return check_error(trial, ending);
}

static struct ending try_one(const struct sweep *sweep, const struct trial *trial, injection plan)
{
    struct ending ending = run(sweep, plan);
    const char *problem = judge(sweep, trial, &ending);
    EXPECT(!problem, "%s ! %s: %s %s call %ld: %s (%s)", sweep->opening, sweep->job->rest,
           trial->fault.name, plan.lasts ? "from" : "at", plan.at, problem, ending.message);
    return ending;
}

static void sweep_calls(const struct sweep *sweep, const struct trial *trial,
                        const struct setting *setting)
{
    injection plan = {&trial->fault, LONG_MAX, setting->lasts, setting->lacks_tmpfile};
    long calls = try_one(sweep, trial, plan).tally.calls;
    bool samples = (sweep->job->spills || sweep->job->is_slow) && !getenv("SWEEP_ALL");
    long sampled = trial->fault.calls == CALL_ALLOCATE ? SAMPLED_ALLOCATIONS : SAMPLED_OTHERS;
    long step = samples ? 1 + calls / sampled : 1;
    for (long first = 0; first < calls; first += step) {
        plan.at = first + (long)random_below(step);
        try_one(sweep, trial, plan);
    }
}

/* Spill files go among the outputs, so that one that stays is seen. */
static void prepare_folder(const struct job *job)
{
    ck_assert(mkdir("in", 0700) == 0 && mkdir("out", 0700) == 0);
    ck_assert(symlink("out/linked.csv", "link-to-out") == 0 && setenv("TMPDIR", "out", 1) == 0);
    write_inputs(job);
    const char *path = strstr(job->source, "in/");
    first_input = path ? printed("%.*s", (int)strcspn(path, " "), path) : NULL;
    first_input_bytes = path ? read_file(first_input) : gp_string("");
    int captured = memfd_create("stdout", 0);
    ck_assert(dup2(captured, STDOUT_FILENO) >= 0 && close(captured) == 0);
}

static const char *opening_of(const struct job *job, int threads)
{
    return printed("--threads %d %s %s", threads, job->options ? job->options : "", job->source);
}

START_TEST(any_call_may_go_wrong)
{
    const injection none = {.fault = &(const struct fault){0}};
    struct sweep sweep = {.job = &jobs[_i], .opening = opening_of(&jobs[_i], 3)};
    prepare_folder(sweep.job);
    sweep.right = run(&sweep, none);
    ck_assert_msg(sweep.right.code == sweep.job->code, "%s", sweep.right.message);
    ck_assert(!sweep.job->is_threaded || sweep.right.tally.threads_started > 0);
    sweep.right_output = read_file("/dev/stdout");
    sweep.descriptors = count_descriptors();
    learn_outputs();
    for (size_t i = 0; i < GP_COUNT(settings); i++) {
        sweep.opening = opening_of(sweep.job, settings[i].threads);
        for (size_t j = 0; j < GP_COUNT(trials); j++) {
            sweep_calls(&sweep, &trials[j], &settings[i]);
        }
    }
    ck_assert_int_eq(setenv("TMPDIR", "absent", 1), 0);
    ck_assert_int_eq(run(&sweep, none).code == ENOENT, sweep.job->spills);
}
END_TEST

/* A sweep over no calls would pass, as when the C library gives them names that are not wrapped. */
START_TEST(every_trial_has_calls_to_spoil)
{
    /* A padded quote takes a fiber, whose stack is mapped; stdin is a pipe, which may block. */
    const struct job job = {.source = "read in/many.csv.gz ! parse",
                            .rest =
                                "join - --on city ! join in/padded.csv --encoding latin1 --on id "
                                "! write out/a.csv"};
    const struct sweep sweep = {.job = &job, .opening = opening_of(&job, 3)};
    prepare_folder(sweep.job);
    for (size_t i = 0; i < GP_COUNT(trials); i++) {
        struct ending ending = run(&sweep, (injection){.fault = &trials[i].fault, .at = LONG_MAX});
        ck_assert_msg(ending.tally.calls > 0, "no call for: %s", trials[i].fault.name);
    }
}
END_TEST

START_TEST(every_stage_is_in_a_job)
{
    for (size_t i = 0; gp_builtin_stage(i); i++) {
        const char *name = gp_builtin_stage(i)->name;
        bool is_swept = false;
        for (const struct job *job = jobs; job < jobs + job_count; job++) {
            const char *text = printed("! %s ! %s ", job->source, job->rest);
            is_swept |= strstr(text, printed("! %s ", name)) != NULL;
        }
        ck_assert_msg(is_swept, "add a job with the stage %s to tests/faults/jobs.c", name);
    }
}
END_TEST

SUITE(sweeps, tests)
{
    tcase_add_test(tests, every_stage_is_in_a_job);
    tcase_add_test(tests, every_trial_has_calls_to_spoil);
    tcase_add_loop_test(tests, any_call_may_go_wrong, 0, (int)job_count);
}
