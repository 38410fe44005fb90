/* Functions are rows in tables, one table a family. Help and the reference come from the rows. */
#ifndef GP_FUNCTION_H
#define GP_FUNCTION_H

#include "lib/expr/evaluate.h"

#define GP_MAX_PARAMETERS 3
#define GP_ANY_NUMBER_OF SIZE_MAX

/* What an argument is converted to before `apply` sees it. If one of the last five is null, so is
 * the result. */
typedef enum gp_parameter {
    GP_TAKES_ANY,
    GP_TAKES_TEXT,
    GP_TAKES_TEXT_OR_NULL,
    GP_TAKES_NUMBER,
    GP_TAKES_DOUBLE,
    GP_TAKES_INTEGER,
    GP_TAKES_DATE
} gp_parameter;

/* One call: node->count says how many arguments there are. */
typedef struct gp_call {
    gp_program *program;
    const gp_node *node;
    gp_value arguments[GP_MAX_PARAMETERS];
} gp_call;

typedef struct gp_function {
    const char *name;
    const char *usage;
    const char *summary;
    const char *example; /* an expression... */
    const char *result;  /* ...and what it prints */
    bool example_reads;  /* it is at the last record of numbers.csv, whose n is 1, 2, 3, 4 */
    size_t least;
    size_t most;
    gp_type returns;
    gp_parameter takes[GP_MAX_PARAMETERS];

    /* One of these two: `evaluate` if it decides which arguments to evaluate, or takes many. */
    gp_value (*apply)(const gp_call *call);
    gp_evaluator *evaluate;

    /* Optional: one element of the array that `apply` would give, or null. */
    gp_value (*element)(const gp_call *call, size_t index);

    gp_builder *prepare; /* optional, at compile time */
    const void *detail;  /* for that to use */
} gp_function;

typedef struct gp_family {
    const char *name;
    const gp_function *functions;
    size_t count;
} gp_family;

extern const gp_family gp_logic_functions;
extern const gp_family gp_number_functions;
extern const gp_family gp_text_functions;
extern const gp_family gp_regex_functions;
extern const gp_family gp_date_functions;
extern const gp_family gp_json_functions;
extern const gp_family gp_place_functions;

/* Ends with NULL. */
extern const gp_family *const gp_function_families[];

/* Completes a node whose operands are the arguments. */
bool gp_build_call(gp_program *program, gp_node *node, gp_value name);

/* Completes a path such as split(x, " ")[1] so that no array is made. False if it is none such. */
bool gp_build_element(gp_node *path);

/* A record error that names the argument and its value. */
gp_value gp_wrong_argument(const gp_call *call, size_t index, const char *why);

/* Whether the node is text(x), which may be put in order whatever it looks like. */
bool gp_forces_text(const gp_node *node);

/* Compares two values as two cells are, for a node with two operands and a set of gp_relation. */
gp_value gp_compare_cells(const gp_node *node, gp_program *program, gp_value a, gp_value b);

#endif
