/* The line is options for `parse tsv`. */
#include "tests/fuzz/tables.h"

/* libcsv must have a quote, so it gets one that no valid text holds. */
#define NEVER_IN_UTF8 0xFF

void fuzz(const fuzz_input *input)
{
    fuzz_table(input, &(table_format){.name = "tsv", .delimiter = '\t', .quote = NEVER_IN_UTF8});
}
