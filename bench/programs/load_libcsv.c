/* load-libcsv JOB FILE: a program without generators. It loads the whole file, then does the job.
 *
 * The table is as compact as a plain one can be: all text in one array, and an offset a cell. */
#include "libcsv_file.h"
#include "orders.h"

#include <csv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct array {
    char *bytes;
    size_t length;
    size_t capacity;
};

struct table {
    struct array text;
    struct array offsets; /* of size_t, row after row */
    size_t width;
    size_t rows;
};

static void append(struct array *array, const void *bytes, size_t length)
{
    if (array->bytes == NULL || array->length + length > array->capacity) {
        array->capacity = 2 * (array->length + length);
        char *grown = realloc(array->bytes, array->capacity);
        if (grown == NULL) {
            perror("load-libcsv");
            exit(EXIT_FAILURE);
        }
        array->bytes = grown;
    }
    memcpy(array->bytes + array->length, bytes, length);
    array->length += length;
}

static void add_cell(void *text, size_t length, void *context)
{
    struct table *table = context;
    append(&table->offsets, &table->text.length, sizeof(size_t));
    append(&table->text, text, length + 1);
    if (table->rows == 0) {
        table->width++;
    }
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    struct table *table = context;
    table->rows++;
}

static const char *cell(const struct table *table, size_t row, size_t column)
{
    const size_t *offsets = (const void *)table->offsets.bytes;
    return table->text.bytes + offsets[row * table->width + column];
}

static void print_cell(const char *text, char after)
{
    csv_fwrite(stdout, text, strlen(text));
    putchar(after);
}

static void total_german_orders(const struct table *table)
{
    puts("id,city,total");
    for (size_t row = 1; row < table->rows; row++) {
        if (strcmp(cell(table, row, ORDER_COUNTRY), "DE") != 0) {
            continue;
        }
        double price = strtod(cell(table, row, ORDER_PRICE), NULL);
        if (price > 100) {
            print_cell(cell(table, row, ORDER_ID), ',');
            print_cell(cell(table, row, ORDER_CITY), ',');
            printf("%.2f\n", strtod(cell(table, row, ORDER_QTY), NULL) * price);
        }
    }
}

static void mark_strings_with_a_seven(const struct table *table)
{
    puts("text");
    for (size_t row = 1; row < table->rows; row++) {
        const char *text = cell(table, row, 0);
        if (strchr(text, '7') != NULL) {
            printf("processed-%s\n", text);
        }
    }
}

static void count_rows(const struct table *table)
{
    printf("%zu rows\n", table->rows);
}

static const struct job {
    const char *name;
    void (*run)(const struct table *table);
} jobs[] = {
    {"orders", total_german_orders},
    {"strings", mark_strings_with_a_seven},
    {"count", count_rows},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof jobs / sizeof jobs[0]; i++) {
        if (strcmp(argv[1], jobs[i].name) != 0) {
            continue;
        }
        struct table table = {0};
        bool loaded = parse_with_libcsv(argv[2], add_cell, end_row, &table);
        if (loaded) {
            jobs[i].run(&table);
        }
        free(table.text.bytes);
        free(table.offsets.bytes);
        return !loaded || fflush(stdout) != 0;
    }
    fputs("usage: load-libcsv orders|strings|count FILE\n", stderr);
    return 2;
}
