#include "image/resize.h"
#include <agriseg/analysis.h>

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

void
ags_analysis_keep_within (
    AgsContext *context, AgsAnalysis *analysis, const AgsRect *boxes, int n_boxes)
{
  for (AgsPlaneId id = AGS_PLANE_LEAF; id <= AGS_PLANE_INSTANCES; id++)
    if (analysis->planes[id])
      ags_analysis_take_plane (analysis, id,
          copy_within (context, analysis->planes[id], analysis->area, boxes, n_boxes));
}
