/* Regular expressions, on PCRE2 with its JIT compiler. One belongs to one thread at a time.
 * The texts searched must be UTF-8, as cells are: that is not checked again. */
#ifndef GP_REGEX_H
#define GP_REGEX_H

#include "lib/expr/evaluate.h"

typedef struct gp_regex gp_regex;

/* An empty regex, freed when g ends. NULL if that has failed g. */
gp_regex *gp_regex_new(gp_gen *g);

/* Compiles the pattern, unless it is the one already there. If false, see gp_regex_problem;
 * here and below, running out of memory also fails the generator. */
bool gp_regex_set(gp_regex *regex, gp_value pattern, bool ignore_case);

/* 1 for a match at or after `from` and 0 for none. -1 means that the pattern ran into a limit,
 * which says nothing of a match: see gp_regex_problem. */
int gp_regex_find(gp_regex *regex, gp_value text, size_t from);

/* How many groups the pattern has. */
size_t gp_regex_groups(const gp_regex *regex);

/* What a group, or with 0 the pattern, has just matched in the text. Null if it took no part. */
gp_value gp_regex_group(const gp_regex *regex, gp_value text, size_t group);

/* Appends the text with every match replaced. If false, see gp_regex_problem. */
bool gp_regex_replace(gp_regex *regex, gp_value text, gp_value with, gp_buffer *out);

/* A plain part of the pattern, perhaps empty, that any text which matches must hold. */
gp_value gp_start_of_every_match(gp_value pattern);

const char *gp_regex_problem(const gp_regex *regex);

/* For a node whose second operand is a pattern: compiles it now if it is a constant. */
gp_builder gp_prepare_pattern;

/* The node's regex for this record, or NULL with the problem noted. */
gp_regex *gp_pattern_of(const gp_node *node, gp_program *program, gp_value pattern);

/* Notes the problem of the node's regex, and returns GP_INVALID. */
gp_value gp_pattern_failed(const gp_node *node, gp_program *program);

#endif
