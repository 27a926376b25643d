/* The order of grey levels, upright or reversed, so that a kernel and its dual are written once. */
#pragma once

#include "base/vector.h"

AGS_INLINE VU8
stronger (VU8 a, VU8 b, gboolean dilating)
{
  return dilating ? max_u8 (a, b) : min_u8 (a, b);
}

AGS_INLINE VU8
weaker (VU8 a, VU8 b, gboolean dilating)
{
  return stronger (a, b, !dilating);
}

AGS_INLINE guint8
weakest (gboolean dilating)
{
  return dilating ? 0 : 255;
}

/* The strongest of three samples that are @reach apart. */
AGS_INLINE VU8
strongest_across (const guint8 *middle, int reach, gboolean dilating)
{
  VU8 sides = stronger (load_u8 (middle - reach), load_u8 (middle + reach), dilating);

  return stronger (sides, load_u8 (middle), dilating);
}
