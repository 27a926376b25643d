#include "image/resize.h"
#include <agriseg/findings.h>

#include <math.h>

const char *
ags_warning_code (int bit)
{
  static const char *const codes[] = { "no-leaf", "leaf-cut", "leaves-touch", "blur",
    "underexposed", "overexposed", "low-confidence", "no-scale" };

  return (guint) bit < G_N_ELEMENTS (codes) ? codes[bit] : NULL;
}

AgsFindings *
ags_findings_new (void)
{
  AgsFindings *findings = g_atomic_rc_box_new0 (AgsFindings);

  findings->regions = g_array_new (FALSE, FALSE, sizeof (AgsRegion));
  findings->leaves = g_array_new (FALSE, FALSE, sizeof (AgsLeaf));
  findings->vertices = g_array_new (FALSE, FALSE, sizeof (AgsPoint));
  findings->leaf_area = findings->severity = findings->mm_per_pixel = NAN;
  findings->count = findings->counted_leaves = -1;
  findings->severities = g_array_new (FALSE, FALSE, sizeof (AgsClassSeverity));
  findings->counts = g_array_new (FALSE, FALSE, sizeof (AgsClassCount));
  findings->track_updates = g_array_new (FALSE, FALSE, sizeof (AgsTrackUpdate));
  return findings;
}

AgsFindings *
ags_findings_copy (const AgsFindings *findings)
{
  AgsFindings *copy = g_atomic_rc_box_dup (sizeof *findings, (AgsFindings *) findings);

  copy->regions = g_array_copy (findings->regions);
  copy->leaves = g_array_copy (findings->leaves);
  copy->vertices = g_array_copy (findings->vertices);
  copy->severities = g_array_copy (findings->severities);
  copy->counts = g_array_copy (findings->counts);
  copy->track_updates = g_array_copy (findings->track_updates);
  if (copy->leaf_labels)
    ags_plane_ref (copy->leaf_labels);
  return copy;
}

AgsFindings *
ags_findings_ref (const AgsFindings *findings)
{
  return g_atomic_rc_box_acquire ((AgsFindings *) findings);
}

static void
findings_clear (gpointer data)
{
  AgsFindings *findings = data;

  g_array_unref (findings->regions);
  g_array_unref (findings->leaves);
  g_array_unref (findings->vertices);
  g_array_unref (findings->severities);
  g_array_unref (findings->counts);
  g_array_unref (findings->track_updates);
  g_clear_pointer (&findings->leaf_labels, ags_plane_unref);
}

void
ags_findings_unref (AgsFindings *findings)
{
  g_atomic_rc_box_release_full (findings, findings_clear);
}

AgsRegion *
ags_findings_add_region (AgsFindings *findings)
{
  AgsRegion region = {
    .id = findings->regions->len + 1,
    .perimeter = NAN,
    .circularity = NAN,
    .solidity = NAN,
    .major_axis = NAN,
    .minor_axis = NAN,
    .angle = NAN,
    .colour = { NAN, NAN, NAN },
    .confidence = NAN,
    .position = { NAN, NAN, NAN },
    .diameter = NAN,
    .velocity = { NAN, NAN },
  };

  g_array_append_val (findings->regions, region);
  return &g_array_index (findings->regions, AgsRegion, region.id - 1);
}

static void
scale_point (AgsPoint *point, double x_scale, double y_scale)
{
  point->x = (point->x + 0.5) * x_scale - 0.5;
  point->y = (point->y + 0.5) * y_scale - 0.5;
}

AgsFindings *
ags_findings_scale (const AgsFindings *findings, double x_scale, double y_scale)
{
  AgsFindings *scaled = ags_findings_copy (findings);
  double area_scale = x_scale * y_scale, length_scale = sqrt (area_scale);

  scaled->mm_per_pixel /= length_scale;
  scaled->leaf_area *= area_scale;
  scaled->target_area *= area_scale;
  for (guint i = 0; i < scaled->regions->len; i++) {
    AgsRegion *region = &g_array_index (scaled->regions, AgsRegion, i);

    region->box = ags_rect_scale (region->box, x_scale, y_scale);
    scale_point (&region->centroid, x_scale, y_scale);
    region->area *= area_scale;
    region->perimeter *= length_scale;
    region->major_axis *= length_scale;
    region->minor_axis *= length_scale;
    region->velocity = (AgsPoint){ region->velocity.x * x_scale, region->velocity.y * y_scale };
  }
  for (guint i = 0; i < scaled->leaves->len; i++) {
    AgsLeaf *leaf = &g_array_index (scaled->leaves, AgsLeaf, i);

    leaf->box = ags_rect_scale (leaf->box, x_scale, y_scale);
    leaf->area *= area_scale;
    leaf->target_area *= area_scale;
  }
  for (guint i = 0; i < scaled->vertices->len; i++)
    scale_point (&g_array_index (scaled->vertices, AgsPoint, i), x_scale, y_scale);
  return scaled;
}
