/* Turns planes of bytes upright, in blocks of eight by eight that are held in eight words. */
#include "pictures/decoders.h"

#define TILE 64

static inline void
swap_halves (guint64 rows[8], int distance, guint64 low)
{
  for (int i = 0; i < 8; i++) {
    if (!(i & distance)) {
      guint64 change = (rows[i] >> 8 * distance ^ rows[i + distance]) & low;

      rows[i] ^= change << 8 * distance;
      rows[i + distance] ^= change;
    }
  }
}

static inline void
transpose_block (guint8 *to, ptrdiff_t to_stride, const guint8 *from, ptrdiff_t from_stride)
{
  guint64 rows[8];

  for (int i = 0; i < 8; i++)
    memcpy (&rows[i], from + i * from_stride, 8);
  swap_halves (rows, 4, 0x00000000ffffffff);
  swap_halves (rows, 2, 0x0000ffff0000ffff);
  swap_halves (rows, 1, 0x00ff00ff00ff00ff);
  for (int i = 0; i < 8; i++)
    memcpy (to + i * to_stride, &rows[i], 8);
}

/* The last block of a row or column overlaps the one before. Both sides are 8 or more. */
static void
transpose (guint8 *to, ptrdiff_t to_stride, const guint8 *from, ptrdiff_t from_stride, int width,
    int height)
{
  for (int top = 0; top < height; top += TILE) {
    for (int left = 0; left < width; left += 8) {
      for (int row = top; row < MIN (top + TILE, height); row += 8) {
        int x = MIN (left, width - 8), y = MIN (row, height - 8);

        transpose_block (
            to + x * to_stride + y, to_stride, from + y * from_stride + x, from_stride);
      }
    }
  }
}

static void
mirror_row (guint8 *to, const guint8 *from, int width)
{
  for (int left = 0; left < width; left += 8) {
    int x = MIN (left, width - 8);
    guint64 word;

    memcpy (&word, from + width - 8 - x, 8);
    word = GUINT64_SWAP_LE_BE (word);
    memcpy (to + x, &word, 8);
  }
}

/* @width and @height are the stored plane's. */
static void
turn_plane (
    guint8 *to, ptrdiff_t to_stride, AgsComponent from, int width, int height, int orientation)
{
  gboolean rows_reversed =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

  if (rows_reversed) {
    from.data += (height - 1) * from.stride;
    from.stride = -from.stride;
  }
  if (orientation >= 7)
    transpose (to + (width - 1) * to_stride, -to_stride, from.data, from.stride, width, height);
  else if (orientation >= 5)
    transpose (to, to_stride, from.data, from.stride, width, height);
  for (int y = 0; orientation < 5 && y < height; y++) {
    if (orientation == 4)
      memcpy (to + y * to_stride, from.data + y * from.stride, width);
    else
      mirror_row (to + y * to_stride, from.data + y * from.stride, width);
  }
}

void
picture_turn_planes (Picture *picture, int orientation)
{
  G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

  AgsFrame stored = picture->frame, *upright = &picture->frame;
  g_autoptr (GBytes) old = picture->planes;
  gsize size = g_bytes_get_size (old);
  guint8 *samples = g_malloc (size);

  picture->planes = g_bytes_new_take (samples, size);
  if (orientation >= 5) {
    upright->width = stored.height;
    upright->height = stored.width;
  }
  for (int c = 0; c < 3; c++) {
    AgsComponent *to = &upright->components[c];

    to->data = samples;
    to->stride = upright->width >> to->x_shift;
    turn_plane (samples, to->stride, stored.components[c], stored.width >> to->x_shift,
        stored.height >> to->y_shift, orientation);
    samples += to->stride * (upright->height >> to->y_shift);
  }
}
