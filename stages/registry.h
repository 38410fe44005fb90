/* The built-in stages. A new one is a file, a line here, and a line in its Makefile.inc. */
#ifndef GP_REGISTRY_H
#define GP_REGISTRY_H

#include "lib/genpipe/stages.h"
#include "lib/pipeline/run.h"

/* In the order of the help. */
#define GP_BUILTIN_STAGES(STAGE)                                                                   \
    STAGE(read)                                                                                    \
    STAGE(range)                                                                                   \
    STAGE(decompress)                                                                              \
    STAGE(parse)                                                                                   \
    STAGE(filter)                                                                                  \
    STAGE(search)                                                                                  \
    STAGE(map)                                                                                     \
    STAGE(select)                                                                                  \
    STAGE(drop)                                                                                    \
    STAGE(rename)                                                                                  \
    STAGE(unpivot)                                                                                 \
    STAGE(fill)                                                                                    \
    STAGE(head)                                                                                    \
    STAGE(skip)                                                                                    \
    STAGE(tail)                                                                                    \
    STAGE(sample)                                                                                  \
    STAGE(explode)                                                                                 \
    STAGE(flatten)                                                                                 \
    STAGE(count)                                                                                   \
    STAGE(window)                                                                                  \
    STAGE(stats)                                                                                   \
    STAGE(columns)                                                                                 \
    STAGE(aggregate)                                                                               \
    STAGE(freq)                                                                                    \
    STAGE(pivot)                                                                                   \
    STAGE(uniq)                                                                                    \
    STAGE(join)                                                                                    \
    STAGE(sort)                                                                                    \
    STAGE(top)                                                                                     \
    STAGE(tee)                                                                                     \
    STAGE(split)                                                                                   \
    STAGE(plot)                                                                                    \
    STAGE(format)                                                                                  \
    STAGE(compress)                                                                                \
    STAGE(write)

#define GP_DECLARE_STAGE(name) extern const gp_stage gp_##name##_stage;
GP_BUILTIN_STAGES(GP_DECLARE_STAGE)

/* For the functions of genpipe/stages.h, each of which stands beside its stage. A frame, which may
 * be NULL, replaces the defaults; `options` is split into words and `value` is not. */
gp_gen *gp_start_with(const gp_stage *stage, const void *frame, gp_words values);
gp_gen *gp_add_stage(gp_gen *input, const gp_stage *stage, const void *frame, const char *options,
                     const char *value);

/* The same, with several values. */
gp_gen *gp_add_stage_with_values(gp_gen *input, const gp_stage *stage, const char *options,
                                 gp_words values);

/* The same, where the value is a number. */
gp_gen *gp_add_counted_stage(gp_gen *input, const gp_stage *stage, const char *options,
                             int64_t count);

#endif
