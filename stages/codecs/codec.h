/* Codecs: what `decompress` and `compress` choose between. */
#ifndef GP_CODEC_H
#define GP_CODEC_H

#include "lib/io/stream.h"
#include "lib/pipeline/pool.h"

/* What a codec may use. It is all borrowed, and outlasts the codec's state. */
typedef struct gp_means {
    gp_budget *budget;
    gp_pool *pool; /* NULL if no other thread may work */
    size_t threads;
} gp_means;

/* Those of g's run; outside a run, one thread and no budget. */
gp_means gp_means_of(const gp_gen *g, bool alone);

/* ---- Decoders ---- */

/* One call of a decoder. It moves `in` and `out` past what it has used and made. */
typedef struct gp_decoding {
    const char *in;
    size_t in_length;
    char *out;
    size_t out_length;
    bool draining;       /* no input is at hand, so nothing may be held back */
    uint64_t verified;   /* members that were passed on the way, besides one at GP_MEMBER_END */
    const char *problem; /* static; set with GP_DAMAGED */
} gp_decoding;

/* Moves on to where only this much input and room are left. */
static inline void gp_decoding_leave(gp_decoding *call, size_t in_length, size_t out_length)
{
    call->in += call->in_length - in_length;
    call->in_length = in_length;
    call->out += call->out_length - out_length;
    call->out_length = out_length;
}

typedef enum gp_decoded {
    GP_MID_MEMBER, /* it needs more input or more room */
    GP_MID_SERIES, /* the same, in a series of members that must close with an end marker */
    GP_MEMBER_END, /* the member has been verified; the next call starts another */
    GP_DAMAGED,
    GP_DECODER_OUT_OF_MEMORY
} gp_decoded;

typedef struct gp_decoder {
    void *(*start)(gp_means means); /* NULL if memory ran out */
    gp_decoded (*decode)(void *state, gp_decoding *call);
    /* What it holds and has not charged itself. It is asked after each call, which is in time:
     * a window takes up memory only as it fills. */
    size_t (*memory)(const void *state);
    void (*end)(void *state);
} gp_decoder;

extern const gp_decoder gp_gzip_decoder; /* BGZF on all threads, and the rest by gp_inflater */
extern const gp_decoder gp_zlib_decoder;
extern const gp_decoder gp_isal_decoder;
extern const gp_decoder gp_zstd_decoder;
extern const gp_decoder gp_xz_decoder;
extern const gp_decoder gp_bzip2_decoder;

extern const struct gp_storage gp_bgzf_storage;

/* The fastest decoder of single gzip members in this build. */
extern const gp_decoder *const gp_inflater;

/* ---- Encoders ---- */

typedef enum gp_flush {
    GP_FLUSH_NONE,
    GP_FLUSH_NOW, /* a reader must be able to decode all the text so far */
    GP_FLUSH_END
} gp_flush;

typedef struct gp_compressor {
    int least_level;
    int default_level;
    int most_level;
    bool parallel; /* it carries nothing from piece to piece, so any state may take any piece */
    size_t (*memory)(int level);
    void *(*start)(int level); /* NULL if memory ran out */
    /* Takes all the text, and appends to `out`. False if memory ran out. */
    bool (*encode)(void *state, gp_value text, gp_flush flush, gp_buffer *out);
    void (*end)(void *state);
} gp_compressor;

extern const gp_compressor gp_bgzf_encoder;
extern const gp_compressor gp_zstd_encoder;
extern const gp_compressor gp_xz_encoder;
extern const gp_compressor gp_bzip2_encoder;

/* ---- The list ---- */

#define GP_LONGEST_MAGIC 10

/* How a file may start: each byte lies between those of the two texts. */
typedef struct gp_magic {
    const char *least;
    const char *most;
    size_t length;
} gp_magic;

typedef struct gp_codec {
    const char *name;
    const char *extensions[3];
    gp_magic magics[2];
    size_t padding; /* zeros may follow a member in multiples of this; 0 if they may not */
    const gp_decoder *decoder; /* both are NULL if this build lacks the library */
    const gp_compressor *encoder;
    const struct gp_storage *storage; /* if some of its files can be read from any place */
} gp_codec;

/* NULL past the last. */
const char *gp_codec_name(size_t index);

/* These give NULL for NULL, and where there is no such codec. */
const gp_codec *gp_codec_named(const char *name);
const gp_codec *gp_codec_of_path(const char *path);

/* The codec whose magic these bytes start with, or NULL; *undecided says that more might tell. */
const gp_codec *gp_codec_of_bytes(gp_value start, bool *undecided);

/* Whether a member of the codec could start with these bytes, however few they are. */
bool gp_may_start_member(const gp_codec *codec, gp_value start);

/* If the name ends in a codec's extension, in any letter case, takes that off and returns it. */
const gp_codec *gp_take_codec_extension(gp_value *name);
bool gp_take_extension(gp_value *name, const char *extension);

/* Takes over the compressed chunks of the stream, and yields what all their members hold. */
gp_gen *gp_decode(gp_gen *chunks, gp_stream *stream, const gp_codec *codec);

/* Takes over chunks of text, and yields them as one compressed file. If that is read `live`, all
 * that has come is flushed before the input blocks. As a gp_child of a stage it uses the run's
 * threads and budget, so a stage with outputs of its own can have one for each. */
gp_gen *gp_encode(gp_gen *chunks, const gp_compressor *encoder, int level, bool live);

#endif
