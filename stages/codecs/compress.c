/* compress: text to the bytes of the codec that the output's extension names. */
#include "stages/codecs/codec.h"
#include "stages/registry.h"

GP_GENERATOR(compress, char, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    GP_END(g);
}

static bool setup(gp_gen *g, void *frame)
{
    (void)frame;
    const char *path = gp_run_of(g)->output_path;
    gp_value name = gp_string(path ? path : "");
    const gp_codec *codec = gp_take_codec_extension(&name);
    gp_instance_of(g)->note = "none";
    return !codec || gp_fail(g, GP_EUSAGE, "this build of genpipe cannot write %s", codec->name);
}

const gp_stage gp_compress_stage = {
    .size = sizeof(gp_stage),
    .name = "compress",
    .summary = "Compresses the output as its extension says.",
    .example = "read orders.csv ! head 2 ! compress",
    .takes = GP_FLOW_TEXT,
    .yields = GP_FLOW_BYTES,
    .traits = GP_STAGE_IMPLIED,
    .generator = &compress_generator,
    .setup = setup,
};

gp_gen *gp_compress(gp_gen *input, const char *options)
{
    return gp_add_stage(input, &gp_compress_stage, NULL, options, NULL);
}
