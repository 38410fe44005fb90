/* callbacks position|name FILE: the main job, with its filter and its map as C functions that find
 * cells by position or by name. */
#include "finish.h"
#include "orders.h"

static gp_value cell(const gp_record *order, size_t position, const char *name, const bool *by_name)
{
    return *by_name ? gp_cell(order, name) : gp_cell_at(order, position);
}

static bool is_dear_and_german(gp_gen *g, const gp_record *order, void *by_name)
{
    (void)g;
    gp_value country = cell(order, ORDER_COUNTRY, "country", by_name);
    if (country.length != 2 || memcmp(country.text, "DE", 2) != 0) {
        return false;
    }
    double price = 0;
    return gp_value_double(cell(order, ORDER_PRICE, "price", by_name), &price) && price > 100;
}

static gp_value total(gp_gen *g, const gp_record *order, void *by_name)
{
    int64_t quantity = 0;
    double price = 0;
    if (!gp_value_int(cell(order, ORDER_QTY, "qty", by_name), &quantity) ||
        !gp_value_double(cell(order, ORDER_PRICE, "price", by_name), &price)) {
        gp_reject(g, order, "the quantity or the price is not a number");
        return gp_invalid();
    }
    return gp_double((double)quantity * price);
}

int main(int argc, char **argv)
{
    bool by_name = argc == 3 && strcmp(argv[1], "name") == 0;
    if (argc != 3 || (!by_name && strcmp(argv[1], "position") != 0)) {
        fputs("usage: callbacks position|name FILE\n", stderr);
        return 2;
    }
    gp_gen *job = gp_read(argv[2]);
    job = gp_filter_with(job, is_dear_and_german, &by_name, GP_PARALLEL);
    job = gp_map_with(job, "total", total, &by_name, GP_PARALLEL);
    job = gp_select(job, "id,city,total");
    gp_run(job);
    return finish(job);
}
