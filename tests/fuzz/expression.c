/* The line is an expression, and the data is its records, as CSV or JSON. */
#include "tests/fuzz/ways.h"

/* Enough to cross seams, and few enough that a slow regex or a huge text takes only seconds. */
#define MOST_DATA 256

static outcome mapped(const fuzz_input *input, way how)
{
    const char *assignment = printed("result = %s", input->line);
    return listed(gp_map(records_of(input->data, NULL, how), assignment), EVERYTHING);
}

static outcome filtered(const fuzz_input *input, const char *test)
{
    return listed(gp_filter(records_of(input->data, NULL, simple_way(input)), test), EVERYTHING);
}

/* A filter has short cuts that the same test does not get inside a call. */
static void expect_filter_to_agree_with_if(const fuzz_input *input)
{
    outcome bare = filtered(input, input->line);
    if (bare.code == 0) {
        outcome wrapped = filtered(input, printed("if(%s, true, false)", input->line));
        if (wrapped.code == 0) {
            expect_same(bare.output, wrapped.output, "filter keeps what if() takes for true");
        }
    }
}

void fuzz(const fuzz_input *input)
{
    if (input->data.length > MOST_DATA) {
        return;
    }
    outcome simple = mapped(input, simple_way(input));
    if (simple.code != GP_EUSAGE) {
        expect_same_outcome(simple, mapped(input, other_way(input)));
        expect_filter_to_agree_with_if(input);
    }
}
