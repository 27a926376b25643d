#include "learn/fcm/fcm-kernels.h"

#include "base/vector-math.h"

/* Sums are kept in this many lanes at every CPU level, so that they round alike. */
enum {
  SUM_LANES = 16,
};

AGS_INLINE void
find_memberships (VF32 *u, const VF32 *point, int dimensions, const AgsFcmClusters *clusters,
    const AgsFcmParams *params)
{
  VF32 nearest = splat_f32 (G_MAXFLOAT), total = { 0 };

  for (int k = 0; k < params->clusters; k++) {
    u[k] = splat_f32 (1e-12f);
    for (int d = 0; d < dimensions; d++)
      u[k] += (point[d] - clusters->centres[k][d]) * (point[d] - clusters->centres[k][d]);
    nearest = min_f32 (nearest, u[k]);
  }
  for (int k = 0; k < params->clusters; k++) {
    if (params->fuzziness == 2)
      u[k] = nearest / u[k];
    else if (params->fuzziness == 1)
      u[k] = select_f32 ((u[k] == nearest) & (total == 0), splat_f32 (1), splat_f32 (0));
    else
      u[k] = pow_f32 (nearest / u[k], 1 / (params->fuzziness - 1));
    total += u[k];
  }
  total = 1 / total;
  for (int k = 0; k < params->clusters; k++) {
    u[k] *= total;
    /* u + hesitation = 1 - Yager's non-membership. */
    if (params->alpha < 1)
      u[k] = 1 - pow_f32 (1 - pow_f32 (u[k], params->alpha), 1 / params->alpha);
  }
}

static double
add_lanes (const float *lanes)
{
  double sum = 0;

  for (int lane = 0; lane < SUM_LANES; lane++)
    sum += lanes[lane];
  return sum;
}

float
AGS_KERNEL (ags_fcm_round) (AgsPlane *memberships, AgsFcmClusters *clusters, const AgsPlane *points,
    const float *weights, const AgsFcmParams *params)
{
  const AgsFcmParams local = *params;
  int dimensions = points->height;
  float sums[AGS_FCM_MAX_CLUSTERS][AGS_FCM_MAX_DIMENSIONS + 1][SUM_LANES];
  VF32 moved = { 0 };

  memset (sums, 0, local.clusters * sizeof sums[0]);
  for (int i = 0; i < points->width; i += LANES_32) {
    VF32 point[AGS_FCM_MAX_DIMENSIONS], u[AGS_FCM_MAX_CLUSTERS], weight = load_f32 (weights + i);
    VI32 real = lane_numbers () + i < points->width;

    for (int d = 0; d < dimensions; d++)
      point[d] =
          select_f32 (real, load_f32 ((float *) ags_plane_row (points, d) + i), splat_f32 (0));
    find_memberships (u, point, dimensions, clusters, &local);

    for (int k = 0; k < local.clusters; k++) {
      float *stored = (float *) ags_plane_row (memberships, k) + i;
      VF32 pull = weight * (local.fuzziness == 2 ? u[k] * u[k] : pow_f32 (u[k], local.fuzziness));

      moved = select_f32 (weight > 0, max_f32 (moved, abs_f32 (u[k] - load_f32 (stored))), moved);
      store_f32 (stored, u[k]);
      for (int d = 0; d <= dimensions; d++) {
        float *sum = sums[k][d] + i % SUM_LANES;

        store_f32 (sum, load_f32 (sum) + (d < dimensions ? pull * point[d] : pull));
      }
    }
  }

  for (int k = 0; k < local.clusters; k++) {
    double pull = add_lanes (sums[k][dimensions]);

    for (int d = 0; pull > 1e-15 && d < dimensions; d++)
      clusters->centres[k][d] = add_lanes (sums[k][d]) / pull;
  }
  return largest_lane (moved);
}
