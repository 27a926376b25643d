#include "image/pointwise.h"
#include "image/resize.h"
#include "stage/detections.h"
#include <agriseg/analysis.h>

const char *
ags_plane_name (AgsPlaneId id)
{
  static const char *const names[AGS_N_PLANES] = { "gradient", "saliency", "superpixels",
    "clusters", "leaf", "evidence", "probability", "mask", "instances", "rgb" };

  return names[id];
}

AgsAnalysis *
ags_analysis_new (int frame_width, int frame_height)
{
  AgsAnalysis *analysis = g_atomic_rc_box_new0 (AgsAnalysis);

  analysis->frame_width = analysis->area.width = frame_width;
  analysis->frame_height = analysis->area.height = frame_height;
  return analysis;
}

AgsAnalysis *
ags_analysis_copy (const AgsAnalysis *analysis)
{
  for (int id = 0; id < AGS_N_PLANES; id++)
    if (analysis->planes[id])
      ags_plane_ref (analysis->planes[id]);
  if (analysis->findings)
    ags_findings_ref (analysis->findings);
  if (analysis->detections)
    g_array_ref (analysis->detections);
  return g_atomic_rc_box_dup (sizeof *analysis, (AgsAnalysis *) analysis);
}

AgsAnalysis *
ags_analysis_ref (const AgsAnalysis *analysis)
{
  return g_atomic_rc_box_acquire ((AgsAnalysis *) analysis);
}

static void
analysis_clear (gpointer analysis)
{
  for (int id = 0; id < AGS_N_PLANES; id++)
    ags_analysis_take_plane (analysis, id, NULL);
  ags_analysis_take_findings (analysis, NULL);
}

void
ags_analysis_unref (AgsAnalysis *analysis)
{
  g_atomic_rc_box_release_full (analysis, analysis_clear);
}

void
ags_analysis_take_plane (AgsAnalysis *analysis, AgsPlaneId id, AgsPlane *plane)
{
  g_clear_pointer (&analysis->planes[id], ags_plane_unref);
  if (id == AGS_PLANE_MASK)
    g_clear_pointer (&analysis->detections, g_array_unref);
  analysis->planes[id] = plane;
}

static gboolean
is_found_on_leaves (const char *class_name)
{
  return g_str_equal (class_name, "lesion") || g_str_equal (class_name, "pest");
}

void
ags_analysis_take_mask (
    AgsAnalysis *analysis, AgsPlane *mask, const char *const *classes, int n_classes)
{
  g_assert (n_classes >= 1 && n_classes <= AGS_MAX_CLASSES);

  /* The leaf that came with a mask of lesions would give other things a severity. */
  if (analysis->n_classes && is_found_on_leaves (analysis->classes[0]) &&
      !is_found_on_leaves (classes[0]))
    ags_analysis_take_plane (analysis, AGS_PLANE_LEAF, NULL);
  ags_analysis_take_plane (analysis, AGS_PLANE_MASK, mask);
  ags_analysis_take_plane (analysis, AGS_PLANE_INSTANCES, NULL);
  ags_analysis_take_plane (analysis, AGS_PLANE_PROBABILITY, NULL);
  ags_analysis_take_findings (analysis, NULL);
  analysis->n_classes = n_classes;
  for (int i = 0; i < n_classes; i++)
    analysis->classes[i] = g_intern_string (classes[i]);
}

void
ags_analysis_take_findings (AgsAnalysis *analysis, AgsFindings *findings)
{
  g_clear_pointer (&analysis->findings, ags_findings_unref);
  analysis->findings = findings;
}

const char *
ags_analysis_class_name (const AgsAnalysis *analysis, int mask_value)
{
  return analysis->classes[analysis->n_classes > 1 ? mask_value - 1 : 0];
}

guint8
ags_analysis_class_value (const AgsAnalysis *analysis, int index)
{
  return analysis->n_classes > 1 ? index + 1 : 255;
}

static gboolean
has_size (const AgsPlane *plane, int width, int height)
{
  return plane && plane->width == width && plane->height == height;
}

AgsPlane *
ags_analysis_plane_at_size (
    AgsContext *context, const AgsAnalysis *analysis, AgsPlaneId id, int width, int height)
{
  const AgsPlane *plane = analysis->planes[id];

  if (!plane || has_size (plane, width, height))
    return plane ? ags_plane_ref (plane) : NULL;
  if (plane->n_labels || plane->type == AGS_I32 ||
      (id == AGS_PLANE_MASK && analysis->n_classes > 1))
    return ags_plane_resize_nearest (context, plane, width, height);

  g_autoptr (AgsPlane) resized = ags_plane_resize (context, plane, width, height);

  if (id == AGS_PLANE_MASK || id == AGS_PLANE_LEAF)
    return ags_plane_threshold (context, resized, 128);
  return g_steal_pointer (&resized);
}

const AgsPlane *
ags_analysis_rgb (
    AgsContext *context, AgsAnalysis *analysis, const AgsFrame *frame, int width, int height)
{
  if (!has_size (analysis->planes[AGS_PLANE_RGB], width, height))
    ags_analysis_take_plane (
        analysis, AGS_PLANE_RGB, ags_frame_to_rgb (context, frame, width, height));
  return analysis->planes[AGS_PLANE_RGB];
}

AgsAnalysis *
ags_analysis_scale (const AgsAnalysis *analysis, int frame_width, int frame_height)
{
  AgsAnalysis *scaled = ags_analysis_copy (analysis);
  double x_scale = (double) frame_width / analysis->frame_width;
  double y_scale = (double) frame_height / analysis->frame_height;

  scaled->frame_width = frame_width;
  scaled->frame_height = frame_height;
  if (analysis->area.width > 0)
    scaled->area = ags_rect_scale (analysis->area, x_scale, y_scale);
  if (analysis->findings)
    ags_analysis_take_findings (scaled, ags_findings_scale (analysis->findings, x_scale, y_scale));
  if (analysis->detections) {
    g_array_unref (scaled->detections);
    scaled->detections = ags_detections_scale (analysis->detections, x_scale, y_scale);
  }
  return scaled;
}

void
ags_analysis_restrict (AgsContext *context, AgsAnalysis *analysis, AgsRect area)
{
  AgsRect old = analysis->area, part = ags_rect_intersect (old, area);

  if (part.width == old.width && part.height == old.height)
    return;

  g_autoptr (GArray) detections = g_steal_pointer (&analysis->detections);

  for (int id = 0; id < AGS_N_PLANES; id++) {
    const AgsPlane *plane = analysis->planes[id];
    AgsPlane *cut = NULL;

    /* A coarse plane is cut at the frame's scale, where the cut falls between pixels. */
    if (plane && id < AGS_N_PUBLIC_PLANES && part.width > 0) {
      g_autoptr (AgsPlane) full =
          ags_analysis_plane_at_size (context, analysis, id, old.width, old.height);
      AgsRect size = ags_rect_scale ((AgsRect){ 0, 0, part.width, part.height },
          (double) plane->width / old.width, (double) plane->height / old.height);

      ags_analysis_take_plane (analysis, id,
          ags_plane_crop (
              context, full, (AgsRect){ part.x - old.x, part.y - old.y, part.width, part.height }));
      cut = ags_analysis_plane_at_size (context, analysis, id, size.width, size.height);
    }
    ags_analysis_take_plane (analysis, id, cut);
  }
  ags_analysis_take_findings (analysis, NULL);
  analysis->area = part;
  if (detections && part.width > 0)
    ags_analysis_replace_detections (context, analysis, ags_detections_scale (detections, 1, 1));
}
