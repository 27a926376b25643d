/* The stage: which blobs of the mask become regions. */
#include "image/levels.h"
#include "measure/regions/detected.h"
#include "measure/regions/measure.h"
#include "measure/regions/sums-kernels.h"

#include <agriseg/regions.h>

#include <string.h>

static const AgsParam regions_params[] = {
  AGS_PARAM_DOUBLE (AgsRegionsParams, mm_per_pixel, 0, 10000, 0, AGS_ANY,
      "The height of a pixel on the subject, for results in millimetres (0 = unknown)"),
  AGS_PARAM_DOUBLE (AgsRegionsParams, tag_size, 0, 10000, 0, AGS_ANY,
      "Take the scale from a 36h11 AprilTag whose black square is this many mm wide (0 = none)"),
  AGS_PARAM_INT (AgsRegionsParams, min_area, 0, G_MAXINT, 0, AGS_ANY,
      "Remove regions of fewer pixels than this"),
  AGS_PARAM_INT (AgsRegionsParams, max_area, 0, G_MAXINT, 0, AGS_ANY,
      "Remove regions of more pixels than this (0 = no limit)"),
  AGS_PARAM_INT (AgsRegionsParams, max_regions, 0, G_MAXINT, 2000, AGS_ANY,
      "List at most this many regions a frame, the largest (0 = all, even in pure noise)"),
  AGS_PARAM_BOOL (AgsRegionsParams, split, FALSE, AGS_ANY,
      "Split touching objects, unless the segmenter has told them apart"),
  AGS_PARAM_DOUBLE (AgsRegionsParams, split_neck, 0, 1, 0.85, AGS_ANY,
      "Split where a region narrows to this share of the thinner object's width"),
  AGS_PARAM_BOOL (AgsRegionsParams, split_leaves, TRUE, AGS_ANY, "Part leaves that touch"),
  AGS_PARAM_DOUBLE (AgsRegionsParams, outline_tolerance, 0, 1000, 1, AGS_ANY,
      "How far an outline may stray from the region's edge, in pixels"),
  { 0 },
};

/* NULL if the mask is too ragged. */
static AgsComponents *
find_blobs (const AgsJob *job, const AgsPlane *mask)
{
  const AgsRegionsParams *params = job->params;
  AgsAnalysis *analysis = job->analysis;
  g_autoptr (AgsComponents) blobs = ags_components_find_limited (job->context, mask,
      analysis->n_classes > 1 ? AGS_CONNECT_EQUAL : AGS_CONNECT_8,
      params->max_regions ? ags_run_limit (mask) : G_MAXINT);
  const AgsPlane *instances = analysis->planes[AGS_PLANE_INSTANCES];
  g_autoptr (AgsPlane) split = NULL;

  if (blobs && params->split && !instances)
    instances = split = ags_mask_split (job->context, mask, params->split_neck);
  if (blobs && instances)
    return ags_components_regroup (job->context, blobs, instances);
  return g_steal_pointer (&blobs);
}

/* Returns the area that is left. */
static double
filter_by_size (
    const AgsJob *job, const AgsPlane *mask, const AgsComponents *blobs, guint8 *rejected)
{
  const AgsRegionsParams *params = job->params;
  gboolean any = FALSE;
  int area_left = 0;

  for (int i = 0; i < blobs->n_blobs; i++) {
    int area = blobs->blobs[i].area;

    rejected[i] = !job->analysis->detections && ags_area_is_rejected (params, area);
    any |= rejected[i];
    area_left += rejected[i] ? 0 : area;
  }
  if (any) {
    AgsPlane *filtered = ags_plane_copy (job->context, mask);

    ags_components_fill (blobs, rejected, 0, filtered);
    ags_analysis_take_plane (job->analysis, AGS_PLANE_MASK, filtered);
  }
  return area_left;
}

/* The sum of their pixels' perspectives. */
static double
weigh_targets (const AgsScale *scale, const AgsComponents *blobs, const guint8 *rejected)
{
  double sum = 0;

  for (int i = 0; i < blobs->n_blobs; i++)
    if (!rejected[i])
      sum += blobs->blobs[i].area * (ags_scale_at (scale, blobs->blobs[i].centroid).weight - 1);
  return sum;
}

