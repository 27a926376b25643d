#include "stage/detections.h"

#include "image/resize.h"

static void
detection_clear (gpointer data)
{
  g_clear_pointer (&((AgsDetected *) data)->mask, ags_plane_unref);
}

GArray *
ags_detections_new (void)
{
  GArray *detections = g_array_new (FALSE, FALSE, sizeof (AgsDetected));

  g_array_set_clear_func (detections, detection_clear);
  return detections;
}

void
ags_detections_append (GArray *detections, const AgsDetected *detection)
{
  if (detection->mask)
    ags_plane_ref (detection->mask);
  g_array_append_vals (detections, detection, 1);
}

GArray *
ags_detections_scale (const GArray *detections, double x_scale, double y_scale)
{
  GArray *scaled = ags_detections_new ();

  for (guint i = 0; i < detections->len; i++) {
    AgsDetected detection = g_array_index (detections, AgsDetected, i);

    detection.box = ags_rect_scale (detection.box, x_scale, y_scale);
    ags_detections_append (scaled, &detection);
  }
  return scaled;
}

/* Leaves the mask with a sample for each pixel of the box. */
static void
cut_to (AgsContext *context, AgsDetected *detection, AgsRect part)
{
  AgsRect box = detection->box;

  detection->box = part;
  if (!detection->mask)
    return;

  g_autoptr (AgsPlane) full =
      ags_plane_resize_nearest (context, detection->mask, box.width, box.height);

  ags_plane_unref (detection->mask);
  detection->mask = ags_plane_crop (
      context, full, (AgsRect){ part.x - box.x, part.y - box.y, part.width, part.height });
}

static int
compare_places (gconstpointer left, gconstpointer right)
{
  AgsRect a = ((const AgsDetected *) left)->box, b = ((const AgsDetected *) right)->box;

  return a.y != b.y ? a.y - b.y : a.x - b.x;
}

static int
compare_sizes (gconstpointer left, gconstpointer right, gpointer detections)
{
  AgsRect a = ((const AgsDetected *) detections)[*(const int *) left].box;
  AgsRect b = ((const AgsDetected *) detections)[*(const int *) right].box;

  return b.width * b.height - a.width * a.height;
}

static void
paint (AgsAnalysis *analysis, const AgsDetected *detection, gint32 label)
{
  AgsRect box = detection->box;
  int left = box.x - analysis->area.x, top = box.y - analysis->area.y;
  guint8 value = ags_analysis_class_value (analysis, detection->class_index);

  for (int y = 0; y < box.height; y++) {
    guint8 *mask = (guint8 *) ags_plane_row (analysis->planes[AGS_PLANE_MASK], top + y) + left;
    gint32 *labels =
        (gint32 *) ags_plane_row (analysis->planes[AGS_PLANE_INSTANCES], top + y) + left;
    const guint8 *own = detection->mask ? ags_plane_row (detection->mask, y) : NULL;

    for (int x = 0; x < box.width; x++) {
      gboolean covered = !own || own[x];

      mask[x] = covered ? value : mask[x];
      labels[x] = covered ? label : labels[x];
    }
  }
}

void
ags_analysis_take_detections (AgsContext *context, AgsAnalysis *analysis, GArray *detections,
    const char *const *classes, int n_classes)
{
  AgsRect area = analysis->area;

  for (guint i = detections->len; i-- > 0;) {
    AgsDetected *detection = &g_array_index (detections, AgsDetected, i);
    AgsRect part = ags_rect_intersect (detection->box, area);

    if (part.width > 0)
      cut_to (context, detection, part);
    else
      g_array_remove_index (detections, i);
  }
  g_array_sort (detections, compare_places);

  g_autoptr (GArray) order = g_array_sized_new (FALSE, FALSE, sizeof (int), detections->len);
  AgsPlane *instances = ags_plane_new_zeroed (context, AGS_I32, area.width, area.height);

  ags_analysis_take_mask (analysis, ags_plane_new_zeroed (context, AGS_U8, area.width, area.height),
      classes, n_classes);
  instances->n_labels = (int) detections->len + 1;
  ags_analysis_take_plane (analysis, AGS_PLANE_INSTANCES, instances);
  for (int i = 0; i < (int) detections->len; i++)
    g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_sizes, detections->data);
  for (guint i = 0; i < order->len; i++) {
    int index = g_array_index (order, int, i);

    paint (analysis, &g_array_index (detections, AgsDetected, index), index + 1);
  }
  analysis->detections = detections;
}

void
ags_analysis_replace_detections (AgsContext *context, AgsAnalysis *analysis, GArray *detections)
{
  AgsPlane *probability = g_steal_pointer (&analysis->planes[AGS_PLANE_PROBABILITY]);
  AgsFindings *findings = g_steal_pointer (&analysis->findings);

  ags_analysis_take_detections (
      context, analysis, detections, analysis->classes, analysis->n_classes);
  analysis->planes[AGS_PLANE_PROBABILITY] = probability;
  analysis->findings = findings;
}
