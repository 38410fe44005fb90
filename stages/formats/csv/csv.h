/* The parts of the CSV format. */
#ifndef GP_CSV_H
#define GP_CSV_H

#include "stages/formats/format.h"

const gp_error *gp_csv_open(gp_source *source, const gp_parse_options *options);

#endif
