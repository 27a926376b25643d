/* Replaces the engine with its AVX-512 VNNI build, on SIMDe's plain C forms of the instructions, so
 * that any CPU can test it. */
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <math.h>
#include <simde/x86/avx512.h>
#include <stdlib.h>

/* What SIMDe 0.7 lacks. The engine uses the first four; vector.h only mentions the others. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define EACH_LANE(To, From, v, expression) \
  ({ \
    From lanes = (From) (v); \
    To to; \
    for (int lane = 0; lane < 16; lane++) \
      to[lane] = expression; \
    to; \
  })
typedef unsigned char Bytes __attribute__ ((vector_size (16)));
#define _mm512_cvtps_epi32(v) EACH_LANE (VI32, VF32, v, rintf (lanes[lane]))
#define _mm512_cvtepu8_epi32(v) EACH_LANE (VI32, Bytes, v, lanes[lane])
#define _mm512_cvtusepi32_epi8(v) EACH_LANE (Bytes, VU32, v, MIN (lanes[lane], 255))
#define _mm512_reduce_max_ps(v) (abort (), 0)
#define _mm512_cvtepu8_epi16(v) (abort (), (VBits){ 0 })
#define _mm512_cvtusepi16_epi8(v) (abort (), (__m256i){ 0 })
#define _mm512_cvtepi32_epi8(v) (abort (), (__m128i){ 0 })

/* GCC's and Clang's guards, which keep the real <immintrin.h> out. */
#define _IMMINTRIN_H_INCLUDED
#define __IMMINTRIN_H
#define __AVX512BW__ 1
#define __AVX512VNNI__ 1

#include "learn/network/layer-kernels.h"

#undef AGS_KERNEL
#define AGS_KERNEL(name) name##_emulated
static void ags_layer_rows_emulated (gpointer job, int begin, int end);

#include "learn/network/layer-kernels.c" // NOLINT(bugprone-suspicious-include)

#undef AGS_CHOOSE
#define AGS_CHOOSE AGS_KERNEL
#define ags_layer_rows_dot ags_layer_rows_emulated

#include "learn/network/network.c" // NOLINT(bugprone-suspicious-include)
