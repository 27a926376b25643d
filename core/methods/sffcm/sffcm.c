#include "image/lab.h"
#include "image/label-sums.h"
#include "image/levels.h"
#include "learn/fcm/fcm.h"
#include "methods/decision/decision.h"
#include <agriseg/sffcm.h>

/* What a step of L counts for, beside a step of a or b over L + 16. */
#define LIGHT_WEIGHT 0.0075f

static const AgsParam fcm_params[] = {
  AGS_PARAM_INT (AgsFcmParams, clusters, 2, AGS_FCM_MAX_CLUSTERS, 10, 2, "Number of clusters (c)"),
  AGS_PARAM_DOUBLE (AgsFcmParams, fuzziness, 1, 10, 2, 2, "Fuzziness (m); 1 is k-means"),
  AGS_PARAM_DOUBLE (
      AgsFcmParams, tolerance, 0, 1, 0.01, 1e-5, "Stop when no membership moves by this much"),
  AGS_PARAM_INT (AgsFcmParams, max_iterations, 1, 1000, 10, 50, "Most rounds of clustering"),
  { 0 },
};

static const AgsParam sffcm_params[] = {
  AGS_PARAM_GROUP (AgsSffcmParams, fcm, fcm_params),
  AGS_PARAM_DOUBLE (AgsSffcmParams, area_exponent, 0, 1, 0.25, 1,
      "A superpixel weighs its area to this power; below 1, small lesions get clusters of their "
      "own"),
  AGS_PARAM_JUDGED (AgsSffcmParams, "the least green cluster is the target"),
  AGS_PARAM_BOOL (AgsSffcmParams, pooled, TRUE, AGS_ANY,
      "Pool the evidence over superpixels and their clusters; otherwise take single pixels"),
  AGS_PARAM_DOUBLE (AgsSffcmParams, cluster_weight, 0, 1, 0.27, AGS_ANY,
      "Share of a superpixel's evidence that comes from its clusters"),
  AGS_PARAM_GROUP (AgsSffcmParams, judge, ags_decision_params),
  { 0 },
};

/* Each superpixel's mean colour in Lab, as a point. When judged, a and b are divided by L + 16, so
 * that shade makes no clusters of its own. */
static AgsPlane *
describe (AgsContext *context, const AgsLabelSum *superpixels, int count, gboolean judged)
{
  g_autoptr (AgsPlane) colours = ags_plane_new_channels (context, AGS_F32, count, 1, 3);
  AgsPlane *points = ags_plane_new (context, AGS_F32, count, 3);

  for (int c = 0; c < 3; c++) {
    float *mean = ags_plane_channel_row (colours, 0, c);

    for (int i = 0; i < count; i++)
      mean[i] = (float) superpixels[i].sums[c] / MAX (superpixels[i].area, 1);
  }
  ags_plane_convert_to_lab (colours);
  for (int c = 0; c < 3; c++) {
    const float *l = ags_plane_row (colours, 0), *value = ags_plane_channel_row (colours, 0, c);
    float *point = ags_plane_row (points, c);

    for (int i = 0; i < count; i++)
      point[i] = !judged ? value[i] : c == 0 ? value[i] * LIGHT_WEIGHT : value[i] / (l[i] + 16);
  }
  return points;
}

static float
pull_of (const AgsPlane *memberships, int point, int cluster)
{
  float membership = ((const float *) ags_plane_row (memberships, cluster))[point];

  return membership * membership;
}

