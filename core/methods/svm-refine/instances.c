#include "methods/svm-refine/instances.h"

#include "image/components/components.h"
#include "image/resize.h"

#include <string.h>

/* Unlabelled pixels of the run take the label beside them, or the one in row @y + @step. */
static void
extend_run (AgsPlane *labels, AgsRun run, int step)
{
  gint32 *row = ags_plane_row (labels, run.y);
  const gint32 *other = ags_plane_row (labels, CLAMP (run.y + step, 0, labels->height - 1));

  for (int x = run.begin; x < run.end; x++)
    row[x] = row[x] ? row[x] : other[x];
  for (int x = MAX (run.begin, 1); x < run.end; x++)
    row[x] = row[x] ? row[x] : row[x - 1];
  for (int x = MIN (run.end, labels->width - 1) - 1; x >= run.begin; x--)
    row[x] = row[x] ? row[x] : row[x + 1];
}

AgsPlane *
ags_extend_instances (AgsContext *context, const AgsPlane *instances, AgsPlane *mask)
{
  g_autoptr (AgsComponents) parts = ags_components_find (context, mask, AGS_CONNECT_8);
  AgsPlane *labels = instances->width == mask->width && instances->height == mask->height
      ? ags_plane_copy (context, instances)
      : ags_plane_resize_nearest (context, instances, mask->width, mask->height);

  labels->n_labels = instances->n_labels;
  for (int i = 0; i < parts->n_runs; i++)
    extend_run (labels, parts->runs[i], -1);
  for (int i = parts->n_runs - 1; i >= 0; i--) {
    AgsRun run = parts->runs[i];

    extend_run (labels, run, 1);
    if (!((const gint32 *) ags_plane_row (labels, run.y))[run.begin])
      memset ((guint8 *) ags_plane_row (mask, run.y) + run.begin, 0, run.end - run.begin);
  }
  return labels;
}
