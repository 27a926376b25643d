/* Which build of the vector kernels runs. Every level gives the same bytes. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  AGS_CPU_BASELINE, /* SSE2 on x86-64, NEON on aarch64 */
  AGS_CPU_AVX2,
  AGS_CPU_AVX512,
} AgsCpuLevel;

/* The best level of this CPU, chosen once. AGRISEG_CPU=baseline|avx2 caps it. */
AgsCpuLevel ags_cpu_level (void) G_GNUC_CONST;

const char *ags_cpu_level_name (AgsCpuLevel level);

G_END_DECLS
