/* Feeding a file to libcsv, for the programs that genpipe is compared with. */
#ifndef BENCH_LIBCSV_FILE_H
#define BENCH_LIBCSV_FILE_H

#include <stdbool.h>
#include <stddef.h>

typedef void cell_callback(void *text, size_t length, void *context);
typedef void row_callback(int terminator, void *context);

/* Parses a plain or gzipped file. Each cell has a NUL after it. False, with a message on stderr,
 * if the file cannot be read. */
bool parse_with_libcsv(const char *path, cell_callback *on_cell, row_callback *on_row,
                       void *context);

#endif
