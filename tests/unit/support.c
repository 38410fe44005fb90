#include "tests/unit/support.h"

#include "lib/base/arena.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

static gp_arena arena;
static unsigned short random_state[3];

void start_test(void)
{
    char folder[] = "test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    const char *seed = getenv("TEST_SEED");
    unsigned long long bits = seed ? strtoull(seed, NULL, 0) : 1;
    memcpy(random_state, &bits, sizeof random_state);
}

void end_test(void)
{
    gp_arena_free(&arena);
    ck_assert_int_eq(chdir(".."), 0);
}

uint64_t random_bits(void)
{
    uint64_t high = (uint32_t)jrand48(random_state);
    return high << 32 | (uint32_t)jrand48(random_state);
}

size_t random_below(size_t limit)
{
    return (size_t)(erand48(random_state) * (double)limit);
}

static char *take(size_t length)
{
    char *room = gp_arena_zeros(&arena, length + 1, 1);
    EXPECT(room, "out of memory");
    return room;
}

const char *text_of(gp_value value)
{
    gp_spelling room;
    gp_value text = gp_value_text(value, &room);
    return text.length > 0 ? memcpy(take(text.length), text.text, text.length) : "";
}

const char *printed(const char *format, ...)
{
    gp_buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    bool done = gp_buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    EXPECT(done, "out of memory");
    const char *text = text_of(bytes_of(&buffer));
    gp_buffer_free(&buffer);
    return text;
}

void append(gp_buffer *buffer, gp_value bytes)
{
    EXPECT(gp_buffer_append(buffer, bytes.text, bytes.length), "out of memory");
}

bool same_bytes(gp_value a, gp_value b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

static gp_value read_and_close(int descriptor)
{
    struct stat status;
    EXPECT(fstat(descriptor, &status) == 0, "a file is missing");
    char *text = take(status.st_size);
    EXPECT(pread(descriptor, text, status.st_size, 0) == status.st_size, "a read was short");
    close(descriptor);
    return gp_bytes(text, status.st_size);
}

gp_value read_file(const char *path)
{
    return read_and_close(open(path, O_RDONLY));
}

/* A new file each time: some file systems flush one that has been truncated when it is closed. */
void write_file(const char *path, gp_value bytes)
{
    unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT, 0600);
    EXPECT(write(descriptor, bytes.text, bytes.length) == bytes.length, "cannot write %s", path);
    close(descriptor);
}

gp_value gzipped(gp_value bytes)
{
    z_stream stream = {.next_in = (const Bytef *)bytes.text, .avail_in = bytes.length};
    int status =
        deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    EXPECT(status == Z_OK, "cannot start deflating");
    stream.avail_out = deflateBound(&stream, bytes.length);
    char *room = take(stream.avail_out);
    stream.next_out = (Bytef *)room;
    EXPECT(deflate(&stream, Z_FINISH) == Z_STREAM_END, "cannot deflate");
    deflateEnd(&stream);
    return gp_bytes(room, stream.total_out);
}

outcome outcome_of(gp_gen *g)
{
    const gp_error *error = gp_error_of(g);
    return (outcome){
        .code = gp_error_code(error),
        .error = error ? printed("%s", gp_error_message(error)) : "",
        .skipped = gp_skipped(g),
    };
}

outcome run_pipeline(const char *text)
{
    int capture = memfd_create("stdout", 0);
    int original = dup(STDOUT_FILENO);
    EXPECT(capture >= 0 && original >= 0 && dup2(capture, STDOUT_FILENO) >= 0, "cannot redirect");
    gp_gen *pipeline = gp_pipeline(text);
    gp_run(pipeline);
    outcome result = outcome_of(pipeline);
    gp_unref(pipeline);
    dup2(original, STDOUT_FILENO);
    close(original);
    result.output = read_and_close(capture);
    return result;
}

const char *output_of(const char *text)
{
    outcome result = run_pipeline(text);
    EXPECT(result.code == 0, "%s failed: %s", text, result.error);
    return result.output.text;
}

const char *value_of(const char *expression, const char *csv)
{
    write_file("record.csv", gp_string(csv));
    const char *words[] = {"read", "record.csv", "!", "map", printed("result = %s", expression)};
    gp_gen *pipeline = gp_pipeline_argv(GP_COUNT(words), words);
    gp_status status = gp_next(pipeline);
    EXPECT(status != GP_DONE, "there is no record in %s", csv);
    const char *value = status == GP_ITEM
                            ? text_of(gp_cell(gp_current(pipeline).record, "result"))
                            : printed("error: %s", gp_error_message(gp_error_of(pipeline)));
    gp_unref(pipeline);
    return value;
}

const char *text_from(gp_gen *input)
{
    char *data;
    size_t size;
    gp_gen *job = gp_write_memory(input, &data, &size);
    bool done = gp_run(job) == GP_DONE;
    ck_assert_int_eq(data != NULL, done);
    const char *text =
        done ? printed("%s", data) : printed("error: %s", gp_error_message(gp_error_of(job)));
    free(data);
    gp_unref(job);
    return text;
}
