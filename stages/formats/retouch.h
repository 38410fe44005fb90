/* parse --null and --decimal-comma, for the records of any format. */
#ifndef GP_RETOUCH_H
#define GP_RETOUCH_H

#include "stages/formats/format.h"

/* A source's `retouch`, whose context is its gp_parse_options. */
gp_gen *gp_retouch(gp_gen *records, const void *options);

#endif
