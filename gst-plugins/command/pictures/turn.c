/* Turns planes of bytes upright, in blocks of eight by eight that are held in eight words. */
#include "pictures/decoders.h"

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

/* The last block of a row overlaps the one before, so the @width is 8 or more. */
static void
transpose (guint8 *to, ptrdiff_t to_stride, const guint8 *from, ptrdiff_t from_stride, int width,
    int height)
{
  for (int left = 0; left < width; left += 8) {
    int x = MIN (left, width - 8), y = 0;

    for (; y + 8 <= height; y += 8)
      transpose_block (to + x * to_stride + y, to_stride, from + y * from_stride + x, from_stride);
    for (; y < height; y++)
      for (int i = x; i < x + 8; i++)
        to[i * to_stride + y] = from[y * from_stride + i];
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

void
turn_strip (AgsComponent to, AgsComponent from, AgsRect strip, int height, int orientation)
{
  G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
    from.data += (strip.height - 1) * from.stride;
    from.stride = -from.stride;
    strip.y = height - strip.y - strip.height;
  }
  if (orientation >= 7) {
    to.data += (strip.width - 1) * to.stride;
    to.stride = -to.stride;
  }
  if (orientation >= 5)
    transpose (
        (guint8 *) to.data + strip.y, to.stride, from.data, from.stride, strip.width, strip.height);
  for (int y = 0; orientation < 5 && y < strip.height; y++) {
    guint8 *row = (guint8 *) to.data + (strip.y + y) * to.stride;

    if (orientation == 2 || orientation == 3)
      mirror_row (row, from.data + y * from.stride, strip.width);
    else
      memcpy (row, from.data + y * from.stride, strip.width);
  }
}
