/* An entry is a key and a payload in one run of bytes: what sorters hold, and what the first half
 * of a stage hands to the second. */
#ifndef GP_ENTRY_H
#define GP_ENTRY_H

#include "lib/base/buffer.h"
#include "lib/genpipe/value.h"

typedef struct gp_entry_header {
    uint32_t size; /* of the whole entry */
    uint32_t key_length;
} gp_entry_header;

static inline gp_entry_header gp_header_of_entry(const char *entry)
{
    gp_entry_header header;
    memcpy(&header, entry, sizeof header);
    return header;
}

static inline size_t gp_entry_size(const char *entry)
{
    return gp_header_of_entry(entry).size;
}

static inline gp_value gp_entry_key(const char *entry)
{
    return gp_bytes(entry + sizeof(gp_entry_header), gp_header_of_entry(entry).key_length);
}

static inline gp_value gp_entry_payload(const char *entry)
{
    gp_value key = gp_entry_key(entry);
    return gp_bytes(key.text + key.length,
                    gp_entry_size(entry) - sizeof(gp_entry_header) - key.length);
}

/* To make one at the end of a buffer: begin, append the key, end the key, append the payload, end.
 * `start` is the buffer's length beforehand. False means that memory ran out. */
static inline bool gp_entry_begin(gp_buffer *out)
{
    return gp_buffer_append(out, &(gp_entry_header){0}, sizeof(gp_entry_header));
}

static inline void gp_entry_end_key(gp_buffer *out, size_t start)
{
    uint32_t length = (uint32_t)(out->length - start - sizeof(gp_entry_header));
    memcpy(out->data + start + offsetof(gp_entry_header, key_length), &length, sizeof length);
}

static inline bool gp_entry_end(gp_buffer *out, size_t start)
{
    uint32_t size = (uint32_t)(out->length - start);
    memcpy(out->data + start, &size, sizeof size);
    return size == out->length - start;
}

static inline bool gp_append_entry(gp_buffer *out, gp_value key, gp_value payload)
{
    size_t start = out->length;
    return gp_buffer_append(out, &(gp_entry_header){.key_length = key.length},
                            sizeof(gp_entry_header)) &&
           gp_buffer_append(out, key.text, key.length) &&
           gp_buffer_append(out, payload.text, payload.length) && gp_entry_end(out, start);
}

#endif
