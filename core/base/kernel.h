/* Run-time choice between the builds of a kernel.
 *
 *   blur-kernels.h   AGS_DECLARE_KERNEL (void, ags_blur_row, float *out, int n);
 *   blur-kernels.c   void AGS_KERNEL (ags_blur_row) (float *out, int n) { ... }
 *   blur.c           AGS_CALL (ags_blur_row, out, n);
 */
#pragma once

#include "base/cpu.h"

#define AGS_KERNEL(name) G_PASTE (name##_, AGS_LEVEL)

#ifdef __x86_64__
#define AGS_DECLARE_KERNEL(result, name, ...) \
  G_GNUC_INTERNAL result name##_baseline (__VA_ARGS__), name##_avx2 (__VA_ARGS__), \
      name##_avx512 (__VA_ARGS__)
#define AGS_CHOOSE(name) \
  ((__typeof__ (name##_baseline) *const[]){ \
      name##_baseline, name##_avx2, name##_avx512 }[ags_cpu_level ()])
#else
#define AGS_DECLARE_KERNEL(result, name, ...) G_GNUC_INTERNAL result name##_baseline (__VA_ARGS__)
#define AGS_CHOOSE(name) name##_baseline
#endif

#define AGS_CALL(name, ...) AGS_CHOOSE (name) (__VA_ARGS__)
