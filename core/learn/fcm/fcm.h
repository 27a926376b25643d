/* Weighted fuzzy c-means, the one clustering core: of superpixels by their area, and of histogram
 * bins by their count. Its limits are k-means (fuzziness 1) and plain FCM (alpha 1). */
#pragma once

#include <agriseg/frame.h>
#include <agriseg/stage.h>

G_BEGIN_DECLS

#define AGS_FCM_MAX_CLUSTERS 16
#define AGS_FCM_MAX_DIMENSIONS 6

typedef struct {
  float centres[AGS_FCM_MAX_CLUSTERS][AGS_FCM_MAX_DIMENSIONS];
  int iterations;
} AgsFcmClusters;

/* @points is an F32 plane with a column per point and a row per dimension, and @weights has a
 * weight per point. */

/* Centres spread evenly along the points' principal axis: a start that needs no random numbers. */
AgsFcmClusters ags_fcm_start (const AgsPlane *points, const float *weights, int clusters);

/* Moves the centres of @clusters until they settle. Returns the memberships: a column per point and
 * a row per cluster. A column adds up to 1, plus the hesitation when alpha is below 1. */
AgsPlane *ags_fcm (AgsContext *context, const AgsPlane *points, const float *weights,
    const AgsFcmParams *params, AgsFcmClusters *clusters);

/* The cluster in which a point has its largest membership. */
int ags_fcm_best_cluster (const AgsPlane *memberships, int point);

G_END_DECLS
