/* two-cells genpipe|libcsv FILE: reads the city and the quantity of each order, on one thread. */
#include "finish.h"
#include "libcsv_file.h"
#include "orders.h"

#include <inttypes.h>
#include <stdlib.h>

struct sums {
    uint64_t city_bytes;
    int64_t quantity;
};

static int pull_records(const char *path, struct sums *sums)
{
    gp_gen *orders = gp_pipe(gp_read(path), "--threads 1");
    GP_FOR_EACH_RECORD(order, orders) {
        int64_t quantity = 0;
        gp_value_int(gp_cell_at(order, ORDER_QTY), &quantity);
        sums->quantity += quantity;
        sums->city_bytes += gp_cell_at(order, ORDER_CITY).length;
    }
    return finish(orders);
}

struct position {
    struct sums *sums;
    size_t column;
    bool past_header;
};

static void on_cell(void *text, size_t length, void *context)
{
    struct position *at = context;
    if (at->column == ORDER_CITY && at->past_header) {
        at->sums->city_bytes += length;
    } else if (at->column == ORDER_QTY && at->past_header) {
        at->sums->quantity += strtol(text, NULL, 10);
    }
    at->column++;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    struct position *at = context;
    at->column = 0;
    at->past_header = true;
}

int main(int argc, char **argv)
{
    struct sums sums = {0};
    int status = 0;
    if (argc == 3 && strcmp(argv[1], "genpipe") == 0) {
        status = pull_records(argv[2], &sums);
    } else if (argc == 3 && strcmp(argv[1], "libcsv") == 0) {
        status = !parse_with_libcsv(argv[2], on_cell, on_row, &(struct position){.sums = &sums});
    } else {
        fputs("usage: two-cells genpipe|libcsv FILE\n", stderr);
        return 2;
    }
    printf("%" PRIu64 ",%" PRId64 "\n", sums.city_bytes, sums.quantity);
    return status;
}
