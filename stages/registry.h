/* The built-in stages. A new one is a file, a line here, and a line in its Makefile.inc. */
#ifndef GP_REGISTRY_H
#define GP_REGISTRY_H

#include "lib/pipeline/run.h"

/* In the order of the help. */
#define GP_BUILTIN_STAGES(STAGE)                                                                   \
    STAGE(read)                                                                                    \
    STAGE(range)                                                                                   \
    STAGE(decompress)                                                                              \
    STAGE(parse)                                                                                   \
    STAGE(filter)                                                                                  \
    STAGE(map)                                                                                     \
    STAGE(select)                                                                                  \
    STAGE(drop)                                                                                    \
    STAGE(rename)                                                                                  \
    STAGE(head)                                                                                    \
    STAGE(skip)                                                                                    \
    STAGE(count)                                                                                   \
    STAGE(format)                                                                                  \
    STAGE(compress)                                                                                \
    STAGE(write)

#define GP_DECLARE_STAGE(name) extern const gp_stage gp_##name##_stage;
GP_BUILTIN_STAGES(GP_DECLARE_STAGE)

#endif
