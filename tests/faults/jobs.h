/* The pipelines that are swept. Together they hold every stage. */
#ifndef TESTS_JOBS_H
#define TESTS_JOBS_H

#include "tests/unit/support.h"

/* A job reads from the folder "in", or stdin, and writes to the folder "out", or stdout. */
struct job {
    const char *options;
    const char *source; /* if it ends with a bare `parse`, it is read in small blocks */
    gp_gen *(*extend)(gp_gen *source); /* or NULL */
    const char *rest;
    bool spills;
    bool is_slow;
    bool is_threaded; /* it is sure to start a worker, if it may */
    int code;         /* of the error that it is meant to end with */
};

extern const struct job jobs[];
extern const size_t job_count;

/* Makes the files that the job names. */
void write_inputs(const struct job *job);

/* Gives stdin its bytes afresh, in a pipe. */
void refill_stdin(void);

/* Allocates only as the product does. `opening` is the run's options and the job's source. */
gp_gen *build_job(const struct job *job, const char *opening);

#endif
