#pragma once

#include "base/kernel.h"

/* Fills @width pixels with 255 where @levels, interpolated, is 127.5 × 256 or more, else with 0.
 * There are @count levels, with room for a vector after them. */
AGS_DECLARE_KERNEL (void, ags_enlarge_mask_row, guint8 *out, int width, guint16 *levels, int count);
