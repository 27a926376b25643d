#pragma once

#include "base/kernel.h"

#include <agriseg/segmenters.h>

/* A neighbourhood is a set of the pixels in a 5×5 window, as bits in reading order. */
enum {
  AGS_WINDOW_RADIUS = 2,
  AGS_WINDOW_SIDE = 2 * AGS_WINDOW_RADIUS + 1,
  AGS_WINDOW_SIZE = AGS_WINDOW_SIDE * AGS_WINDOW_SIDE,
};

/* How many pixels are in both @first and @second, the neighbourhood of a pixel (@dx, @dy) from it.
 */
static inline int
ags_similarity (guint32 first, guint32 second, int dx, int dy)
{
  guint32 columns = (dx >= 0 ? 31 << dx & 31 : 31 >> -dx) * 0x108421u;
  int shift = dy * AGS_WINDOW_SIDE + dx;

  first &= columns;
  return __builtin_popcount ((shift >= 0 ? first >> shift : first << -shift) & second);
}

/* Fills an I32 plane. The margins of @attributes must repeat their border. */
AGS_DECLARE_KERNEL (void, ags_find_neighbourhoods, AgsPlane *neighbourhoods,
    const AgsPlane *attributes, const AgsNrParams *params, int begin, int end);

/* Labels the pieces that edges of a similarity of @epsilon or more hold together. */
AGS_DECLARE_KERNEL (
    void, ags_label_domains, AgsPlane *labels, const AgsPlane *neighbourhoods, int epsilon);
