/* Errors. One is borrowed from the generator that failed, and lives as long as that does. */
#ifndef GENPIPE_ERROR_H
#define GENPIPE_ERROR_H

#include "api.h"

GP_DECLARATIONS_BEGIN

typedef struct gp_error gp_error;

/* An error's code is one of these, an errno value, or any other positive number of your own. */
enum {
    GP_EUSAGE = -1,  /* a wrong pipeline: an unknown stage, option or column, a bad expression */
    GP_EDATA = -2,   /* input that cannot be read on: a damaged stream, a bad header, a limit */
    GP_ERECORD = -3, /* one bad record, which --on-error skip would leave out */
    GP_EMISUSE = -4  /* a generator broke the protocol */
};

/* A place in a generator's source. The strings are static. */
typedef struct gp_level {
    const char *name;
    const char *file;
    int line;
} gp_level;

/* 0 for NULL. */
GP_API int gp_error_code(const gp_error *error);

/* "FILE:LINE: STAGE: what is wrong", less the parts that do not apply. Safe for a terminal. */
GP_API const char *gp_error_message(const gp_error *error);

/* The input that was being read, or NULL. */
GP_API const char *gp_error_file(const gp_error *error);

/* The line of that input, from 1, or 0. */
GP_API uint64_t gp_error_line(const gp_error *error);

/* The error that was being handled when this one was raised, or NULL. */
GP_API const gp_error *gp_error_cause(const gp_error *error);

/* The generators that the error has left, outermost first. Fills at most `capacity` levels and
 * returns how many there are. */
GP_API size_t gp_error_trace(const gp_error *error, gp_level *levels, size_t capacity);

GP_DECLARATIONS_END

#endif
