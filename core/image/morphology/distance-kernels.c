#include "image/morphology/distance-kernels.h"

#include "base/vector.h"

AGS_INLINE VI16
one_further (const gint16 *row, int x, gint16 outside)
{
  return min_i16 (row ? load_i16 (row + x) : splat_i16 (outside), splat_i16 (G_MAXINT16 - 1)) + 1;
}

void
AGS_KERNEL (ags_column_distances) (AgsPlane *vertical, const AgsPlane *mask, gint16 outside)
{
  int width = mask->width;
  const gint16 *previous = NULL;

  for (int y = 0; y < mask->height; y++) {
    const guint8 *in = ags_plane_row (mask, y);
    gint16 *out = ags_plane_row (vertical, y);

    for (int x = 0; x < width; x += LANES_16)
      store_i16 (out + x, one_further (previous, x, outside) & (load_u8_as_u16 (in + x) != 0));
    previous = out;
  }
  previous = NULL;
  for (int y = mask->height - 1; y >= 0; y--) {
    gint16 *out = ags_plane_row (vertical, y);

    for (int x = 0; x < width; x += LANES_16)
      store_i16 (out + x, min_i16 (load_i16 (out + x), one_further (previous, x, outside)));
    previous = out;
  }
}
