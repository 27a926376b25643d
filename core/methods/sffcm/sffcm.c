#include "methods/sffcm/superpixel-sums.h"

#include "image/lab.h"
#include "image/levels.h"
#include "learn/fcm/fcm.h"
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
      "Judge superpixels and their clusters; otherwise single pixels, for comparison"),
  AGS_PARAM_DOUBLE (AgsSffcmParams, cluster_weight, 0, 1, 0.27, AGS_ANY,
      "Share of a superpixel's evidence that comes from its clusters"),
  AGS_PARAM_DOUBLE (AgsSffcmParams, background_penalty, 0, 10, 0.55, AGS_ANY,
      "How much it counts against a cluster to lie outside the leaf"),
  AGS_PARAM_GROUP (AgsSffcmParams, judge, ags_judge_params),
  { 0 },
};

/* Each superpixel's mean colour in Lab, as a point. When judged, a and b are divided by L + 16, so
 * that shade makes no clusters of its own. */
static AgsPlane *
describe (AgsContext *context, const AgsSuperpixel *superpixels, int count, gboolean judged)
{
  g_autoptr (AgsPlane) colours = ags_plane_new_channels (context, AGS_F32, count, 1, 3);
  AgsPlane *points = ags_plane_new (context, AGS_F32, count, 3);

  for (int c = 0; c < 3; c++) {
    float *mean = ags_plane_channel_row (colours, 0, c);

    for (int i = 0; i < count; i++)
      mean[i] = (float) superpixels[i].colour[c] / MAX (superpixels[i].area, 1);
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

/* A superpixel's evidence is its own and that of its clusters. It is less if those lie mostly
 * outside the leaf, as soil seen through a gap does. */
static void
pool_evidence (const AgsSuperpixel *superpixels, const AgsPlane *memberships,
    const AgsSffcmParams *params, guint8 *pooled)
{
  float evidence[AGS_FCM_MAX_CLUSTERS], outside[AGS_FCM_MAX_CLUSTERS];

  for (int k = 0; k < memberships->height; k++) {
    float sum = 0, inside = 1e-6f, area = 1e-6f;

    for (int i = 0; i < memberships->width; i++) {
      float pull = pull_of (memberships, i, k);

      sum += pull * superpixels[i].evidence;
      inside += pull * superpixels[i].inside;
      area += pull * superpixels[i].area;
    }
    evidence[k] = sum / inside;
    outside[k] = 1 - inside / area;
  }
  for (int i = 0; i < memberships->width; i++) {
    float own = (float) superpixels[i].evidence / MAX (superpixels[i].inside, 1);
    float shared = 0, background = 0, total = 0;

    for (int k = 0; k < memberships->height; k++) {
      float pull = pull_of (memberships, i, k);

      shared += pull * evidence[k];
      background += pull * outside[k];
      total += pull;
    }
    own += (shared / total - own) * params->cluster_weight;
    own *= 1 - params->background_penalty * background / total;
    pooled[i] = CLAMP (own, 0, 255);
  }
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
  g_auto (AgsEvidence) evidence = { 0 };
  AgsFcmParams fcm = params->fcm;

  if (params->judged)
    evidence = ags_judge_weigh (job, &params->judge, width, height);

  ags_autofree AgsSuperpixel *superpixels = ags_sum_superpixels (context, labels,
      ags_analysis_rgb (context, job->analysis, job->frame, width, height), &evidence);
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
    pool_evidence (superpixels, memberships, params, table);

    g_autoptr (AgsPlane) pooled = ags_plane_look_up (context, labels, table);

    ags_judge_decide (job, &params->judge, &evidence, params->pooled ? pooled : evidence.strength);
  } else {
    const char *name = ags_target_name (params->judge.target);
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
  .params = sffcm_params,
  .params_size = sizeof (AgsSffcmParams),
  .state_size = sizeof (AgsJudgeMemory),
  .clear_state = ags_judge_memory_clear,
  .run = run,
};
