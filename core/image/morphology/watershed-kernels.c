#include "image/morphology/watershed-kernels.h"

#include "base/vector.h"

/* Ties go to the earlier one, so to the nearer. */
static const struct {
  int dx, dy;
} neighbours[8] = { { -1, 0 }, { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 },
  { 1, 1 } };

void
AGS_KERNEL (ags_find_slopes) (const AgsDrainage *drainage, int begin, int end)
{
  int width = drainage->levels.width;
  ptrdiff_t stride = drainage->levels.stride;

  for (int y = begin; y < end; y++) {
    const guint8 *levels = ags_plane_row (&drainage->levels, y);
    guint8 *slopes = ags_plane_row (&drainage->slopes, y);

    for (int x = 0; x < width; x += LANES_8) {
      VU8 lowest = load_u8 (levels + x), arrow = { 0 };

      for (int k = 0; k < 8; k++) {
        int dx = neighbours[k].dx, dy = neighbours[k].dy;
        VU8 lower = min_u8 (lowest, load_u8 (levels + dy * stride + x + dx));

        arrow = select_u8 (lower == lowest, arrow, splat_u8 (AGS_ARROW (dx, dy)));
        lowest = lower;
      }
      store_u8 (slopes + x, arrow);
    }
    slopes[-1] = slopes[width] = 0;
  }
}

void
AGS_KERNEL (ags_find_rims) (const AgsDrainage *drainage, int begin, int end)
{
  int width = drainage->levels.width;
  ptrdiff_t stride = drainage->levels.stride;

  for (int y = begin; y < end; y++) {
    const guint8 *levels = ags_plane_row (&drainage->levels, y);
    const guint8 *slopes = ags_plane_row (&drainage->slopes, y);
    guint8 *arrows = ags_plane_row (&drainage->arrows, y);

    for (int x = 0; x < width; x += LANES_8) {
      VU8 level = load_u8 (levels + x), slope = load_u8 (slopes + x), rim = { 0 };

      for (int k = 7; k >= 0; k--) {
        int dx = neighbours[k].dx, dy = neighbours[k].dy;
        ptrdiff_t at = dy * stride + x + dx;
        VU8 way_down = load_u8 (slopes + at) & (VU8) (load_u8 (levels + at) == level);

        rim = select_u8 (way_down == 0, rim, splat_u8 (AGS_ARROW (dx, dy) | AGS_ARROW_ON_PLATEAU));
      }
      store_u8 (arrows + x, select_u8 (slope == 0, rim, slope));
    }
    arrows[-1] = 1;
    memset (arrows + width, 1, LANES_8);
  }
}

int
AGS_KERNEL (ags_list_rims) (int *offsets, const AgsPlane *arrows)
{
  int count = 0, width = arrows->width;

  for (int y = 0; y < arrows->height; y++) {
    int start = (int) (y * arrows->stride);

    for (int at = start; at < start + width; at += LANES_8)
      for (guint64 bits = lane_bits ((VI8) load_u8 (arrows->data + at) < 0); bits; bits &= bits - 1)
        offsets[count++] = at + __builtin_ctzll (bits);
  }
  return count;
}

void
AGS_KERNEL (ags_link_row) (gint32 *links, const guint8 *arrows, int width, int index, int pitch)
{
  VI32 up_left = lane_numbers () + (index - pitch - 1);

  for (int x = 0; x < width; x += LANES_32, up_left += (int) LANES_32) {
    VI32 arrow = load_u8_as_i32 (arrows + x);

    store_i32 (links + x, ~(up_left + (arrow >> 2 & 3) * pitch + (arrow & 3)));
  }
}
