/* All that the command knows by name: stages, their options, and functions. */
#ifndef GP_CLI_CATALOG_H
#define GP_CLI_CATALOG_H

#include "lib/expr/function.h"
#include "lib/genpipe/pipeline.h"

/* NULL if there is none. */
const gp_stage *stage_named(const char *name);

/* The rows of a table, with those of its groups in their place. NULL past the last. */
const gp_option *option_at(const gp_option *table, size_t index);

/* The options that come before the first stage: the pipeline's, then the command's. */
const gp_option *leading_option_at(size_t index);

static inline bool is_argument(const gp_option *option)
{
    return option->name[0] != '-';
}

/* Whether its value names a file. */
bool takes_file(const gp_option *option);

struct listed_function {
    const gp_function *function; /* NULL past the last */
    const gp_family *family;
    bool in_aggregate;
    bool in_window;
};

/* Each function once, family by family. */
struct listed_function function_at(size_t index);

#endif
