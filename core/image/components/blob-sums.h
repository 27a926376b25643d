#pragma once

#include "image/components/components.h"

/* For each blob, the sum of what its samples in the U8 @plane have above @level. Release with
 * ags_free (). */
static inline gint64 *
ags_sum_in_blobs (
    AgsContext *context, const AgsComponents *components, const AgsPlane *plane, guint8 level)
{
  gint64 *sums = ags_new0 (context, gint64, components->n_blobs);

  for (const AgsRun *run = components->runs; run < components->runs + components->n_runs; run++) {
    const guint8 *row = ags_plane_row (plane, run->y);
    int sum = 0;

    for (int x = run->begin, end = run->end; x < end; x++)
      sum += (guint8) (MAX (row[x], level) - level);
    sums[run->blob] += sum;
  }
  return sums;
}
