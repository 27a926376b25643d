/* Regions from a detector's objects. They may overlap, so each is measured on its own mask, and not
 * on what the planes show of it. */
#pragma once

#include "measure/regions/measure.h"

#include <agriseg/regions.h>

static inline gboolean
ags_area_is_rejected (const AgsRegionsParams *params, int area)
{
  return area < params->min_area || (params->max_area && area > params->max_area);
}

/* Takes the detections that the size filters reject out of the job's analysis. */
G_GNUC_INTERNAL void ags_detected_filter (const AgsJob *job);

/* Replaces the mask's *@blobs, which may be NULL, by a blob for each detection, and the two arrays
 * that have an entry for each blob likewise. The new runs are in order only within a blob. */
G_GNUC_INTERNAL void ags_detected_replace_blobs (
    const AgsJob *job, AgsComponents **blobs, guint8 **rejected, guint8 **leaf_ids);

/* Gives the regions their detections' boxes, in the area's coordinates, and confidences. @ids holds
 * each detection's region id, or 0. */
G_GNUC_INTERNAL void ags_detected_restore (
    const AgsAnalysis *analysis, const int *ids, AgsFindings *findings);
