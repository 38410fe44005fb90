/* The checks that CSV and TSV share. */
#ifndef FUZZ_TABLES_H
#define FUZZ_TABLES_H

#include "tests/fuzz/ways.h"

typedef struct table_format {
    const char *name;
    unsigned char delimiter;
    unsigned char quote;
} table_format;

/* Reads the data in two ways, compares it with libcsv if it is valid, and writes and reads it. */
void fuzz_table(const fuzz_input *input, const table_format *format);

#endif
