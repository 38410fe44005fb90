/* What operators and functions are written with. */
#ifndef GP_EVALUATE_H
#define GP_EVALUATE_H

#include "lib/base/text.h"
#include "lib/expr/program.h"
#include "lib/value/arithmetic.h"
#include "lib/value/date.h"

/* Each of these notes a record error and returns GP_INVALID. */
gp_value gp_problem(gp_program *program, const char *format, ...) GP_PRINTF(2, 3);
gp_value gp_wrong_value(gp_program *program, const gp_node *node, gp_value value, const char *why);
gp_value gp_not_a_number(gp_program *program, const gp_node *node, gp_value value);

/* Appends what would mend a value that is no number, in brackets, if anything is known to. */
bool gp_append_number_fix(gp_buffer *out, gp_value value, bool is_cell);

/* Fails the generator, whatever the error policy, and returns GP_INVALID. */
gp_value gp_out_of_memory(gp_program *program);

/* The slower parts of gp_as_text and gp_as_integer. */
gp_value gp_print_as_text(gp_program *program, gp_value value);
gp_value gp_convert_to_integer(gp_program *program, const gp_node *node, gp_value value);

/* These convert the value of a node. Each gives that kind, null, or GP_INVALID with the problem
 * noted, and passes GP_INVALID on. Text is never null: it is "". */
GP_HOT_INLINE gp_value gp_as_text(gp_program *program, gp_value value)
{
    return GP_LIKELY(gp_has_text(value)) ? gp_span(GP_STRING, value.text, value.length)
                                         : gp_print_as_text(program, value);
}

GP_HOT_INLINE gp_value gp_as_integer(gp_program *program, const gp_node *node, gp_value value)
{
    return value.kind == GP_INT ? value : gp_convert_to_integer(program, node, value);
}

gp_value gp_as_truth(gp_program *program, const gp_node *node, gp_value value);

/* If the value is a text, this also fills *civil with the date as it is written. */
gp_value gp_as_date(gp_program *program, const gp_node *node, gp_value value, gp_civil *civil);

GP_HOT_INLINE gp_value gp_as_number(gp_program *program, const gp_node *node, gp_value value)
{
    gp_value number = gp_to_number(value);
    return GP_LIKELY(number.kind != GP_INVALID) ? number : gp_not_a_number(program, node, value);
}

/* It may be a GP_WIDE, which lasts until the node is next evaluated. */
GP_HOT_INLINE gp_value gp_number_of(const gp_node *node, gp_program *program)
{
    if (node->calculate) {
        return node->calculate(node, program);
    }
    return gp_as_number(program, node, gp_evaluate(node, program));
}

GP_HOT_INLINE gp_value gp_truth_of(const gp_node *node, gp_program *program)
{
    gp_value value = gp_evaluate(node, program);
    return GP_LIKELY(value.kind == GP_BOOL) ? value : gp_as_truth(program, node, value);
}

/* A copy of the value whose text lasts until the next record. */
gp_value gp_kept(gp_program *program, gp_value value);

/* An empty buffer, in which to write a text of unknown length. Evaluate nothing until it is done.
 */
static inline gp_buffer *gp_draft(gp_program *program)
{
    program->draft.length = 0;
    return &program->draft;
}

/* The draft, kept until the next record. If it is not `complete`, memory has run out. */
gp_value gp_drafted(gp_program *program, gp_kind kind, bool complete);

gp_value gp_unusual_answer(gp_program *program, const gp_node *node, gp_value result);

/* Turns what arithmetic.h returned into the value of the node. */
GP_HOT_INLINE gp_value gp_answer(gp_program *program, const gp_node *node, gp_value result)
{
    return GP_LIKELY(result.kind <= GP_DOUBLE) ? result : gp_unusual_answer(program, node, result);
}

/* ---- Making nodes. Each returns NULL, or false, after failing the generator. ---- */

gp_node *gp_node_new(gp_program *program, gp_value source, gp_node *const *operands, size_t count);
gp_node *gp_constant_node(gp_program *program, gp_value source, gp_value constant, gp_type type);

/* Makes the node read the column, or the earlier assignment, with that name. */
bool gp_refer(gp_program *program, gp_node *node, gp_value name);

/* For a node that is the operand of several others. */
bool gp_will_read_often(gp_program *program, gp_node *node);

/* Undoes gp_refer for the nodes within that stretch of the source, which will never run. */
void gp_forget_references(gp_program *program, gp_value source);

/* "WHAT, in: SOURCE", as a wrong command. */
bool gp_fail_compiling(gp_program *program, const gp_node *node, const char *format, ...)
    GP_PRINTF(3, 4);

typedef enum gp_relation {
    GP_LESS = 1,
    GP_EQUAL = 2,
    GP_GREATER = 4,
    GP_UNEQUAL = GP_LESS | GP_GREATER
} gp_relation;

/* Each completes a node whose operands and variant are set. */
typedef bool gp_builder(gp_program *program, gp_node *node);
gp_builder gp_build_arithmetic; /* the variant is a gp_operation */
gp_builder gp_build_negation;
gp_builder gp_build_junction; /* the variant is the truth that settles it: true for `or` */
gp_builder gp_build_not;
gp_builder gp_build_coalesce;
gp_builder gp_build_test;
gp_builder gp_build_path;       /* the second operand is a constant: the steps */
gp_builder gp_build_comparison; /* the variant is a set of gp_relation */
gp_builder gp_build_match;      /* the variant is whether a match is wanted */

/* SQL puts a name in double quotes, which here make a text. A node is taken for that slip, when it
 * is bound, if it has only constant operands and the first spells a column's name that needs
 * quoting. */
bool gp_watch_for_misquoting(gp_program *program, gp_node *node);
bool gp_fail_misquoted(gp_program *program, const gp_node *node, gp_value name);

/* The type of a value that may come from either of two nodes. */
gp_type gp_common_type(gp_type a, gp_type b);

static inline bool gp_is_text_literal(const gp_node *node)
{
    return node->form == GP_NODE_CONSTANT && node->type == GP_TYPE_TEXT;
}

#endif
