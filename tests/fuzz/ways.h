/* Ways to run a pipeline over bytes in memory, all of which must give the same. */
#ifndef FUZZ_WAYS_H
#define FUZZ_WAYS_H

#include "lib/simd/isa.h"
#include "tests/fuzz/support.h"

typedef struct way {
    gp_isa kernel;
    int threads;
    size_t block_size; /* 0 for the usual one */
    bool skips;        /* bad records: the same in the two ways of an input */
} way;

/* The plain kernel, one thread and one block. */
way simple_way(const fuzz_input *input);

/* The kernel, the threads and the small blocks that the input's hash picks. */
way other_way(const fuzz_input *input);

/* A pipeline that ends with `parse`. Run it before making another: the kernel is the process's. */
gp_gen *records_of(gp_value data, const char *parse_options, way how);

typedef struct outcome {
    gp_value output;
    int code;           /* 0 for success */
    const char *ending; /* the error, or else the count of skipped records and the warnings */
} outcome;

typedef enum detail {
    TEXTS,     /* the names and the cells' text */
    EVERYTHING /* kinds and lines too */
} detail;

/* These take over the pipeline. The output is a listing of its records, or what it writes. */
outcome listed(gp_gen *records, detail how_much);
outcome written(gp_gen *pipeline);

/* Running out of the budget excuses a difference, since threads take their part of it. */
void expect_same_outcome(outcome first, outcome second);

/* Reads the data in both ways, with the input's line as options. Returns the listing. */
outcome expect_same_records(const fuzz_input *input, const char *format);

#endif
