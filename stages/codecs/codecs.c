/* The list of codecs. One that a build lacks is still known by name. */
#include "stages/codecs/codec.h"

#include "lib/base/text.h"

#define MAGIC(bytes) .magic = (bytes), .magic_length = sizeof(bytes) - 1

#ifdef HAVE_ISAL
#define GZIP_DECODER (&gp_isal_decoder)
#else
#define GZIP_DECODER (&gp_zlib_decoder)
#endif

static const gp_codec codecs[] = {
    {.name = "gzip", .extensions = {".gz", ".bgz"}, MAGIC("\x1F\x8B"), .decoder = GZIP_DECODER},
    {.name = "zstd", .extensions = {".zst", ".zstd"}, MAGIC("\x28\xB5\x2F\xFD")},
    {.name = "xz", .extensions = {".xz"}, MAGIC("\xFD\x37\x7A\x58\x5A\x00")},
    {.name = "bzip2", .extensions = {".bz2"}, MAGIC("BZh?1AY&SY")},
};

const gp_codec *gp_codec_of_bytes(gp_value start, bool *undecided)
{
    *undecided = false;
    for (size_t i = 0; i < GP_COUNT(codecs); i++) {
        const gp_codec *codec = &codecs[i];
        size_t same = 0;
        while (same < gp_min(start.length, codec->magic_length) &&
               (codec->magic[same] == '?' || codec->magic[same] == start.text[same])) {
            same++;
        }
        if (same == codec->magic_length) {
            return codec;
        }
        *undecided |= same == start.length;
    }
    return NULL;
}

bool gp_take_extension(gp_value *name, const char *extension)
{
    size_t length = strlen(extension);
    if (name->length < length ||
        !gp_is_word(gp_bytes(name->text + name->length - length, length), extension)) {
        return false;
    }
    name->length -= (uint32_t)length;
    return true;
}

const gp_codec *gp_take_codec_extension(gp_value *name)
{
    for (size_t i = 0; i < GP_COUNT(codecs); i++) {
        for (const char *const *extension = codecs[i].extensions; *extension; extension++) {
            if (gp_take_extension(name, *extension)) {
                return &codecs[i];
            }
        }
    }
    return NULL;
}
