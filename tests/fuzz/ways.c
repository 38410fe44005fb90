#include "tests/fuzz/ways.h"

#include "lib/record/record.h"
#include "tests/unit/resize.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define MOST_THREADS 3
#define MOST_BLOCKS 40 /* on threads, for which each costs a hand-over */

way simple_way(const fuzz_input *input)
{
    return (way){.kernel = GP_ISA_PLAIN, .threads = 1, .skips = input->hash & 1};
}

static size_t pick(uint64_t *bits, size_t choices)
{
    size_t choice = *bits % choices;
    *bits /= choices;
    return choice;
}

way other_way(const fuzz_input *input)
{
    uint64_t bits = input->hash >> 1;
    way how = simple_way(input);
    how.kernel = (gp_isa)pick(&bits, GP_ISA_COUNT);
    how.threads = 1 + (int)pick(&bits, MOST_THREADS);
    size_t least = how.threads > 1 ? 1 + input->data.length / MOST_BLOCKS : 1;
    size_t spread = pick(&bits, 2) ? 8 : 1 + input->data.length;
    how.block_size = least + pick(&bits, spread);
    return how;
}

gp_gen *records_of(gp_value data, const char *parse_options, way how)
{
    setenv("GENPIPE_KERNEL", gp_isa_name(how.kernel), 1);
    const char *settings = printed("--memory 32M --arg given=7 --threads %d --on-error %s",
                                   how.threads, how.skips ? "skip" : "fail");
    gp_gen *source = gp_pipe(gp_read_memory(data.text, data.length, "input"), settings);
    gp_gen *records = gp_parse(source, parse_options);
    return how.block_size > 0 ? in_blocks_of(records, how.block_size, true) : records;
}

static void expect_fit_for_a_terminal(const char *message)
{
    expect(*message != '\0' && is_utf8(gp_string(message)), "a message in UTF-8");
    for (const char *at = message; *at != '\0'; at++) {
        expect((unsigned char)*at >= ' ', "a message without control characters");
    }
}

static outcome end_of(gp_gen *pipeline, const gp_buffer *output)
{
    const gp_error *error = gp_error_of(pipeline);
    outcome result = {.output = bytes_of(output), .code = gp_error_code(error)};
    expect(result.code != GP_EMISUSE, "every stage keeps to the protocol");
    gp_buffer *ending = new_buffer();
    if (error) {
        expect(gp_buffer_printf(ending, "%s", gp_error_message(error)), "memory");
    } else {
        expect(gp_buffer_printf(ending, "%" PRIu64 " skipped", gp_skipped(pipeline)), "memory");
        for (size_t i = 0; gp_warning(pipeline, i); i++) {
            expect(gp_buffer_printf(ending, "; %s", gp_warning(pipeline, i)), "memory");
        }
    }
    result.ending = ending->data;
    expect_fit_for_a_terminal(result.ending);
    gp_unref(pipeline);
    return result;
}

static void list_record(gp_buffer *listing, const gp_record *record, detail how_much)
{
    const gp_schema *schema = gp_record_schema(record);
    if (how_much == EVERYTHING) {
        expect(gp_buffer_printf(listing, "%" PRIu64 ":", gp_record_line(record)), "memory");
    }
    for (size_t i = 0; i < gp_schema_width(schema); i++) {
        gp_value cell = gp_cell_at(record, i);
        gp_spelling room;
        expect(gp_is_cell(cell), "a value that a cell may hold");
        append(listing, gp_schema_name(schema, i));
        append(listing, gp_string("=<"));
        append(listing, gp_value_text(cell, &room));
        append(listing, gp_string(">"));
        if (how_much == EVERYTHING) {
            expect(gp_buffer_put(listing, (char)('A' + cell.kind)), "memory");
        }
        append(listing, gp_string(" "));
    }
    append(listing, gp_string("\n"));
}

outcome listed(gp_gen *records, detail how_much)
{
    gp_buffer *listing = new_buffer();
    GP_FOR_EACH_RECORD(record, records) {
        list_record(listing, record, how_much);
    }
    return end_of(records, listing);
}

outcome written(gp_gen *pipeline)
{
    char *data = NULL;
    size_t size = 0;
    gp_gen *job = gp_write_memory(pipeline, &data, &size);
    bool done = gp_run(job) == GP_DONE;
    expect(done == (data != NULL), "output after a clean end, and only then");
    gp_buffer *output = new_buffer();
    append(output, gp_bytes(data, size));
    free(data);
    return end_of(job, output);
}

/* Such a record is refused as soon as a block shows it, before all that is wrong with it is known.
 */
static bool met_long_record(outcome result)
{
    return result.code == GP_EDATA && strstr(result.ending, "a record is longer than the limit");
}

void expect_same_outcome(outcome first, outcome second)
{
    bool both_failed = first.code != 0 && second.code != 0;
    if (first.code == ENOMEM || second.code == ENOMEM ||
        (both_failed && (met_long_record(first) || met_long_record(second)))) {
        return;
    }
    expect_same(gp_string(first.ending), gp_string(second.ending), "the same ending both ways");
    expect_same(first.output, second.output, "the same output both ways");
}

outcome expect_same_records(const fuzz_input *input, const char *format)
{
    const char *options = printed("%s %s", format, input->line);
    outcome simple = listed(records_of(input->data, options, simple_way(input)), EVERYTHING);
    if (simple.code != GP_EUSAGE) {
        gp_gen *other = records_of(input->data, options, other_way(input));
        expect_same_outcome(simple, listed(other, EVERYTHING));
    }
    return simple;
}
