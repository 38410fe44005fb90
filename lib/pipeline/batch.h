/* Records to batches of bytes, and packed batches back to records. */
#ifndef GP_BATCH_H
#define GP_BATCH_H

#include "lib/pipeline/run.h"
#include "lib/record/record.h"

/* Appends what a record becomes. Returns false after failing g. */
typedef bool gp_encoder(gp_gen *g, void *state, const gp_record *record, gp_buffer *out);

/* Encodes the records of g's input, and yields the bytes whenever they are many, and before every
 * pause, failure and end. Each batch is followed by padding. The state is borrowed. */
gp_gen *gp_batches(gp_gen *g, gp_encoder *encode, void *state);

/* These take over their input and work for its stage. The first yields batches of packed records,
 * with its lane's notices among them; the second yields those records. */
gp_gen *gp_packing(gp_gen *records);
gp_gen *gp_unpacking(gp_gen *batches, const gp_schema *schema);

/* Starts a chain that is pushed into: it yields and empties the buffer, then pauses that way, until
 * `ending` is set. It borrows both. */
gp_gen *gp_pushed(gp_buffer *bytes, const bool *ending, gp_pause pause);

#endif