static double
count_targets (const AgsPlane *mask)
{
  int count = 0;

  for (int y = 0; y < mask->height; y++)
    count += AGS_CALL (ags_count_nonzero, ags_plane_row (mask, y), 0, mask->width);
  return count;
}

/* Marks as @unlisted all but the largest @limit of the rest, and tells whether there were any. */
static gboolean
apply_limit (AgsContext *context, const AgsComponents *blobs, int limit, guint8 *unlisted)
{
  if (limit == 0 || blobs->n_blobs <= limit)
    return FALSE;

  ags_autofree int *ranking = ags_new (context, int, limit + 1);
  int count = ags_components_rank (blobs, unlisted, limit + 1, ranking);

  memset (unlisted, TRUE, blobs->n_blobs);
  for (int i = 0; i < MIN (count, limit); i++)
    unlisted[ranking[i]] = FALSE;
  return count > limit;
}

static void
list_regions (const AgsJob *job, const AgsScale *scale, const AgsComponents *blobs,
    guint8 *unlisted, const guint8 *leaf_ids, AgsFindings *findings)
{
  const AgsRegionsParams *params = job->params;
  ags_autofree int *ids = ags_new0 (job->context, int, blobs->n_blobs);

  for (int i = 0; i < blobs->n_blobs; i++)
    unlisted[i] |= blobs->blobs[i].value == 0;
  findings->truncated = apply_limit (job->context, blobs, params->max_regions, unlisted);
  for (int i = 0; i < blobs->n_blobs; i++) {
    if (unlisted[i])
      continue;

    const AgsBlob *blob = &blobs->blobs[i];
    AgsRegion *region = ags_findings_add_region (findings);

    ids[i] = region->id;
    region->class_name = ags_analysis_class_name (job->analysis, blob->value);
    region->box = blob->box;
    region->centroid = blob->centroid;
    region->area = blob->area;
    region->touches_edge = blob->touches_edge;
    region->leaf = leaf_ids[i];
  }
  ags_describe_regions (job, scale, blobs, ids, findings);
  if (job->analysis->detections)
    ags_detected_restore (job->analysis, ids, findings);
}

static void
share_severity (const AgsAnalysis *analysis, const AgsScale *scale, const AgsPlane *mask,
    const AgsComponents *blobs, const guint8 *rejected, AgsFindings *findings)
{
  double areas[256] = { 0 }, total = 0;
  int counts[256] = { 0 };

  if (!blobs)
    ags_plane_count_levels (mask, NULL, counts);
  for (int i = 0; blobs && i < blobs->n_blobs; i++)
    if (!rejected[i])
      areas[blobs->blobs[i].value] +=
          blobs->blobs[i].area * ags_scale_at (scale, blobs->blobs[i].centroid).weight;
  for (int value = 1; value <= analysis->n_classes; value++) {
    areas[value] += counts[value];
    total += areas[value];
  }
  for (int c = 0; c < analysis->n_classes; c++) {
    AgsClassSeverity share = { analysis->classes[c],
      total > 0 ? findings->severity * areas[c + 1] / total : 0 };

    g_array_append_val (findings->severities, share);
  }
}

static void
move_into_frame (AgsFindings *findings, AgsRect area)
{
  for (guint i = 0; i < findings->regions->len; i++) {
    AgsRegion *region = &g_array_index (findings->regions, AgsRegion, i);

    region->box.x += area.x;
    region->box.y += area.y;
    region->centroid.x += area.x;
    region->centroid.y += area.y;
  }
  for (guint i = 0; i < findings->leaves->len; i++) {
    g_array_index (findings->leaves, AgsLeaf, i).box.x += area.x;
    g_array_index (findings->leaves, AgsLeaf, i).box.y += area.y;
  }
}

