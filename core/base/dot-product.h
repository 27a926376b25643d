/* Whether the CPU multiplies and sums four bytes in one instruction: AVX-512 VNNI, or ARM's dot
 * product. Only the network's kernels are built for it. */
#pragma once

#include <glib.h>

/* FALSE too if AGRISEG_CPU caps the level at any of those in cpu.h. */
gboolean ags_cpu_has_dot_product (void) G_GNUC_CONST;
