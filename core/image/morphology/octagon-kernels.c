#include "image/morphology/octagon-kernels.h"

#include "image/morphology/order-vector.h"

AGS_INLINE void
step_rows (const AgsOctagonStep *step, int begin, int end, gboolean corners, gboolean dilating)
{
  const AgsPlane in = *step->in, result = *step->out;
  int reach = step->reach;

  for (int y = begin; y < end; y++) {
    const guint8 *above = ags_plane_row (&in, MAX (y - reach, 0)), *row = ags_plane_row (&in, y);
    const guint8 *below = ags_plane_row (&in, MIN (y + reach, in.height - 1));
    guint8 *out = ags_plane_row (&result, y);

    for (int x = 0; x < in.width; x += LANES_8) {
      VU8 upper = corners ? strongest_across (above + x, reach, dilating) : load_u8 (above + x);
      VU8 lower = corners ? strongest_across (below + x, reach, dilating) : load_u8 (below + x);
      VU8 middle = strongest_across (row + x, reach, dilating);

      store_u8 (out + x, stronger (stronger (upper, lower, dilating), middle, dilating));
    }
    memset (out - AGS_MAX_REACH, out[0], AGS_MAX_REACH);
    memset (out + in.width, out[in.width - 1], AGS_MAX_REACH);
  }
}

void
AGS_KERNEL (ags_octagon_step_rows) (const AgsOctagonStep *step, int begin, int end)
{
  if (step->corners && step->dilating)
    step_rows (step, begin, end, TRUE, TRUE);
  else if (step->corners)
    step_rows (step, begin, end, TRUE, FALSE);
  else if (step->dilating)
    step_rows (step, begin, end, FALSE, TRUE);
  else
    step_rows (step, begin, end, FALSE, FALSE);
}
