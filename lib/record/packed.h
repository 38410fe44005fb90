/* The packed form of a record: one run of bytes that owns its cells and keeps their kinds and its
 * place in the input. It may be moved, at any alignment, but means nothing to another process. */
#ifndef GP_PACKED_H
#define GP_PACKED_H

#include "lib/gen/gen.h"
#include "lib/record/record.h"

typedef struct gp_packer {
    bool keeps_source;           /* rejects need it; nothing else does */
    const gp_schema *last_shape; /* of the batch so far */
    gp_buffer ends;
    gp_buffer kinds;
} gp_packer;

typedef struct gp_unpacker {
    gp_record record; /* it borrows the stream's schema, or has the last shape */
    gp_buffer bounds;
    gp_buffer scratch;
    gp_shapes shapes;
} gp_unpacker;

/* These prepare a zeroed struct, to be released when g ends. */
bool gp_keep_packer(gp_gen *g, gp_packer *packer);
bool gp_keep_unpacker(gp_gen *g, gp_unpacker *unpacker, const gp_schema *schema);

/* Appends the record. False if memory ran out. */
bool gp_pack(gp_packer *packer, const gp_record *record, gp_buffer *out);

/* The same, for a batch that fills `out` from its start and will be unpacked in order: a record of
 * the same shape as the one before leaves out its names. */
bool gp_pack_in_batch(gp_packer *packer, const gp_record *record, gp_buffer *out);
bool gp_packed_has_names(const char *packed);

/* For a batch in which something else may come before the first record. */
void gp_start_batch(gp_packer *packer);

/* A packed record starts with its size, which is never 0. */
static inline size_t gp_packed_size(const char *packed)
{
    uint32_t size;
    memcpy(&size, packed, sizeof size);
    return size;
}

/* A view of the bytes, which GP_PADDING readable ones must follow, valid until the next call.
 * NULL if memory ran out. */
const gp_record *gp_unpack(gp_unpacker *unpacker, const char *packed);

#endif
