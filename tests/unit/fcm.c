#include "planes.h"

#include "learn/fcm/fcm.h"

enum {
  POINTS = 77,
  DIMENSIONS = 3,
};

static AgsContext *context;

static double
squared_distance (const AgsPlane *points, int i, const float *centre)
{
  double sum = 0;

  for (int d = 0; d < DIMENSIONS; d++)
    sum += pow (sample_at (points, i, d, 0) - centre[d], 2);
  return sum;
}

static double
naive_membership (
    const AgsPlane *points, int i, int k, const AgsFcmClusters *at, const AgsFcmParams *params)
{
  double sum = 0;

  for (int j = 0; j < params->clusters; j++)
    sum += pow (
        squared_distance (points, i, at->centres[k]) / squared_distance (points, i, at->centres[j]),
        1 / (params->fuzziness - 1));

  double u = 1 / sum, non_membership = pow (1 - pow (u, params->alpha), 1 / params->alpha);

  return u + (1 - u - non_membership);
}

static void
test_one_round_follows_the_definition (void)
{
  static const AgsFcmParams variants[] = {
    { 2, 2, 1, 0, 1 },
    { 5, 1.5, 1, 0, 1 },
    { 3, 2, 0.85, 0, 1 },
    { 4, 1, 1, 0, 1 },
  };
  g_autoptr (AgsPlane) points = random_plane (context, AGS_F32, POINTS, DIMENSIONS, 1);
  g_autoptr (AgsPlane) weight_row = random_plane (context, AGS_F32, POINTS, 1, 1);
  const float *weights = ags_plane_row (weight_row, 0);

  for (const AgsFcmParams *params = variants; params < variants + G_N_ELEMENTS (variants);
       params++) {
    AgsFcmClusters start = ags_fcm_start (points, weights, params->clusters), moved = start;
    g_autoptr (AgsPlane) memberships = ags_fcm (context, points, weights, params, &moved);

    for (int k = 0; k < params->clusters; k++) {
      double pull = 0, centre = 0;

      for (int i = 0; i < POINTS; i++) {
        double u = naive_membership (points, i, k, &start, params);

        g_assert_cmpfloat_with_epsilon (sample_at (memberships, i, k, 0), u, 1e-4);
        pull += weights[i] * pow (u, params->fuzziness);
        centre += weights[i] * pow (u, params->fuzziness) * sample_at (points, i, 1, 0);
      }
      if (pull > 0)
        g_assert_cmpfloat_with_epsilon (moved.centres[k][1], centre / pull, 1e-4);
    }
  }
}

static void
test_memberships_sum_to_one (void)
{
  for (int count = 1; count < 40; count += 3) {
    g_autoptr (AgsPlane) points = random_plane (context, AGS_F32, count, DIMENSIONS, 1);
    const float *weights = ags_plane_row (points, 0);
    AgsFcmParams params = { g_test_rand_int_range (2, AGS_FCM_MAX_CLUSTERS + 1), 2, 1, 1e-5, 50 };
    AgsFcmClusters clusters = ags_fcm_start (points, weights, params.clusters);
    g_autoptr (AgsPlane) memberships = ags_fcm (context, points, weights, &params, &clusters);

    for (int i = 0; i < count; i++) {
      double sum = 0;

      for (int k = 0; k < params.clusters; k++)
        sum += sample_at (memberships, i, k, 0);
      g_assert_cmpfloat_with_epsilon (sum, 1, 1e-5);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (1);
  g_test_add_func ("/fcm/definition", test_one_round_follows_the_definition);
  g_test_add_func ("/fcm/memberships-sum-to-one", test_memberships_sum_to_one);
  return g_test_run ();
}
