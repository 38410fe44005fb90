/* Writing gzip as BGZF blocks, deflated by libdeflate or else by zlib. */
#include "stages/codecs/bgzf.h"
#include "stages/codecs/codec.h"

#ifdef HAVE_LIBDEFLATE

#include <libdeflate.h>

#define DEFLATER_MEMORY (768 * GP_KIB) /* up to level 9 */

static void *start(int level)
{
    return libdeflate_alloc_compressor(level);
}

static size_t deflate_whole(void *deflater, gp_value text, gp_room room)
{
    return libdeflate_deflate_compress(deflater, text.text, text.length, room.data, room.size);
}

static uint32_t checksum(gp_value text)
{
    return libdeflate_crc32(0, text.text, text.length);
}

static void end(void *deflater)
{
    libdeflate_free_compressor(deflater);
}

#else

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

#define NO_WRAPPER (-MAX_WBITS)
#define MEMORY_LEVEL 8
#define DEFLATER_MEMORY (264 * GP_KIB)

static void *start(int level)
{
    z_stream *deflater = calloc(1, sizeof *deflater);
    if (deflater && deflateInit2(deflater, level, Z_DEFLATED, NO_WRAPPER, MEMORY_LEVEL,
                                 Z_DEFAULT_STRATEGY) != Z_OK) {
        free(deflater);
        return NULL;
    }
    return deflater;
}

static size_t deflate_whole(void *state, gp_value text, gp_room room)
{
    z_stream *deflater = state;
    deflateReset(deflater);
    deflater->next_in = (const Bytef *)text.text;
    deflater->avail_in = text.length;
    deflater->next_out = (Bytef *)room.data;
    deflater->avail_out = (uInt)room.size;
    return deflate(deflater, Z_FINISH) == Z_STREAM_END ? deflater->total_out : 0;
}

static uint32_t checksum(gp_value text)
{
    return (uint32_t)crc32(0, (const Bytef *)text.text, text.length);
}

static void end(void *deflater)
{
    deflateEnd(deflater);
    free(deflater);
}

#endif

static void put_little_endian(char *at, size_t number, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        at[i] = (char)(number >> (8 * i));
    }
}

static bool append_block(void *deflater, gp_value text, gp_buffer *out)
{
    const size_t wrapping = GP_BGZF_HEADER_SIZE + GP_BGZF_TRAILER_SIZE;
    if (!gp_buffer_reserve(out, GP_BGZF_MOST_SIZE)) {
        return false;
    }
    char *block = gp_buffer_end(out);
    gp_room body = {block + GP_BGZF_HEADER_SIZE, GP_BGZF_MOST_SIZE - wrapping};
    size_t deflated = deflate_whole(deflater, text, body);
    memcpy(block, GP_BGZF_HEADER, sizeof GP_BGZF_HEADER - 1);
    put_little_endian(block + GP_BGZF_SIZE_AT, deflated + wrapping - 1, 2);
    put_little_endian(body.data + deflated, checksum(text), 4);
    put_little_endian(body.data + deflated + 4, text.length, 4);
    out->length += deflated + wrapping;
    return deflated > 0;
}

static bool encode(void *deflater, gp_value text, gp_flush flush, gp_buffer *out)
{
    for (size_t done = 0; done < text.length; done += GP_BGZF_TEXT_SIZE) {
        size_t length = gp_min(text.length - done, GP_BGZF_TEXT_SIZE);
        if (!append_block(deflater, gp_bytes(text.text + done, length), out)) {
            return false;
        }
    }
    return flush != GP_FLUSH_END ||
           gp_buffer_append(out, GP_BGZF_END_MARKER, GP_BGZF_END_MARKER_SIZE);
}

static size_t memory(int level)
{
    (void)level;
    return DEFLATER_MEMORY;
}

const gp_compressor gp_bgzf_encoder = {
    .least_level = 1,
    .default_level = 5, /* the fastest that stays within a tenth of the size of gzip -6 */
    .most_level = 9,
    .parallel = true,
    .memory = memory,
    .start = start,
    .encode = encode,
    .end = end,
};
