#include "image/components/components-kernels.h"

#include "base/vector.h"

/* Bit i tells whether @a[i] equals @b[i], or 0 if there is no @b. */
AGS_INLINE guint64
equal_bits (const guint8 *a, const guint8 *b)
{
  guint64 bits = 0;

  for (int i = 0; i < 64; i += LANES_8)
    bits |= lane_bits (load_u8 (a + i) == (b ? load_u8 (b + i) : splat_u8 (0))) << i;
  return bits;
}

int
AGS_KERNEL (ags_mark_run_edges) (guint64 *edges, const guint8 *row, int width, AgsConnect connect)
{
  guint64 flip = connect & AGS_CONNECT_ZEROS ? 0 : G_MAXUINT64, carry = 0;
  int n_runs = 0;

  for (int x = 0; x <= width; x += 64) {
    guint64 inside = equal_bits (row + x, NULL) ^ flip;

    if (width - x < 64)
      inside &= (G_GUINT64_CONSTANT (1) << (width - x)) - 1;

    guint64 changes = inside ^ (inside << 1 | carry);

    if (inside && (connect & AGS_CONNECT_EQUAL))
      changes |= inside & ~equal_bits (row + x, row + x - 1);
    if (changes)
      n_runs += __builtin_popcountll (changes & inside);
    carry = inside >> 63;
    *edges++ = changes;
  }
  return n_runs;
}
