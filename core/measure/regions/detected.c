#include "measure/regions/detected.h"

#include "image/components/runs.h"
#include "image/resize.h"
#include "stage/detections.h"
#include <agriseg/regions.h>

#include <string.h>

#define DETECTION(analysis, index) (&g_array_index ((analysis)->detections, AgsDetected, index))

static AgsRect
box_in_area (const AgsAnalysis *analysis, const AgsDetected *detection)
{
  AgsRect box = detection->box, area = analysis->area;

  /* Scaling rounds the box and the area apart. */
  return ags_rect_intersect ((AgsRect){ box.x - area.x, box.y - area.y, box.width, box.height },
      (AgsRect){ 0, 0, area.width, area.height });
}

static void
add_runs (AgsContext *context, const AgsAnalysis *analysis, int index, GArray *runs)
{
  const AgsDetected *detection = DETECTION (analysis, index);
  AgsRect box = box_in_area (analysis, detection);
  AgsRun run = { .value = ags_analysis_class_value (analysis, detection->class_index), index };
  g_autoptr (AgsPlane) mask = detection->mask && box.width
      ? ags_plane_resize_nearest (context, detection->mask, box.width, box.height)
      : NULL;

  for (int y = 0; y < box.height; y++) {
    const guint8 *row = mask ? ags_plane_row (mask, y) : NULL;

    run.y = (gint16) (box.y + y);
    for (int x = 0; x < box.width;) {
      if (row && !row[x]) {
        x++;
        continue;
      }

      const guint8 *gap = row ? memchr (row + x, 0, box.width - x) : NULL;

      run.begin = (gint16) (box.x + x);
      x = gap ? (int) (gap - row) : box.width;
      run.end = (gint16) (box.x + x);
      g_array_append_val (runs, run);
    }
  }
}

static AgsComponents *
find_shapes (AgsContext *context, const AgsAnalysis *analysis)
{
  g_autoptr (GArray) runs = g_array_sized_new (FALSE, FALSE, sizeof (AgsRun), 1024);
  AgsComponents *shapes = g_new (AgsComponents, 1);

  for (int i = 0; i < (int) analysis->detections->len; i++)
    add_runs (context, analysis, i, runs);
  *shapes = (AgsComponents){ analysis->area.width, analysis->area.height, (int) runs->len,
    (int) analysis->detections->len, ags_new (context, AgsRun, runs->len) };
  memcpy (shapes->runs, runs->data, runs->len * sizeof (AgsRun));
  ags_components_describe (context, shapes);
  return shapes;
}

void
ags_detected_filter (const AgsJob *job)
{
  const AgsRegionsParams *params = job->params;
  AgsAnalysis *analysis = job->analysis;

  if (!params->min_area && !params->max_area)
    return;

  g_autoptr (AgsComponents) shapes = find_shapes (job->context, analysis);
  g_autoptr (GArray) kept = ags_detections_new ();

  for (int i = 0; i < shapes->n_blobs; i++)
    if (!ags_area_is_rejected (params, shapes->blobs[i].area))
      ags_detections_append (kept, DETECTION (analysis, i));
  if (kept->len < analysis->detections->len)
    ags_analysis_replace_detections (job->context, analysis, g_steal_pointer (&kept));
}

void
ags_detected_replace_blobs (
    const AgsJob *job, AgsComponents **blobs, guint8 **rejected, guint8 **leaf_ids)
{
  const AgsPlane *instances = job->analysis->planes[AGS_PLANE_INSTANCES];
  g_autoptr (AgsComponents) seen = *blobs;
  ags_autofree guint8 *seen_leaf_ids = *leaf_ids;

  *blobs = find_shapes (job->context, job->analysis);
  ags_free (*rejected);
  *rejected = ags_new0 (job->context, guint8, (*blobs)->n_blobs);
  *leaf_ids = ags_new0 (job->context, guint8, (*blobs)->n_blobs);
  for (int i = 0; seen && i < seen->n_runs; i++) {
    AgsRun run = seen->runs[i];
    const gint32 *labels =
        ags_plane_row (instances, ags_nearest_sample (run.y, seen->height, instances->height));
    int label = labels[ags_nearest_sample (run.begin, seen->width, instances->width)];

    if (label)
      (*leaf_ids)[label - 1] = seen_leaf_ids[run.blob];
  }
}

void
ags_detected_restore (const AgsAnalysis *analysis, const int *ids, AgsFindings *findings)
{
  for (guint i = 0; i < analysis->detections->len; i++) {
    if (!ids[i])
      continue;

    AgsRegion *region = &g_array_index (findings->regions, AgsRegion, ids[i] - 1);
    AgsRect box = region->box = box_in_area (analysis, DETECTION (analysis, i));

    region->confidence = DETECTION (analysis, i)->confidence;
    region->touches_edge = box.x == 0 || box.y == 0 || box.x + box.width == analysis->area.width ||
        box.y + box.height == analysis->area.height;
  }
}
