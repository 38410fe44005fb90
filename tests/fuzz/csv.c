/* The line is options for `parse csv`. */
#include "tests/fuzz/tables.h"

void fuzz(const fuzz_input *input)
{
    fuzz_table(input, &(table_format){.name = "csv", .delimiter = ',', .quote = '"'});
}
