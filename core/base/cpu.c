#include "base/cpu.h"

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