/* A leaf is the earlier one whose box shares most with its own, and at least half. */
static void
keep_diagnoses (GArray *leaves, const GArray *earlier)
{
  for (guint i = 0; i < leaves->len; i++) {
    AgsLeaf *leaf = &g_array_index (leaves, AgsLeaf, i);
    double best = 0.5;

    for (guint j = 0; j < earlier->len; j++) {
      const AgsLeaf *other = &g_array_index (earlier, AgsLeaf, j);
      double share = ags_rect_overlap (leaf->box, other->box);

      if (share >= best) {
        best = share;
        leaf->disease = other->disease;
      }
    }
  }
}

/* The classes of the bundled detectors, and the leaf itself, have no severity. */
static gboolean
lies_on_no_leaf (const AgsAnalysis *analysis)
{
  return analysis->n_classes == 1 &&
      g_strv_contains ((const char *[]){ "apple", "fruit", "leaf", NULL }, analysis->classes[0]);
}

static void
measure_mask (const AgsJob *job)
{
  const AgsRegionsParams *params = job->params;
  AgsAnalysis *analysis = job->analysis;

  if (analysis->detections)
    ags_detected_filter (job);

  AgsScale scale =
      ags_scale_from_pixel (params->tag_size ? 0 : params->mm_per_pixel, job->frame->pixel_aspect);
  gboolean lacks_tag = params->tag_size && !ags_scale_from_tag (job, params->tag_size, &scale);
  g_autoptr (AgsPlane) mask = ags_analysis_plane_at_size (
      job->context, analysis, AGS_PLANE_MASK, job->frame->width, job->frame->height);
  g_autoptr (AgsComponents) blobs = find_blobs (job, mask);
  ags_autofree guint8 *rejected = ags_new (job->context, guint8, blobs ? blobs->n_blobs : 0);
  ags_autofree guint8 *leaf_ids = ags_new0 (job->context, guint8, blobs ? blobs->n_blobs : 0);
  AgsFindings *findings = ags_findings_new ();

  findings->mm_per_pixel = scale.mm_per_pixel;
  findings->target_area =
      blobs ? filter_by_size (job, mask, blobs, rejected) : count_targets (mask);
  if (blobs && !scale.uniform && findings->target_area > 0)
    findings->target_perspective = weigh_targets (&scale, blobs, rejected) / findings->target_area;
  if (analysis->planes[AGS_PLANE_LEAF] && !lies_on_no_leaf (analysis))
    ags_measure_leaves (job, &scale, mask, blobs, rejected, leaf_ids, findings);
  if (analysis->n_classes > 1 && !isnan (findings->severity))
    share_severity (analysis, &scale, mask, blobs, rejected, findings);

  if (analysis->detections)
    ags_detected_replace_blobs (job, &blobs, &rejected, &leaf_ids);
  if (blobs)
    list_regions (job, &scale, blobs, rejected, leaf_ids, findings);
  else
    findings->truncated = TRUE;
  findings->warnings |= ags_find_warnings (job, findings) | (lacks_tag ? AGS_WARNING_NO_SCALE : 0);
  move_into_frame (findings, analysis->area);
  if (analysis->findings)
    keep_diagnoses (findings->leaves, analysis->findings->leaves);
  ags_analysis_take_findings (analysis, findings);
}

static gboolean
has_severity (const AgsAnalysis *analysis)
{
  return analysis->n_classes == 1 && g_str_equal (analysis->classes[0], "lesion");
}

const AgsStage ags_regions_stage = {
  .name = "seg-regions",
  .title = "Region measurements",
  .description = "Measures the regions of a mask, the leaves that they lie on, and severity",
  .example = "seg-testsrc truth=true num-buffers=30 ! seg-regions mm-per-pixel=0.2 ! seg-export "
             "! fdsink",
  .provides = AGS_PART_FINDINGS,
  .needs = AGS_PART (MASK),
  .takes_grey = TRUE,
  .reports = TRUE,
  .params = regions_params,
  .params_size = sizeof (AgsRegionsParams),
  .reads_leaf = has_severity,
  .run = measure_mask,
};
