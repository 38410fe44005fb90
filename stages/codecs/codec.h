/* Codecs: what `decompress` and `compress` choose between. */
#ifndef GP_CODEC_H
#define GP_CODEC_H

#include "lib/io/stream.h"

/* One call of a decoder. It moves `in` and `out` past what it has used and made. */
typedef struct gp_decoding {
    const char *in;
    size_t in_length;
    char *out;
    size_t out_length;
    const char *problem; /* static; set with GP_DAMAGED */
} gp_decoding;

typedef enum gp_decoded {
    GP_MID_MEMBER, /* it needs more input or more room */
    GP_MEMBER_END, /* the member has been verified; the next call starts another */
    GP_DAMAGED,
    GP_DECODER_OUT_OF_MEMORY
} gp_decoded;

typedef struct gp_decoder {
    /* The state, released when g ends. NULL if that has failed g. */
    void *(*start)(gp_gen *g);
    gp_decoded (*decode)(void *state, gp_decoding *call);
} gp_decoder;

typedef struct gp_codec {
    const char *name;
    const char *extensions[3];
    const char *magic; /* `?` stands for any byte */
    size_t magic_length;
    const gp_decoder *decoder; /* NULL if this build has none */
} gp_codec;

extern const gp_decoder gp_zlib_decoder;
extern const gp_decoder gp_isal_decoder;

/* The codec whose magic these bytes start with, or NULL; *undecided says that more might tell. */
const gp_codec *gp_codec_of_bytes(gp_value start, bool *undecided);

/* If the name ends in a codec's extension, in any letter case, takes that off and returns it. */
const gp_codec *gp_take_codec_extension(gp_value *name);
bool gp_take_extension(gp_value *name, const char *extension);

/* Takes over the compressed chunks of the stream, and yields what all their members hold. */
gp_gen *gp_decode(gp_gen *chunks, gp_stream *stream, const gp_codec *codec);

#endif
