/* The line is options for `parse`, and the data is read both as json and as jsonl. */
#include "lib/json/check.h"
#include "tests/fuzz/json_grammar.h"
#include "tests/fuzz/ways.h"

/* Returns whether the text is one sound value. */
static bool expect_one_verdict(gp_value text)
{
    gp_json_check plain = gp_json_check_text(GP_ISA_PLAIN, text);
    for (gp_isa isa = GP_ISA_PLAIN + 1; isa < GP_ISA_COUNT; isa++) {
        if (gp_isa_is_usable(isa)) {
            gp_json_check other = gp_json_check_text(isa, text);
            expect(other.fault == plain.fault && other.fault_at == plain.fault_at,
                   "the same fault from every kernel");
        }
    }
    bool sound = plain.fault == GP_JSON_SOUND;
    if (plain.fault != GP_JSON_LONE_SURROGATE && plain.fault != GP_JSON_TOO_DEEP) {
        expect(sound == (follows_json_grammar(text) && is_utf8(text)), "the grammar's verdict");
    }
    return sound;
}

static void expect_round_trip(const fuzz_input *input, const char *options)
{
    way simple = simple_way(input);
    outcome before = listed(records_of(input->data, options, simple), TEXTS);
    outcome copy = written(gp_format(records_of(input->data, options, other_way(input)), "json"));
    expect(copy.code == 0 && follows_json_grammar(copy.output), "JSON is written");
    outcome after = listed(records_of(copy.output, "json", simple), TEXTS);
    expect_same(before.output, after.output, "what was written is read back");
}

static void expect_same_table(const fuzz_input *input, const char *options)
{
    outcome first = written(gp_format(records_of(input->data, options, simple_way(input)), "csv"));
    outcome second = written(gp_format(records_of(input->data, options, other_way(input)), "csv"));
    expect_same_outcome(first, second);
}

void fuzz(const fuzz_input *input)
{
    bool sound = expect_one_verdict(input->data);
    const char *formats[] = {"json", "jsonl"};
    for (size_t i = 0; i < GP_COUNT(formats); i++) {
        outcome read = expect_same_records(input, formats[i]);
        if (i == 0 && sound && *input->line == '\0') {
            expect_same(gp_string("0 skipped"), gp_string(read.ending), "a sound value is read");
        }
        if (read.code == 0) {
            const char *options = printed("%s %s", formats[i], input->line);
            expect_round_trip(input, options);
            expect_same_table(input, options);
        }
    }
}
