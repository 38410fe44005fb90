/* The parallel section: blocks go round a ring of lanes, and one generator yields what comes of
 * them in input order. A lane holds a block and its own copy of the stages that follow the parser.
 * With one thread there is one lane; with no such stages, lanes only read and scan. */
#ifndef GP_SECTION_H
#define GP_SECTION_H

#include "lib/io/blocks.h"
#include "lib/pipeline/plan.h"

/* For the parser: yields the records of all its blocks. */
gp_gen *gp_section_of_records(gp_gen *parser, gp_blocks *blocks);

/* Takes over a parser that has announced its schema, and yields what these steps would if they
 * followed it. The steps are borrowed. */
gp_gen *gp_section(gp_gen *parser, gp_plan_step *steps, size_t count);

/* Where the notices of a lane's bad records go. */
gp_buffer *gp_lane_notices(struct gp_lane *lane);
void gp_lane_send_notices_to(struct gp_lane *lane, gp_buffer *out);

#endif
