/* From components back to planes. */
#include "image/components/components.h"

#include <string.h>

static void
fill_run (AgsPlane *plane, AgsRun run, guint8 value)
{
  memset ((guint8 *) ags_plane_row (plane, run.y) + run.begin, value, run.end - run.begin);
}

AgsPlane *
ags_components_paint (AgsContext *context, const AgsComponents *components, const guint8 *values)
{
  AgsPlane *plane = ags_plane_new_zeroed (context, AGS_U8, components->width, components->height);

  for (int i = 0; i < components->n_runs; i++)
    if (values[components->runs[i].blob])
      fill_run (plane, components->runs[i], values[components->runs[i].blob]);
  return plane;
}

void
ags_components_fill (
    const AgsComponents *components, const guint8 *chosen, guint8 value, AgsPlane *plane)
{
  for (int i = 0; i < components->n_runs; i++)
    if (chosen[components->runs[i].blob])
      fill_run (plane, components->runs[i], value);
}

AgsPlane *
ags_mask_fill_holes (AgsContext *context, const AgsPlane *mask, int max_area)
{
  g_autoptr (AgsComponents) gaps =
      ags_components_find (context, mask, AGS_CONNECT_4 | AGS_CONNECT_ZEROS);
  ags_autofree guint8 *is_hole = ags_new (context, guint8, gaps->n_blobs);
  AgsPlane *filled = ags_plane_copy (context, mask);

  for (int i = 0; i < gaps->n_blobs; i++)
    is_hole[i] = !gaps->blobs[i].touches_edge && gaps->blobs[i].area <= max_area;
  ags_components_fill (gaps, is_hole, 255, filled);
  return filled;
}

AgsPlane *
ags_mask_drop_small (AgsContext *context, const AgsPlane *mask, int min_area)
{
  g_autoptr (AgsComponents) parts = ags_components_find (context, mask, AGS_CONNECT_8);
  ags_autofree guint8 *is_small = ags_new (context, guint8, parts->n_blobs);
  AgsPlane *kept = ags_plane_copy (context, mask);

  for (int i = 0; i < parts->n_blobs; i++)
    is_small[i] = parts->blobs[i].area < min_area;
  ags_components_fill (parts, is_small, 0, kept);
  return kept;
}

AgsPlane *
ags_mask_keep_strong (
    AgsContext *context, const AgsPlane *mask, const AgsPlane *strength, guint8 level, int count)
{
  g_autoptr (AgsComponents) parts = ags_components_find (context, mask, AGS_CONNECT_8);
  ags_autofree int *strong = ags_new0 (context, int, parts->n_blobs);
  ags_autofree guint8 *values = ags_new (context, guint8, parts->n_blobs);

  for (const AgsRun *run = parts->runs; run < parts->runs + parts->n_runs; run++) {
    const guint8 *row = ags_plane_row (strength, run->y);

    for (int x = run->begin; x < run->end && strong[run->blob] < count; x++)
      strong[run->blob] += row[x] >= level;
  }
  for (int i = 0; i < parts->n_blobs; i++)
    values[i] = strong[i] >= count ? 255 : 0;
  return ags_components_paint (context, parts, values);
}
