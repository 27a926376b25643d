#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

/* An arrow is a byte that says which neighbour a pixel drains to, or 0 while it has none. */
#define AGS_ARROW(dx, dy) (0x10 | ((dy) + 1) << 2 | ((dx) + 1))
#define AGS_ARROW_ON_PLATEAU 0x80

/* Rows -1 and height of these planes exist, as do columns -1 and width. */
typedef struct {
  AgsPlane levels; /* framed by 255 */
  AgsPlane slopes; /* arrows to lower pixels, framed by 0 */
  AgsPlane arrows; /* the same and those on plateaus, framed by something other than 0 */
} AgsDrainage;

AGS_DECLARE_KERNEL (void, ags_find_slopes, const AgsDrainage *drainage, int begin, int end);

/* Makes the arrows: the slopes, and from the rim of each plateau to a slope at its own level. */
AGS_DECLARE_KERNEL (void, ags_find_rims, const AgsDrainage *drainage, int begin, int end);

/* Lists the rims' offsets within the arrows, and returns their number. */
AGS_DECLARE_KERNEL (int, ags_list_rims, int *offsets, const AgsPlane *arrows);

/* For pixels from @index on, in a plane of @pitch samples a row, the complement of the index that
 * each arrow points to. */
AGS_DECLARE_KERNEL (
    void, ags_link_row, gint32 *links, const guint8 *arrows, int width, int index, int pitch);
