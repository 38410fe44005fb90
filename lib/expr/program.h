/* Compiled expressions. A program holds those of one stage, and evaluates them for one record at a
 * time on one thread. A value that it gives lasts until the next record. */
#ifndef GP_PROGRAM_H
#define GP_PROGRAM_H

#include "lib/record/columns.h"

#include <endian.h>

typedef struct gp_node gp_node;
typedef struct gp_program gp_program;

/* What is known of a node's value before it runs. Any of them may also be null. */
typedef enum gp_type {
    GP_TYPE_CELL, /* anything: its use decides */
    GP_TYPE_NULL,
    GP_TYPE_BOOL,
    GP_TYPE_NUMBER,
    GP_TYPE_TEXT,
    GP_TYPE_DATE
} gp_type;

typedef enum gp_node_form {
    GP_NODE_COLUMN,   /* the record's cell at column.index */
    GP_NODE_CONSTANT, /* constant */
    GP_NODE_COMPUTED  /* whatever evaluate returns */
} gp_node_form;

/* Returns GP_INVALID after saying why, through gp_problem or its kin. */
typedef gp_value gp_evaluator(const gp_node *node, gp_program *program);

struct gp_node {
    gp_node_form form;
    gp_type type;
    gp_evaluator *evaluate;
    gp_evaluator *calculate; /* optional: the same as a number, which may be a GP_WIDE */
    gp_node **operands;
    size_t count;
    gp_value constant;
    gp_column column;
    int variant;                   /* the evaluator's own: which operator, say */
    struct gp_parsed_cell *parsed; /* of a column that several nodes use */
    void *state;                   /* the evaluator's own: a compiled pattern, say */
    const struct gp_function *function;
    gp_value source;   /* its text, for messages */
    const char *whole; /* the expression that it is a part of */
    size_t height;
};

/* NAME = EXPR. Later expressions that read NAME get this value. */
typedef struct gp_assignment {
    gp_value name;
    gp_node *expression;
    gp_value value;
    struct gp_assignment *next;
} gp_assignment;

struct gp_program {
    const gp_record *record;
    const gp_schema *bound; /* the shape that columns were last found in */
    gp_arena scratch;       /* for the values of this record */
    uint64_t row;
    gp_gen *g;
    gp_arena code;
    const char *text;           /* the one being compiled */
    gp_assignment *assignments; /* in order */
    struct gp_reference *references;
    struct gp_reference *suspects;         /* see gp_watch_for_misquoting */
    const struct gp_family *own_functions; /* tried before the usual ones, or NULL */
    bool has_subject;                      /* whether `_` means `subject` */
    gp_value subject;
    gp_value subject_name;
    gp_buffer draft; /* see gp_draft */
    gp_buffer problem;
};

/* Prepares a zeroed program, which fails g when it must and is released when g ends. */
bool gp_keep_program(gp_gen *g, gp_program *program);

/* These borrow the text. A wrong expression fails g with GP_EUSAGE. */
gp_node *gp_compile(gp_program *program, const char *text);
gp_node *gp_compile_test(gp_program *program, const char *text);
bool gp_compile_assignments(gp_program *program, const char *text);

/* Compiles an argument of a call in another program, whose text it borrows. */
gp_node *gp_compile_again(gp_program *program, const gp_node *argument);

/* After g has failed: has its error point at that part of the whole text. Returns false. */
bool gp_point_at(gp_gen *g, const char *whole, gp_value part);

/* Finds the columns that all its expressions name. */
bool gp_bind_program(gp_program *program, const gp_schema *schema);

/* A name that gp_bind_program would not find in that schema, or null. */
gp_value gp_first_unknown_name(const gp_program *program, const gp_schema *schema);

/* Turns to the next record. False if that has failed g. */
GP_HOT_INLINE bool gp_program_next(gp_program *program, const gp_record *record)
{
    gp_arena_reset(&program->scratch);
    program->record = record;
    program->row++;
    return GP_LIKELY(record->schema == program->bound) || gp_bind_program(program, record->schema);
}

/* *to = value, for one that is about to be passed on. A compiler would store its kind and length
 * apart and load them together, which makes the processor wait. */
GP_HOT_INLINE void gp_store_value(gp_value *to, gp_value value)
{
    const uint64_t head = htole64(htole32(value.kind) | (uint64_t)htole32(value.length) << 32);
    memcpy(to, &head, sizeof head);
    to->integer = value.integer;
}

/* GP_INVALID calls for gp_reject_problem. */
GP_HOT_INLINE gp_value gp_evaluate(const gp_node *node, gp_program *program)
{
    if (node->form == GP_NODE_COLUMN) {
        return gp_read_cell(program->record, node->column.index);
    }
    return node->form == GP_NODE_CONSTANT ? node->constant : node->evaluate(node, program);
}

/* As gp_reject, for the record and the problem that evaluating met. */
bool gp_reject_problem(gp_program *program);

#endif
