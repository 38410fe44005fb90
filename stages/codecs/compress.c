/* compress: text to the bytes of a codec. */
#include "lib/pipeline/plan.h"
#include "stages/codecs/codec.h"
#include "stages/registry.h"

#define NO_LEVEL (-1)

struct compress {
    const char *name;
    int64_t level;
    const gp_compressor *encoder; /* NULL to pass the text through */
    bool live;
};

static gp_gen *compressed(gp_gen *g, const struct compress *f)
{
    gp_gen *text = gp_ref(gp_input(g));
    return f->encoder ? gp_child(g, gp_encode(text, f->encoder, (int)f->level, f->live)) : text;
}

GP_GENERATOR(compress, struct compress, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, compressed(g, f));
    GP_END(g);
}

static bool use_codec(gp_gen *g, struct compress *f, const gp_codec *codec)
{
    const gp_compressor *encoder = codec->encoder;
    if (!encoder) {
        return gp_fail(g, GP_EUSAGE, "this build of genpipe cannot write %s", codec->name);
    }
    if (f->level == NO_LEVEL) {
        f->level = encoder->default_level;
    }
    if (f->level < encoder->least_level || f->level > encoder->most_level) {
        return gp_fail(g, GP_EUSAGE, "--level must be from %d to %d for %s", encoder->least_level,
                       encoder->most_level, codec->name);
    }
    f->encoder = encoder;
    if (!encoder->parallel) { /* the others' states are among each thread's buffers */
        gp_run_of(g)->promised += encoder->memory((int)f->level);
    }
    gp_destination_of(g)->codec = codec->name;
    return gp_destination_of(g)->terminal_width == 0 || gp_refuse_terminal(g);
}

static bool setup(gp_gen *g, void *frame)
{
    struct compress *f = frame;
    const gp_destination *destination = gp_destination_of(g);
    const gp_codec *named = gp_codec_named(f->name);
    const gp_codec *codec = gp_codec_of_path(destination->path);
    if (named && codec && named != codec) {
        return gp_fail(g, GP_EUSAGE, "the extension of %s says %s, not %s", destination->path,
                       codec->name, named->name);
    }
    if (!codec && !gp_instance_of(g)->step->implied) {
        codec = named ? named : gp_codec_named("gzip");
    }
    f->live = destination->live;
    gp_instance_of(g)->note = codec ? codec->name : "none";
    return !codec || use_codec(g, f, codec);
}

static const gp_option option_table[] = {
    {
        .name = "CODEC",
        .help = "By default, what the output's extension says, else gzip.",
        .offset = offsetof(struct compress, name),
        .choice = gp_codec_name,
    },
    {
        .name = "--level",
        .value = "N",
        .help = "Higher is smaller and slower: up to 19 for zstd, and up to 9 for the others.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct compress, level),
        .most = INT64_MAX,
    },
    {0},
};

const gp_stage gp_compress_stage = {
    .size = sizeof(gp_stage),
    .name = "compress",
    .summary = "Compresses the output. If it is left out, the output's extension decides.",
    .example = "read orders.csv ! compress --level 9 ! write small.csv.gz",
    .takes = GP_FLOW_TEXT,
    .yields = GP_FLOW_BYTES,
    .traits = GP_STAGE_IMPLIED,
    .generator = &compress_generator,
    .defaults = &(const struct compress){.level = NO_LEVEL},
    .options = option_table,
    .setup = setup,
};

gp_gen *gp_compress(gp_gen *input, const char *options)
{
    return gp_add_stage(input, &gp_compress_stage, NULL, options, NULL);
}
