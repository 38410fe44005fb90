/* Settling a file's dialect from its first rows, and whether the first is a header at all. */
#ifndef GP_CSV_DIALECT_H
#define GP_CSV_DIALECT_H

#include "stages/formats/csv/sample.h"
#include "stages/formats/format.h"

/* For a sample that has a first row. Completes the dialect, and leaves the sample measured by it,
 * with its delimiter as the only candidate. Returns an error that the caller owns, or NULL. */
const gp_error *gp_csv_settle_dialect(gp_csv_sample *sample, const gp_parse_options *options,
                                      gp_csv_dialect *dialect);

#endif
