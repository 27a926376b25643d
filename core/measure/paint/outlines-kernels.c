#include "measure/paint/outlines-kernels.h"

#include "base/vector.h"

enum {
  SHADOW_OPACITY = 96,
};

void
AGS_KERNEL (ags_find_occupied_columns) (guint8 *any, const AgsPlane *mask, int begin, int end)
{
  int width = mask->width;

  memset (any, 0, width);
  for (int y = begin; y < end; y++) {
    const guint8 *row = ags_plane_row (mask, y);

    for (int x = 0; x < width; x += LANES_8)
      store_u8 (any + x, load_u8 (any + x) | load_u8 (row + x));
  }
}

void
AGS_KERNEL (ags_clear_words) (const AgsFrame *frame, AgsRect rect, AgsInk ink)
{
  const AgsComponent *all = frame->components;
  guint8 *first = (guint8 *) MIN (MIN (all[0].data, all[1].data), all[2].data);
  guint8 kept[4] = { 255, 255, 255, 255 }, black[4] = { 0 };
  int shift = all[1].x_shift;
  /* The last word may end past the row: in xRGB, and in YUY2 of an odd width. */
  int whole = shift ? rect.width / 2 : rect.width - 1;
  guint32 kept_word, black_word;

  for (int c = 0; c < 3; c++) {
    for (ptrdiff_t at = all[c].data - first; at < 4; at += all[c].step) {
      kept[at] = 0;
      black[at] = ink.black[c];
    }
  }
  memcpy (&kept_word, kept, 4);
  memcpy (&black_word, black, 4);
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    guint8 *row = first + y * all[0].stride + 4 * (rect.x >> shift);

    for (int i = 0; i < whole; i++, row += 4) {
      guint32 word;

      memcpy (&word, row, 4);
      word = (word & kept_word) | black_word;
      memcpy (row, &word, 4);
    }
    for (int c = 0; c < 3 && whole << shift < rect.width; c++)
      row[all[c].data - first] = ink.black[c];
  }
}

int
AGS_KERNEL (ags_largest_key) (const AgsWindow *window, int rows, int limit)
{
  VU8 largest = { 0 };
  guint8 key = 0;

  for (int y = 0; y < rows; y++) {
    for (int x = 0; x < WINDOW_WIDTH; x += LANES_8) {
      VU8 keys = load_u8 (window->keys[y] + x);

      largest = max_u8 (largest, keys & (VU8) (keys <= splat_u8 (limit)));
    }
  }
  for (int lane = 0; lane < LANES_8; lane++)
    key = MAX (key, largest[lane]);
  return key;
}

typedef struct {
  VI16 low, span;
  VU16 gain;
} Ramp;

AGS_INLINE Ramp
prepare_ramp (AgsRamp ramp)
{
  return (Ramp){ splat_i16 (ramp.low), splat_i16 (ramp.span), splat_u16 (G_MAXUINT16 / ramp.span) };
}

AGS_INLINE VU16
climb (Ramp ramp, VI16 density)
{
  VI16 height = max_i16 (density - ramp.low, splat_i16 (0));

  return select_u16 (height >= ramp.span, splat_u16 (255), (VU16) height * ramp.gain >> 8);
}

/* The product of two shares of 255, exact when either is 0 or 255. */
AGS_INLINE VU16
scale (VU16 a, VU16 b)
{
  return (a * b + 255) >> 8;
}

/* A tent is the double running sum of three taps, which gives the vertical pass. */
void
AGS_KERNEL (ags_outline_tile) (
    AgsPaintTile *tile, const AgsWindow *window, int key, const AgsPen *pen)
{
  const int reach = pen->reach, base = reach + 1, rows = TILE_HEIGHT + 2 * reach;
  const Ramp shadow = prepare_ramp (pen->shadow), outer = prepare_ramp (pen->outer),
             inner = prepare_ramp (pen->inner);
  const VU16 fill = splat_u16 (pen->fill);
  const VI16 half = splat_i16 (pen->half);
  guint8 padded[2 * (MAX_REACH + 1) + WINDOW_HEIGHT][TILE_WIDTH];
  guint8 (*across)[TILE_WIDTH] = padded + 2 * base;

  memset (padded, 0, 2 * base * sizeof padded[0]);
  for (int y = 0; y < rows; y++) {
    for (int x = 0; x < TILE_WIDTH; x += LANES_8) {
      const guint8 *centre = window->keys[y] + x + reach;
      VU8 box = -(VU8) (load_u8 (centre) == splat_u8 (key)), tent = box;

      for (int k = 1; k <= reach; k++) {
        box -= (VU8) (load_u8 (centre - k) == splat_u8 (key));
        box -= (VU8) (load_u8 (centre + k) == splat_u8 (key));
        tent += box;
      }
      store_u8 (across[y] + x, tent);
    }
  }

  for (int x = 0; x < TILE_WIDTH; x += LANES_16) {
    VU16 slope = { 0 }, sum = { 0 };

    for (int row = 0; row < rows; row++) {
      int y = row - 2 * reach;

      slope += load_u8_as_u16 (across[row] + x) - 2 * load_u8_as_u16 (across[row - base] + x) +
          load_u8_as_u16 (across[row - 2 * base] + x);
      sum += slope;
      if (y < 0)
        continue;

      VI16 density = (VI16) sum;
      VI16 within = load_u8_as_u16 (window->keys[y + reach] + x + reach) == splat_u16 (key);
      VU16 beyond_line = 255 - climb (inner, density);
      VU16 line = scale (climb (outer, density), beyond_line);
      VU16 dark = scale (scale (climb (shadow, density), beyond_line), splat_u16 (SHADOW_OPACITY));

      line = select_u16 (within & (density < half), splat_u16 (255), line);

      VU16 ink = line + scale (255 - line, fill & (VU16) within);

      store_i16_as_u8 (tile->ink[y] + x, (VI16) ink);
      store_i16_as_u8 (tile->cover[y] + x, (VI16) (ink + scale (255 - ink, dark & ~(VU16) within)));
    }
  }
}