/* Each pixel gets the evidence of its superpixel, mixed with that of the superpixel's clusters. */
static AgsPlane *
pool_evidence (const AgsJob *job, const AgsPooling *pooling, const AgsPlane *memberships)
{
  const AgsSffcmParams *params = job->params;
  const AgsPlane *labels = job->analysis->planes[AGS_PLANE_SUPERPIXELS];
  ags_autofree AgsLabelSum *near =
      ags_sum_labels (job->context, pooling->evidence, labels, pooling->near);
  ags_autofree guint8 *pooled = ags_new0 (job->context, guint8, labels->n_labels);
  float sums[AGS_FCM_MAX_CLUSTERS] = { 0 }, areas[AGS_FCM_MAX_CLUSTERS] = { 0 };

  for (int i = 0; i < labels->n_labels; i++) {
    for (int k = 0; near[i].area && k < memberships->height; k++) {
      sums[k] += pull_of (memberships, i, k) * near[i].sums[0];
      areas[k] += pull_of (memberships, i, k) * near[i].area;
    }
  }
  for (int i = 0; i < labels->n_labels; i++) {
    if (!near[i].area)
      continue;

    float own = (float) near[i].sums[0] / near[i].area, shared = 0, total = 0;

    for (int k = 0; k < memberships->height; k++) {
      shared += pull_of (memberships, i, k) * sums[k] / MAX (areas[k], 1e-6f);
      total += pull_of (memberships, i, k);
    }
    pooled[i] = (guint8) (own + (shared / total - own) * params->cluster_weight + 0.5);
  }
  return ags_plane_look_up (job->context, labels, pooled);
}

static int
least_green (const AgsFcmClusters *clusters, int count)
{
  int best = 0;

  for (int k = 1; k < count; k++)
    if (clusters->centres[k][1] > clusters->centres[best][1])
      best = k;
  return best;
}

static void
run (const AgsJob *job)
{
  const AgsSffcmParams *params = job->params;
  AgsContext *context = job->context;
  const AgsPlane *labels = job->analysis->planes[AGS_PLANE_SUPERPIXELS];
  int width = labels->width, height = labels->height, count = labels->n_labels;
  AgsFcmParams fcm = params->fcm;

  if (params->judged)
    ags_decision_prepare (job, &params->judge);

  ags_autofree AgsLabelSum *superpixels = ags_sum_labels (
      context, ags_analysis_rgb (context, job->analysis, job->frame, width, height), labels, NULL);
  g_autoptr (AgsPlane) points = describe (context, superpixels, count, params->judged);
  ags_autofree float *weights = ags_new (context, float, count);
  ags_autofree guint8 *table = ags_new (context, guint8, count);

  for (int i = 0; i < count; i++)
    weights[i] = superpixels[i].area ? pow (superpixels[i].area, params->area_exponent) : 0;
  fcm.alpha = 1;

  AgsFcmClusters clusters = ags_fcm_start (points, weights, fcm.clusters);
  g_autoptr (AgsPlane) memberships = ags_fcm (context, points, weights, &fcm, &clusters);

  for (int i = 0; i < count; i++)
    table[i] = ags_fcm_best_cluster (memberships, i);

  AgsPlane *cluster_plane = ags_plane_look_up (context, labels, table);

  cluster_plane->n_labels = fcm.clusters;
  ags_analysis_take_plane (job->analysis, AGS_PLANE_CLUSTERS, cluster_plane);
  if (params->judged) {
    g_auto (AgsPooling) pooling = ags_pooling_new (job, width, height);
    g_autoptr (AgsPlane) pooled =
        params->pooled ? pool_evidence (job, &pooling, memberships) : NULL;

    ags_decide (job, &params->judge, &pooling, pooled);
  } else {
    const char *name = ags_target_name (job->analysis, params->judge.target);
    guint8 chosen[AGS_FCM_MAX_CLUSTERS] = { 0 };

    chosen[least_green (&clusters, fcm.clusters)] = 255;
    ags_analysis_take_mask (
        job->analysis, ags_plane_look_up (context, cluster_plane, chosen), &name, 1);
  }
}

const AgsStage ags_sffcm_stage = {
  .name = "sffcm",
  .title = "Superpixel fuzzy c-means",
  .description = "Clusters superpixels by colour, and marks the lesions or pests in a coarse mask",
  .example = "seg-testsrc num-buffers=30 ! lab-gradient ! mmgr-watershed ! sffcm "
             "! seg-plane plane=clusters ! fakesink",
  .provides = AGS_PART (CLUSTERS) | AGS_PART (MASK) | AGS_PART (PROBABILITY),
  .needs = AGS_PART (SUPERPIXELS),
  .takes_grey = TRUE,
  .params = sffcm_params,
  .params_size = sizeof (AgsSffcmParams),
  .state_size = sizeof (AgsKeyframe),
  .clear_state = ags_keyframe_clear,
  .run = run,
};
