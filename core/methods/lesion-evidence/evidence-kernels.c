#include "methods/lesion-evidence/evidence-kernels.h"

#include "base/vector.h"

#include <math.h>

enum {
  NOISE = 14, /* levels */
};

AGS_INLINE VU8
excess (VU8 a, VU8 b)
{
  return a - min_u8 (a, b);
}

/* How far @value lies outside the range of the 3×3 samples about @centre. */
AGS_INLINE VU8
outside_range (VU8 value, const guint8 *centre, ptrdiff_t stride)
{
  VU8 low = splat_u8 (255), high = { 0 };

  for (int i = 0; i < 9; i++) {
    VU8 sample = load_u8 (centre + (i / 3 - 1) * stride + i % 3 - 1);

    low = min_u8 (low, sample);
    high = max_u8 (high, sample);
  }
  return excess (value, high) | excess (low, value);
}

void
AGS_KERNEL (ags_mark_changes) (
    AgsPlane *changed, const AgsPlane *before, const AgsPlane *now, int dx, int dy)
{
  int left = MAX (dx, 0) + 1, right = now->width + MIN (dx, 0) - 1;
  ptrdiff_t stride = now->stride * now->channels;

  for (int y = MAX (dy, 0) + 1; y < now->height + MIN (dy, 0) - 1; y++) {
    guint8 *out = ags_plane_row (changed, y);

    for (int x = left; x < right; x += LANES_8) {
      VU8 largest = { 0 };

      for (int c = 0; c < now->channels; c++) {
        const guint8 *a = (guint8 *) ags_plane_channel_row (before, y - dy, c) + x - dx;
        const guint8 *b = (guint8 *) ags_plane_channel_row (now, y, c) + x;

        largest = max_u8 (largest, outside_range (load_u8 (a), b, stride));
        largest = max_u8 (largest, outside_range (load_u8 (b), a, stride));
      }
      store_u8 (out + x, (VU8) (largest > NOISE));
    }
    memset (out + right, 0, now->width - right);
  }
}

void
AGS_KERNEL (ags_shift_plane) (AgsPlane *out, const AgsPlane *in, float dx, float dy)
{
  int left = (int) floorf (-dx), top = (int) floorf (-dy), width = in->width;
  float across = -dx - (float) left, down = -dy - (float) top;
  int first = CLAMP (-left, 0, width - 1), last = CLAMP (width - 2 - left, first, width - 1);

  for (int y = 0; y < in->height; y++) {
    const guint8 *above = (guint8 *) ags_plane_row (in, CLAMP (y + top, 0, in->height - 1)) + left;
    const guint8 *below =
        (guint8 *) ags_plane_row (in, CLAMP (y + top + 1, 0, in->height - 1)) + left;
    guint8 *row = ags_plane_row (out, y);

    for (int x = first; x <= last; x += LANES_32) {
      VF32 a = load_u8_as_f32 (above + x), b = load_u8_as_f32 (below + x);

      a += (load_u8_as_f32 (above + x + 1) - a) * across;
      b += (load_u8_as_f32 (below + x + 1) - b) * across;
      store_f32_as_u8 (row + x, a + (b - a) * down);
    }
    memset (row, row[first], first);
    memset (row + last, row[last], width - last);
  }
}

void
AGS_KERNEL (ags_copy_where) (AgsPlane *out, const AgsPlane *in, const AgsPlane *where)
{
  for (int y = 0; y < out->height; y++) {
    const guint8 *from = ags_plane_row (in, y), *chosen = ags_plane_row (where, y);
    guint8 *to = ags_plane_row (out, y);

    for (int x = 0; x < out->width; x += LANES_8)
      store_u8 (
          to + x, select_u8 (load_u8 (chosen + x) != 0, load_u8 (from + x), load_u8 (to + x)));
  }
}

void
AGS_KERNEL (ags_colour_likeness) (AgsPlane *out, const AgsPlane *rgb, const guint8 colour[3])
{
  for (int y = 0; y < out->height; y++) {
    for (int x = 0; x < out->width; x += LANES_8) {
      VU8 largest = { 0 };

      for (int c = 0; c < 3; c++) {
        VU8 own = load_u8 ((guint8 *) ags_plane_channel_row (rgb, y, c) + x);

        largest = max_u8 (
            largest, excess (own, splat_u8 (colour[c])) | excess (splat_u8 (colour[c]), own));
      }
      store_u8 ((guint8 *) ags_plane_row (out, y) + x, ~largest);
    }
  }
}
