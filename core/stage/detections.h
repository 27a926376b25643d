/* What the library itself does with a detector's objects. */
#pragma once

#include <agriseg/analysis.h>

/* Appends a copy of @detection that shares its mask. */
G_GNUC_INTERNAL void ags_detections_append (GArray *detections, const AgsDetected *detection);

/* A copy for the same frame at another size. */
G_GNUC_INTERNAL GArray *ags_detections_scale (
    const GArray *detections, double x_scale, double y_scale);

/* Takes over @detections, which are some of the analysis's own, and keeps all but its mask and
 * instances. */
G_GNUC_INTERNAL void ags_analysis_replace_detections (
    AgsContext *context, AgsAnalysis *analysis, GArray *detections);
