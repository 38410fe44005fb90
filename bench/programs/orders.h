/* The columns of make-data's orders that the benchmarks read. */
#ifndef BENCH_ORDERS_H
#define BENCH_ORDERS_H

enum {
    ORDER_ID = 0,
    ORDER_COUNTRY = 4,
    ORDER_CITY = 5,
    ORDER_QTY = 7,
    ORDER_PRICE = 8
};

#endif
