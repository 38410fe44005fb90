/* Choosing a kernel at run time. A kernel's source includes simd.h and is compiled once for each
 * instruction set; GP_KERNEL gives each copy a name of its own. */
#ifndef GP_ISA_H
#define GP_ISA_H

#include "lib/base/base.h"

typedef enum gp_isa {
    GP_ISA_PLAIN,
    GP_ISA_SSE2,
    GP_ISA_AVX2,
    GP_ISA_AVX512,
    GP_ISA_NEON,
    GP_ISA_COUNT
} gp_isa;

const char *gp_isa_name(gp_isa isa);
bool gp_isa_is_usable(gp_isa isa);

/* The one that GENPIPE_KERNEL names, if it is usable here, else the fastest that is. */
gp_isa gp_choose_isa(void);

/* For a function type and a kernel's name: its declarations, and an array of them by gp_isa. */
#if defined(GP_X86_KERNELS)
#define GP_DECLARE_KERNELS(type, name) type name##_plain, name##_sse2, name##_avx2, name##_avx512
#define GP_KERNELS(name)                                                                           \
    {                                                                                              \
        name##_plain, name##_sse2, name##_avx2, name##_avx512                                      \
    }
#elif defined(GP_NEON_KERNELS)
#define GP_DECLARE_KERNELS(type, name) type name##_plain, name##_neon
#define GP_KERNELS(name)                                                                           \
    {                                                                                              \
        name##_plain, [GP_ISA_NEON] = name##_neon                                                  \
    }
#else
#define GP_DECLARE_KERNELS(type, name) type name##_plain
#define GP_KERNELS(name)                                                                           \
    {                                                                                              \
        name##_plain                                                                               \
    }
#endif

/* Whether the text is UTF-8. It needs no padding. */
typedef bool gp_utf8_kernel(const char *text, size_t length);
GP_DECLARE_KERNELS(gp_utf8_kernel, gp_is_utf8);
bool gp_is_utf8(gp_isa isa, const char *text, size_t length);

#endif
