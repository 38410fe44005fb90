/* Dates in a spelling that the user gives, with codes such as %d. Names are English. */
#ifndef GP_DATE_FORMAT_H
#define GP_DATE_FORMAT_H

#include "lib/base/buffer.h"
#include "lib/value/date.h"

/* NULL if the format will do, else the rest of a message that says why not. The next two functions
 * need one that will. */
const char *gp_why_not_a_date_format(gp_value format, bool for_reading);

/* False unless all of the text is a real date in that format. */
bool gp_parse_date_as(gp_value text, gp_value format, gp_civil *civil);

/* In UTC. False if memory ran out. */
bool gp_append_date_as(gp_buffer *out, gp_value date, gp_value format);

/* Reads Z, UTC, GMT or an offset such as +02:00, as seconds east of UTC. */
bool gp_parse_zone(gp_value text, int *offset);

#endif
