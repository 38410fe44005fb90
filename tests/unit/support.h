/* What the suites share. Each test runs in a process and an empty folder of its own. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "lib/base/buffer.h"
#include "lib/genpipe.h"

#include <check.h>

typedef struct suite_entry {
    const char *name;
    void (*add_tests)(TCase *tests);
    struct suite_entry *next;
} suite_entry;

void register_suite(suite_entry *entry);

/* Ends a suite's file: SUITE(name, tests) { tcase_add_test(tests, ...); } */
#define SUITE(name, tests)                                                                         \
    static void add_tests(TCase *);                                                                \
    __attribute__((constructor)) static void register_this_suite(void)                             \
    {                                                                                              \
        static suite_entry entry = {#name, add_tests, NULL};                                       \
        register_suite(&entry);                                                                    \
    }                                                                                              \
    static void add_tests(TCase *tests) /* NOLINT(bugprone-macro-parentheses) */

/* For loops: ck_assert_msg makes a system call even when it passes, and this does not. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg(__VA_ARGS__);                                                             \
        }                                                                                          \
    } while (0)

/* The fixture around every test. */
void start_test(void);
void end_test(void);

/* Every test gets the same sequence, unless TEST_SEED in the environment picks another. */
uint64_t random_bits(void);
size_t random_below(size_t limit);
#define RANDOM_ITEM(array) ((array)[random_below(GP_COUNT(array))])

/* Text that these return ends with a NUL and lasts until the test ends. */
const char *printed(const char *format, ...) GP_PRINTF(1, 2);
const char *text_of(gp_value value);
gp_value read_file(const char *path);
gp_value gzipped(gp_value bytes);

void write_file(const char *path, gp_value bytes);
void append(gp_buffer *buffer, gp_value bytes);
bool same_bytes(gp_value a, gp_value b);

static inline gp_value bytes_of(const gp_buffer *buffer)
{
    return gp_bytes(buffer->data, buffer->length);
}

typedef struct outcome {
    gp_value output;   /* what went to stdout */
    int code;          /* 0 for success */
    const char *error; /* "" for success */
    uint64_t skipped;
} outcome;

/* How a generator has ended, with no output. */
outcome outcome_of(gp_gen *g);

/* Runs a pipeline's text as the command would. */
outcome run_pipeline(const char *text);

/* Runs it and frees it. Returns its output, or "error: " and the message. */
const char *text_from(gp_gen *input);

/* What a pipeline prints; the test fails if the pipeline does. */
const char *output_of(const char *text);

/* What an expression prints, or "error: " and the message, for a CSV text with one record. */
const char *value_of(const char *expression, const char *csv);

#endif
