#include "methods/segmenters/index-kernels.h"

#include "base/vector.h"

/* Shares of a sum below this are mostly noise, and fade to those of grey. */
#define DARKEST_SUM 30.0f

void
AGS_KERNEL (ags_index_rows) (
    AgsPlane *out, const AgsPlane *rgb, const AgsIndexFormula *formula, int begin, int end)
{
  const AgsIndexFormula f = *formula;
  float scale = 255 / (f.high - f.low), of_grey = (f.weights[0] + f.weights[1] + f.weights[2]) / 3;

  for (int y = begin; y < end; y++) {
    const guint8 *red = ags_plane_row (rgb, y), *green = red + rgb->stride;
    const guint8 *blue = green + rgb->stride;
    guint8 *index = ags_plane_row (out, y);

    for (int x = 0, width = rgb->width; x < width; x += LANES_32) {
      VF32 r = load_u8_as_f32 (red + x), g = load_u8_as_f32 (green + x);
      VF32 b = load_u8_as_f32 (blue + x);
      VF32 value = r * f.weights[0] + g * f.weights[1] + b * f.weights[2];

      if (f.of_shares) {
        VF32 sum = max_f32 (r + g + b, splat_f32 (DARKEST_SUM));

        value = (value + (sum - (r + g + b)) * of_grey) / sum;
      }
      store_f32_as_u8 (index + x, (value - f.low) * scale);
    }
  }
}

void
AGS_KERNEL (ags_colour_bins) (AgsPlane *bins, const AgsPlane *rgb)
{
  for (int y = 0; y < rgb->height; y++) {
    const guint8 *red = ags_plane_row (rgb, y), *green = red + rgb->stride;
    const guint8 *blue = green + rgb->stride;
    guint16 *out = ags_plane_row (bins, y);

    for (int x = 0, width = rgb->width; x < width; x += LANES_16)
      store_u16 (out + x,
          load_u8_as_u16 (red + x) >> 3 << 10 | load_u8_as_u16 (green + x) >> 3 << 5 |
              load_u8_as_u16 (blue + x) >> 3);
  }
}

void
AGS_KERNEL (ags_keep_largest) (
    AgsPlane *labels, AgsPlane *largest, const AgsPlane *candidate, guint8 label)
{
  for (int y = 0; y < labels->height; y++) {
    guint8 *winner = ags_plane_row (labels, y), *best = ags_plane_row (largest, y);
    const guint8 *value = ags_plane_row (candidate, y);

    for (int x = 0, width = labels->width; x < width; x += LANES_8) {
      VU8 old = load_u8 (best + x), larger = max_u8 (old, load_u8 (value + x));

      store_u8 (winner + x, select_u8 (larger == old, load_u8 (winner + x), splat_u8 (label)));
      store_u8 (best + x, larger);
    }
  }
}
