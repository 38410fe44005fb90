#include "lib/simd/isa.h"

#include <stdlib.h>
#include <string.h>

const char *gp_isa_name(gp_isa isa)
{
    static const char *const names[GP_ISA_COUNT] = {"plain", "sse2", "avx2", "avx512", "neon"};
    return names[isa];
}

bool gp_isa_is_usable(gp_isa isa)
{
#if defined(GP_X86_KERNELS)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
    if (isa == GP_ISA_AVX512) {
        return avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
    }
    return isa == GP_ISA_PLAIN || isa == GP_ISA_SSE2 || (isa == GP_ISA_AVX2 && avx2);
#elif defined(GP_NEON_KERNELS)
    return isa == GP_ISA_PLAIN || isa == GP_ISA_NEON;
#else
    return isa == GP_ISA_PLAIN;
#endif
}

gp_isa gp_choose_isa(void)
{
    const char *asked = getenv("GENPIPE_KERNEL");
    gp_isa chosen = GP_ISA_PLAIN;
    for (gp_isa isa = GP_ISA_PLAIN; isa < GP_ISA_COUNT; isa++) {
        if (gp_isa_is_usable(isa)) {
            chosen = isa;
        }
        if (chosen == isa && asked && strcmp(asked, gp_isa_name(isa)) == 0) {
            break;
        }
    }
    return chosen;
}

bool gp_is_utf8(gp_isa isa, const char *text, size_t length)
{
    static gp_utf8_kernel *const kernels[] = GP_KERNELS(gp_is_utf8);
    return kernels[isa](text, length);
}
