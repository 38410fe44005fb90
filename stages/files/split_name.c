/* A % in a key is always escaped, so %empty and %~ are free to mean something else. */
#include "stages/files/split_name.h"

#include "lib/base/text.h"
#include "lib/record/keys.h"

#include <inttypes.h>
#include <limits.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SEPARATOR '_'
#define DIGEST_LENGTH (sizeof "%~0123456789abcdef" - 1)

static bool append_cell(gp_buffer *out, gp_value cell, bool among_others)
{
    if (cell.kind == GP_NULL) {
        return gp_buffer_printf(out, "%%empty");
    }
    bool appended = true;
    for (size_t i = 0; appended && i < cell.length; i++) {
        unsigned char byte = (unsigned char)cell.text[i];
        bool escaped = byte < ' ' || strchr("%/\\\x7F", byte) || (byte == '.' && i == 0) ||
                       (byte == SEPARATOR && among_others);
        appended = escaped ? gp_buffer_printf(out, "%%%02X", byte) : gp_buffer_put(out, (char)byte);
    }
    return appended;
}

static bool append_cells(gp_buffer *out, gp_value key)
{
    gp_value first = gp_take_key_cell(&key);
    bool appended = append_cell(out, first, key.length > 0);
    while (appended && key.length > 0) {
        appended = gp_buffer_put(out, SEPARATOR) && append_cell(out, gp_take_key_cell(&key), true);
    }
    return appended;
}

/* How many bytes the rest of its file name or folder name leaves for the {}. */
static size_t room_at(const char *pattern, const char *hole)
{
    const char *slash = memrchr(pattern, '/', (size_t)(hole - pattern));
    size_t taken = strcspn(slash ? slash + 1 : pattern, "/") - strlen("{}");
    return NAME_MAX - gp_min(taken, NAME_MAX);
}

/* Keeps the start of what follows `start`, and lets a digest of the whole stand for the rest. */
static bool shorten(gp_buffer *out, size_t start, size_t room)
{
    uint64_t digest = XXH3_64bits(out->data + start, out->length - start);
    out->length = start + gp_utf8_prefix(out->data + start, room - gp_min(room, DIGEST_LENGTH));
    return gp_buffer_printf(out, "%%~%016" PRIx64, digest);
}

bool gp_append_split_name(gp_buffer *out, const char *pattern, gp_value key)
{
    const char *hole = strstr(pattern, "{}");
    const size_t room = room_at(pattern, hole);
    const size_t start = out->length + (size_t)(hole - pattern);
    return gp_buffer_append(out, pattern, (size_t)(hole - pattern)) && append_cells(out, key) &&
           (out->length - start <= room || shorten(out, start, room)) &&
           gp_buffer_printf(out, "%s", hole + strlen("{}"));
}
