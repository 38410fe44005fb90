#include "libcsv_file.h"

#include <csv.h>
#include <stdio.h>
#include <zlib.h>

enum {
    CHUNK_BYTES = 64 * 1024
};

bool parse_with_libcsv(const char *path, cell_callback *on_cell, row_callback *on_row,
                       void *context)
{
    gzFile file = gzopen(path, "rb");
    if (file == NULL) {
        perror(path);
        return false;
    }
    struct csv_parser parser;
    bool parsed = csv_init(&parser, CSV_APPEND_NULL) == 0;
    char chunk[CHUNK_BYTES];
    int length = 0;
    while (parsed && (length = gzread(file, chunk, sizeof chunk)) > 0) {
        size_t used = csv_parse(&parser, chunk, (size_t)length, on_cell, on_row, context);
        parsed = used == (size_t)length;
    }
    parsed = parsed && length == 0 && csv_fini(&parser, on_cell, on_row, context) == 0;
    csv_free(&parser);
    if (gzclose(file) != Z_OK || !parsed) {
        fprintf(stderr, "%s: damaged, or not CSV\n", path);
        return false;
    }
    return true;
}
