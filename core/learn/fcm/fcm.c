#include "learn/fcm/fcm-kernels.h"

#include <string.h>

enum {
  MAX_D = AGS_FCM_MAX_DIMENSIONS,
};

static void
moments (const AgsPlane *points, const float *weights, double *mean, double covariance[][MAX_D])
{
  double total = 1e-30;

  for (int i = 0; i < points->width; i++)
    total += weights[i];
  for (int d = 0; d < points->height; d++) {
    const float *first = ags_plane_row (points, d);
    double sum = 0;

    for (int i = 0; i < points->width; i++)
      sum += weights[i] * first[i];
    mean[d] = sum / total;
    for (int e = 0; e <= d; e++) {
      const float *second = ags_plane_row (points, e);

      sum = 0;
      for (int i = 0; i < points->width; i++)
        sum += weights[i] * (first[i] - mean[d]) * (second[i] - mean[e]);
      covariance[d][e] = covariance[e][d] = sum / total;
    }
  }
}

AgsFcmClusters
ags_fcm_start (const AgsPlane *points, const float *weights, int clusters)
{
  int dimensions = points->height, widest = 0;
  double mean[MAX_D], covariance[MAX_D][MAX_D], axis[MAX_D] = { 0 }, variance = 0;
  AgsFcmClusters start = { 0 };

  moments (points, weights, mean, covariance);
  for (int d = 1; d < dimensions; d++)
    if (covariance[d][d] > covariance[widest][widest])
      widest = d;

  /* Power iteration. */
  axis[widest] = 1;
  for (int round = 0; round < 12; round++) {
    double next[MAX_D] = { 0 }, squares = 1e-60;

    for (int d = 0; d < dimensions; d++) {
      for (int e = 0; e < dimensions; e++)
        next[d] += covariance[d][e] * axis[e];
      squares += next[d] * next[d];
    }
    variance = sqrt (squares);
    for (int d = 0; d < dimensions; d++)
      axis[d] = next[d] / variance;
  }

  for (int k = 0; k < clusters; k++)
    for (int d = 0; d < dimensions; d++)
      start.centres[k][d] = mean[d] + axis[d] * sqrt (variance) * (4 * (k + 0.5) / clusters - 2);
  return start;
}

AgsPlane *
ags_fcm (AgsContext *context, const AgsPlane *points, const float *weights,
    const AgsFcmParams *params, AgsFcmClusters *clusters)
{
  g_assert (points->height <= MAX_D && params->clusters <= AGS_FCM_MAX_CLUSTERS);

  AgsPlane *memberships = ags_plane_new_zeroed (context, AGS_F32, points->width, params->clusters);
  g_autoptr (AgsPlane) padded = ags_plane_new_zeroed (context, AGS_F32, points->width, 1);
  float moved;

  memcpy (padded->data, weights, points->width * sizeof *weights);
  clusters->iterations = 0;
  do
    moved =
        AGS_CALL (ags_fcm_round, memberships, clusters, points, ags_plane_row (padded, 0), params);
  while (++clusters->iterations < params->max_iterations && moved >= params->tolerance);
  return memberships;
}

int
ags_fcm_best_cluster (const AgsPlane *memberships, int point)
{
  int best = 0;
  float largest = 0;

  for (int k = 0; k < memberships->height; k++) {
    float membership = ((const float *) ags_plane_row (memberships, k))[point];

    if (membership > largest) {
      largest = membership;
      best = k;
    }
  }
  return best;
}
