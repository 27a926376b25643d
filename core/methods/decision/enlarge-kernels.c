#include "methods/decision/enlarge-kernels.h"

#include "base/vector.h"

/* Only the crossings are interpolated; what lies between them is filled. */
void
AGS_KERNEL (ags_enlarge_mask_row) (guint8 *out, int width, guint16 *levels, int count)
{
  const guint16 half = 255 * 128;
  float scale = (float) width / (float) count;
  int done = 0, value = levels[0] >= half ? 255 : 0;

  for (int i = 0; i < LANES_16; i++)
    levels[count + i] = levels[count - 1];
  for (int x = 0; x < count - 1; x += LANES_16) {
    VI16 crossings = (load_u16 (levels + x) >= half) ^ (load_u16 (levels + x + 1) >= half);

    for (guint64 bits = lane_bits ((VI8) (crossings & 0xff)); bits; bits &= bits - 1) {
      int at = x + __builtin_ctzll (bits) / 2;
      float between = (float) (half - levels[at]) / (float) (levels[at + 1] - levels[at]);
      int end = (int) (((float) at + 0.5f + between) * scale + 0.5f);

      memset (out + done, value, end - done);
      done = end;
      value ^= 255;
    }
  }
  memset (out + done, value, width - done);
}
