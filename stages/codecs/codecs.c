/* The list of codecs. One that a build lacks is still known by name. */
#include "stages/codecs/codec.h"

#include "lib/base/text.h"
#include "lib/pipeline/run.h"

#define BETWEEN(least, most)                                                                       \
    {                                                                                              \
        (least), (most), sizeof(least) - 1                                                         \
    }
#define EXACTLY(bytes) BETWEEN(bytes, bytes)

#define BZIP2_BLOCK "1AY&SY"
#define BZIP2_END "\x17\x72\x45\x38\x50\x90"

#ifdef HAVE_ISAL
const gp_decoder *const gp_inflater = &gp_isal_decoder;
#else
const gp_decoder *const gp_inflater = &gp_zlib_decoder;
#endif

static const gp_codec codecs[] = {
    {
        .name = "gzip",
        .extensions = {".gz", ".bgz"},
        .magics = {EXACTLY("\x1F\x8B")},
        .padding = 1,
        .storage = &gp_bgzf_storage,
        .decoder = &gp_gzip_decoder,
        .encoder = &gp_bgzf_encoder,
    },
    {
        .name = "zstd",
        .extensions = {".zst", ".zstd"},
        /* A frame, or a skippable one. */
        .magics = {EXACTLY("\x28\xB5\x2F\xFD"), BETWEEN("\x50\x2A\x4D\x18", "\x5F\x2A\x4D\x18")},
#ifdef HAVE_ZSTD
        .decoder = &gp_zstd_decoder,
        .encoder = &gp_zstd_encoder,
#endif
    },
    {
        .name = "xz",
        .extensions = {".xz"},
        .magics = {EXACTLY("\xFD\x37\x7A\x58\x5A\x00")},
        .padding = 4,
#ifdef HAVE_XZ
        .decoder = &gp_xz_decoder,
        .encoder = &gp_xz_encoder,
#endif
    },
    {
        .name = "bzip2",
        .extensions = {".bz2"},
        .magics = {BETWEEN("BZh1" BZIP2_BLOCK, "BZh9" BZIP2_BLOCK),
                   BETWEEN("BZh1" BZIP2_END, "BZh9" BZIP2_END)},
#ifdef HAVE_BZIP2
        .decoder = &gp_bzip2_decoder,
        .encoder = &gp_bzip2_encoder,
#endif
    },
};

const char *gp_codec_name(size_t index)
{
    return index < GP_COUNT(codecs) ? codecs[index].name : NULL;
}

const gp_codec *gp_codec_named(const char *name)
{
    for (size_t i = 0; name && i < GP_COUNT(codecs); i++) {
        if (strcmp(codecs[i].name, name) == 0) {
            return &codecs[i];
        }
    }
    return NULL;
}

static size_t matching_bytes(const gp_magic *magic, gp_value start)
{
    size_t count = 0;
    while (count < gp_min(start.length, magic->length) &&
           (uint8_t)start.text[count] >= (uint8_t)magic->least[count] &&
           (uint8_t)start.text[count] <= (uint8_t)magic->most[count]) {
        count++;
    }
    return count;
}

const gp_codec *gp_codec_of_bytes(gp_value start, bool *undecided)
{
    *undecided = false;
    for (size_t i = 0; i < GP_COUNT(codecs); i++) {
        const gp_magic *magics = codecs[i].magics;
        for (size_t j = 0; j < GP_COUNT(codecs[i].magics) && magics[j].length > 0; j++) {
            size_t same = matching_bytes(&magics[j], start);
            if (same == magics[j].length) {
                return &codecs[i];
            }
            *undecided |= same == start.length;
        }
    }
    return NULL;
}

bool gp_may_start_member(const gp_codec *codec, gp_value start)
{
    bool may = false;
    for (size_t i = 0; i < GP_COUNT(codec->magics) && codec->magics[i].length > 0; i++) {
        const gp_magic *magic = &codec->magics[i];
        may |= matching_bytes(magic, start) == gp_min(start.length, magic->length);
    }
    return may;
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

const gp_codec *gp_codec_of_path(const char *path)
{
    gp_value name = gp_string(path ? path : "");
    return gp_take_codec_extension(&name);
}

gp_means gp_means_of(const gp_gen *g, bool alone)
{
    gp_means means = {.budget = gp_budget_of(g), .threads = 1};
    if (g->context && !alone && gp_run_of(g)->threads > 1) {
        means.pool = &gp_run_of(g)->pool;
        means.threads = gp_run_of(g)->threads;
    }
    return means;
}
