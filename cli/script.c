#include "cli/script.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* So that a data file, given by mistake, is refused at once. */
#define MOST_MIB 1
#define MOST_BYTES (MOST_MIB * GP_MIB)

/* The text has room for one byte more than a file may have. */
static const gp_error *load(const char *path, char *text)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        return gp_error_system(errno, path, "open");
    }
    size_t length = fread(text, 1, MOST_BYTES + 1, file);
    const gp_error *error = ferror(file) ? gp_error_system(errno, path, "read") : NULL;
    (void)fclose(file);
    if (!error && (length > MOST_BYTES || memchr(text, '\0', length))) {
        error = gp_error_new(GP_EUSAGE, (gp_place){.file = path},
                             "-f takes a pipeline, as text of at most %d MiB (data is read with: "
                             "read FILE)",
                             MOST_MIB);
    }
    return error;
}

const gp_error *read_script(const char *path, gp_arena *arena, gp_words *words)
{
    static const char bom[] = GP_BOM;
    char *text = calloc(MOST_BYTES + 1, 1);
    const gp_error *error = text ? load(path, text) : gp_error_no_memory();
    if (text && !error) {
        size_t start = strncmp(text, bom, strlen(bom)) == 0 ? strlen(bom) : 0;
        *words = (gp_words){0};
        error = gp_split_words(text + start, arena, words);
        error = error ? gp_error_in_file(error, path) : NULL;
    }
    free(text);
    return error;
}
