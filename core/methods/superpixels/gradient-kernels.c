#include "methods/superpixels/gradient-kernels.h"

#include "base/vector.h"

void
AGS_KERNEL (ags_widen_range) (AgsRange *range, const float *row, int width)
{
  VF32 lows = splat_f32 (range->low), highs = splat_f32 (range->high);
  float low = range->low, high = range->high;
  int x = 0;

  for (; x + LANES_32 <= width; x += LANES_32) {
    lows = min_f32 (lows, load_f32 (row + x));
    highs = max_f32 (highs, load_f32 (row + x));
  }
  for (; x < width; x++) {
    low = MIN (low, row[x]);
    high = MAX (high, row[x]);
  }
  if (lane_bits ((VI8) ((lows < low) | (highs > high)))) {
    for (int lane = 0; lane < LANES_32; lane++) {
      low = MIN (low, lows[lane]);
      high = MAX (high, highs[lane]);
    }
  }
  *range = (AgsRange){ low, high };
}

void
AGS_KERNEL (ags_sobel_row) (float *out, float *const rows[3], int width)
{
  const float *above = rows[0], *middle = rows[1], *below = rows[2];

  for (int x = 0; x < width; x += LANES_32) {
    VF32 falling = load_f32 (below + x + 1) - load_f32 (above + x - 1);
    VF32 rising = load_f32 (above + x + 1) - load_f32 (below + x - 1);
    VF32 dx = falling + rising + (load_f32 (middle + x + 1) - load_f32 (middle + x - 1)) * 2;
    VF32 dy = falling - rising + (load_f32 (below + x) - load_f32 (above + x)) * 2;

    store_f32 (out + x, sqrt_f32 (dx * dx + dy * dy));
  }
}

void
AGS_KERNEL (ags_length_row) (
    float *out, const AgsPlane *channels, int y, const float offsets[3], const float scales[3])
{
  const float *in[3];

  for (int c = 0; c < 3; c++)
    in[c] = ags_plane_channel_row (channels, y, c);
  for (int x = 0, width = channels->width; x < width; x += LANES_32) {
    VF32 sum = { 0 };

    for (int c = 0; c < 3; c++) {
      VF32 value = (load_f32 (in[c] + x) - offsets[c]) * scales[c];

      sum += value * value;
    }
    store_f32 (out + x, sqrt_f32 (sum));
  }
}

void
AGS_KERNEL (ags_grey_row) (float *out, const AgsPlane *rgb, int y)
{
  const guint8 *r = ags_plane_channel_row (rgb, y, 0), *g = ags_plane_channel_row (rgb, y, 1);
  const guint8 *b = ags_plane_channel_row (rgb, y, 2);

  for (int x = 0, width = rgb->width; x < width; x += LANES_32) {
    VF32 grey = load_u8_as_f32 (r + x) * 0.299f + load_u8_as_f32 (g + x) * 0.587f +
        load_u8_as_f32 (b + x) * 0.114f;

    store_f32 (out + x, to_f32 (to_i32 (grey + 0.5f)));
  }
}

void
AGS_KERNEL (ags_add_scaled_row) (float *out, const float *a, const float *b, float scale, int width)
{
  for (int x = 0; x < width; x += LANES_32)
    store_f32 (out + x, load_f32 (a + x) + load_f32 (b + x) * scale);
}

void
AGS_KERNEL (ags_quantise_row) (guint8 *out, const float *in, float scale, int width)
{
  for (int x = 0; x < width; x += LANES_32)
    store_f32_as_u8 (out + x, load_f32 (in + x) * scale);
}
