#include "methods/nr-segment/relations-kernels.h"

#include "base/vector.h"

/* A key is a distance, and below it the rank that breaks ties in favour of nearer pixels. */
enum {
  RANK_BITS = 5,
  WEIGHT_SUM = 96,
};

static const gint16 ranks[AGS_WINDOW_SIZE] = { 21, 13, 9, 14, 22, 15, 5, 1, 6, 16, 10, 2, 0, 3, 11,
  17, 7, 4, 8, 18, 23, 19, 12, 20, 24 };

typedef const guint8 *Window[AGS_WINDOW_SIDE][3];

AGS_INLINE void
find_keys (VI16 *keys, Window rows, int x, const gint16 weights[3], int radius)
{
  for (int i = 0; i < AGS_WINDOW_SIZE; i++) {
    int dx = i % AGS_WINDOW_SIDE - AGS_WINDOW_RADIUS, dy = i / AGS_WINDOW_SIDE - AGS_WINDOW_RADIUS;
    VI16 distance = { 0 };

    for (int c = 0; c < 3; c++) {
      VI16 difference = (VI16) (load_u8_as_u16 (rows[AGS_WINDOW_RADIUS + dy][c] + x + dx) -
          load_u8_as_u16 (rows[AGS_WINDOW_RADIUS][c] + x));

      distance += max_i16 (difference, -difference) * weights[c];
    }
    keys[i] = MAX (ABS (dx), ABS (dy)) > radius ? splat_i16 (G_MAXINT16)
                                                : (distance & -(1 << RANK_BITS)) | ranks[i];
  }
}

/* The @count-th smallest key, but none from outside the window. */
AGS_INLINE VI16
select_key (const VI16 *keys, int count)
{
  VI16 last = splat_i16 (-1);

  for (int k = 0; k < count; k++) {
    /* Less the last one taken, keys that are taken already wrap round to the largest. */
    VU16 offset = (VU16) last + 0x8001;
    VI16 next = splat_i16 (G_MAXINT16);

    for (int i = 0; i < AGS_WINDOW_SIZE; i++)
      next = min_i16 (next, (VI16) ((VU16) keys[i] - offset));
    last = min_i16 ((VI16) ((VU16) next + offset), splat_i16 (G_MAXINT16 - 1));
  }
  return last;
}

void
AGS_KERNEL (ags_find_neighbourhoods) (AgsPlane *neighbourhoods, const AgsPlane *attributes,
    const AgsNrParams *params, int begin, int end)
{
  gint16 colour = (gint16) lround ((1 - params->grey_weight) * WEIGHT_SUM / 2);
  const gint16 weights[3] = { (gint16) (WEIGHT_SUM - 2 * colour), colour, colour };

  for (int y = begin; y < end; y++) {
    guint32 *out = ags_plane_row (neighbourhoods, y);
    Window rows;

    for (int k = 0; k < AGS_WINDOW_SIDE; k++)
      for (int c = 0; c < 3; c++)
        rows[k][c] = ags_plane_channel_row (
            attributes, CLAMP (y + k - AGS_WINDOW_RADIUS, 0, attributes->height - 1), c);
    for (int x = 0; x < attributes->width; x += LANES_16) {
      VI16 keys[AGS_WINDOW_SIZE];
      VU16 halves[2] = { 0 };
      guint16 low[LANES_16], high[LANES_16];

      find_keys (keys, rows, x, weights, params->window_radius);

      VI16 farthest = select_key (keys, params->neighbours);

      for (int i = 0; i < AGS_WINDOW_SIZE; i++)
        halves[i / 16] |= (VU16) (keys[i] <= farthest) & (guint16) (1 << i % 16);
      store_u16 (low, halves[0]);
      store_u16 (high, halves[1]);
      for (int lane = 0; lane < LANES_16; lane++)
        out[x + lane] = low[lane] | (guint32) high[lane] << 16;
    }
  }
}

AGS_INLINE int
find_root (gint32 *parents, int index)
{
  while (parents[index] != index)
    index = parents[index] = parents[parents[index]];
  return index;
}

void
AGS_KERNEL (ags_label_domains) (AgsPlane *labels, const AgsPlane *neighbourhoods, int epsilon)
{
  gint32 *parents = ags_plane_row (labels, 0);
  const guint32 *sets = ags_plane_row (neighbourhoods, 0);
  int width = labels->width, pitch = (int) (labels->stride / sizeof *parents), count = 0;

  /* A parent always comes before its children. */
  for (int y = 0; y < labels->height; y++) {
    for (int x = 0, at = y * pitch, root = at; x < width; x++, at++) {
      if (x > 0 && ags_similarity (sets[at - 1], sets[at], 1, 0) < epsilon)
        root = at;
      parents[at] = root;
      if (y > 0 && ags_similarity (sets[at - pitch], sets[at], 0, 1) >= epsilon) {
        int other = find_root (parents, at - pitch);

        parents[MAX (root, other)] = MIN (root, other);
        root = MIN (root, other);
      }
    }
  }
  for (int y = 0; y < labels->height; y++)
    for (int at = y * pitch; at < y * pitch + width; at++)
      parents[at] = parents[at] == at ? count++ : parents[parents[at]];
  labels->n_labels = count;
}
