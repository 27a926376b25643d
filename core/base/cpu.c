#include "base/cpu.h"

#include "base/dot-product.h"

#ifndef __x86_64__
#include <sys/auxv.h>
#endif

const char *
ags_cpu_level_name (AgsCpuLevel level)
{
  static const char *const names[] = { "baseline", "avx2", "avx512" };
  return names[level];
}

static AgsCpuLevel
best_supported_level (void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx512bw") && __builtin_cpu_supports ("avx512dq") &&
      __builtin_cpu_supports ("avx512vl"))
    return AGS_CPU_AVX512;
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi2"))
    return AGS_CPU_AVX2;
#endif
  return AGS_CPU_BASELINE;
}

AgsCpuLevel
ags_cpu_level (void)
{
  static gsize level_plus_one;

  if (g_once_init_enter (&level_plus_one)) {
    const char *cap = g_getenv ("AGRISEG_CPU");
    AgsCpuLevel best = best_supported_level (), level = AGS_CPU_BASELINE;

    while (level < best && g_strcmp0 (cap, ags_cpu_level_name (level)) != 0)
      level++;
    g_once_init_leave (&level_plus_one, level + 1);
  }
  return (AgsCpuLevel) (level_plus_one - 1);
}

static gpointer
find_dot_product (gpointer unused)
{
  for (AgsCpuLevel level = AGS_CPU_BASELINE; level <= AGS_CPU_AVX512; level++)
    if (g_strcmp0 (g_getenv ("AGRISEG_CPU"), ags_cpu_level_name (level)) == 0)
      return GINT_TO_POINTER (FALSE);
#ifdef __x86_64__
  return GINT_TO_POINTER (
      ags_cpu_level () == AGS_CPU_AVX512 && __builtin_cpu_supports ("avx512vnni"));
#else
  return GINT_TO_POINTER ((getauxval (AT_HWCAP) & HWCAP_ASIMDDP) != 0);
#endif
}

gboolean
ags_cpu_has_dot_product (void)
{
  static GOnce found = G_ONCE_INIT;

  return GPOINTER_TO_INT (g_once (&found, find_dot_product, NULL));
}
