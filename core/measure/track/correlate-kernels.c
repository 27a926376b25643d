#include "measure/track/correlate-kernels.h"

#include "base/vector.h"

AgsProductSums
AGS_KERNEL (ags_sum_products) (
    const guint8 *a, const guint8 *b, ptrdiff_t stride, int width, int height)
{
  VI32 sum_a = { 0 }, sum_b = { 0 }, sum_aa = { 0 }, sum_bb = { 0 }, sum_ab = { 0 };
  AgsProductSums sums = { 0 };

  for (int x = 0; x < width; x += LANES_32) {
    VI32 inside = lane_numbers () < width - x;

    for (int y = 0; y < height; y++) {
      VI32 p = load_u8_as_i32 (a + y * stride + x) & inside;
      VI32 q = load_u8_as_i32 (b + y * stride + x) & inside;

      /* A product of bytes fits 16 bits, and those multiplies are the fast ones. */
      sum_a += p;
      sum_b += q;
      sum_aa += (VI32) ((VU16) p * (VU16) p);
      sum_bb += (VI32) ((VU16) q * (VU16) q);
      sum_ab += (VI32) ((VU16) p * (VU16) q);
    }
  }
  for (int lane = 0; lane < LANES_32; lane++) {
    sums.a += sum_a[lane];
    sums.b += sum_b[lane];
    sums.aa += sum_aa[lane];
    sums.bb += sum_bb[lane];
    sums.ab += sum_ab[lane];
  }
  return sums;
}
