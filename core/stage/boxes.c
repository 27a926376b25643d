#include "image/resize.h"
#include "stage/detections.h"

#include <string.h>

static AgsPlane *
copy_within (
    AgsContext *context, const AgsPlane *plane, AgsRect area, const AgsRect *boxes, int n_boxes)
{
  AgsPlane *copy = ags_plane_new_zeroed (context, plane->type, plane->width, plane->height);
  gsize sample = ags_sample_size (plane->type);

  copy->n_labels = plane->n_labels;
  for (int i = 0; i < n_boxes; i++) {
    AgsRect part = ags_rect_intersect (boxes[i], area);

    if (part.width == 0)
      continue;
    part = ags_rect_scale ((AgsRect){ part.x - area.x, part.y - area.y, part.width, part.height },
        (double) plane->width / area.width, (double) plane->height / area.height);
    for (int y = part.y; y < part.y + part.height; y++)
      memcpy ((guint8 *) ags_plane_row (copy, y) + part.x * sample,
          (guint8 *) ags_plane_row (plane, y) + part.x * sample, part.width * sample);
  }
  return copy;
}

static gboolean
is_centred_in_any (AgsRect rect, const AgsRect *boxes, int n_boxes)
{
  AgsRect centre = { rect.x + rect.width / 2, rect.y + rect.height / 2, 1, 1 };

  for (int i = 0; i < n_boxes; i++)
    if (ags_rect_intersect (boxes[i], centre).width)
      return TRUE;
  return FALSE;
}

void
ags_analysis_keep_within (
    AgsContext *context, AgsAnalysis *analysis, const AgsRect *boxes, int n_boxes)
{
  g_autoptr (GArray) detections = g_steal_pointer (&analysis->detections);

  for (AgsPlaneId id = AGS_PLANE_LEAF; id <= AGS_PLANE_INSTANCES; id++)
    if (analysis->planes[id])
      ags_analysis_take_plane (analysis, id,
          copy_within (context, analysis->planes[id], analysis->area, boxes, n_boxes));
  if (!detections)
    return;

  /* A detection is kept or dropped whole. */
  GArray *kept = ags_detections_new ();

  for (guint i = 0; i < detections->len; i++)
    if (is_centred_in_any (g_array_index (detections, AgsDetected, i).box, boxes, n_boxes))
      ags_detections_append (kept, &g_array_index (detections, AgsDetected, i));
  ags_analysis_replace_detections (context, analysis, kept);
}
