/* Several files as one stream: columns are matched by name, and missing ones are empty. */
#ifndef GP_CONFORM_H
#define GP_CONFORM_H

#include "lib/io/source.h"

/* Why the source's records cannot be given that schema, or NULL. The caller owns the error. */
const gp_error *gp_check_conformity(const gp_source *source, const gp_schema *schema,
                                    const char *stage);

/* For a source with a header, in an open stream. Adds its new names to *united, which starts as
 * NULL, and lays it out by those: so a column has one place and one spelling in every file. */
const gp_error *gp_unite(const gp_schema **united, gp_source *source, const char *stage);

/* Takes over a generator of records, and yields them with that schema, which it borrows.
 * If that is a shape, any other columns follow its own. It returns what the input does. */
gp_gen *gp_conform(gp_gen *records, const gp_schema *schema);

#endif
