/* The parallel section: blocks go round a ring of lanes, and one generator yields what comes of
 * them in input order. With one thread there is one lane; with no parallel stages, lanes only read
 * and scan. While one compressed input is read, the other threads scout those after it. */
#ifndef GP_SECTION_H
#define GP_SECTION_H

#include "lib/io/blocks.h"
#include "lib/pipeline/plan.h"

/* For the parser: yields the records of all its blocks. */
gp_gen *gp_section_of_records(gp_gen *parser);

/* Takes over a parser that has announced its schema, and yields what these steps would if they
 * followed it. The steps are borrowed. */
gp_gen *gp_section(gp_gen *parser, gp_plan_step *steps, size_t count);

#endif
