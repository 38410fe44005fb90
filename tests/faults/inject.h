/* Stands between the product and the system, and makes a chosen call go wrong. */
#ifndef TESTS_INJECT_H
#define TESTS_INJECT_H

#include <stdbool.h>

/* Bits, so that a fault can be in several kinds of call. */
enum {
    CALL_ALLOCATE = 1 << 0, /* malloc and its kin, in any library */
    CALL_OPEN = 1 << 1,     /* open, mkostemp, mkdir, pipe2 */
    CALL_INSPECT = 1 << 2,  /* stat, fstat, readlink, fchmod */
    CALL_READ = 1 << 3,
    CALL_WRITE = 1 << 4,
    CALL_CLOSE = 1 << 5,
    CALL_LINK = 1 << 6,
    CALL_RENAME = 1 << 7,
    CALL_THREAD = 1 << 8,
    CALL_MAP = 1 << 9 /* mmap, mremap, mprotect */
};

struct fault {
    const char *name;
    unsigned calls;
    int code;             /* the errno of the call; with 0 it goes ahead */
    bool is_short;        /* it moves only a part of its bytes */
    void (*happen)(void); /* if not NULL, this comes just before the call */
};

typedef struct injection {
    const struct fault *fault;
    long at;            /* how many such calls go well first */
    bool lasts;         /* later ones go wrong too; every other one, if they are to be retried */
    bool lacks_tmpfile; /* as on a file system with no O_TMPFILE */
} injection;

/* What the calling thread, and the threads that it started, did while an injection was on. */
struct tally {
    long calls; /* of the fault's kinds */
    long bytes_left_mapped;
    long threads_started;
    long threads_joined;
    long closed_twice;
};

void start_injecting(injection plan);
struct tally stop_injecting(void);

#endif
