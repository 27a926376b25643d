#include "methods/decision/decision.h"
#include "methods/decision/enlarge.h"
#include "methods/nr-segment/domains.h"
#include "methods/nr-segment/swarm.h"
#include "methods/segmenters/index.h"

#include "image/components/components.h"
#include "image/label-sums.h"
#include "image/levels.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include <agriseg/segmenters.h>

#include <string.h>

static const AgsChoices pest_choices = {
  "AgsPestSize",
  (const GEnumValue[]){
      { AGS_PESTS_AUTO, "A swarm if small things fill a picture without green", "auto" },
      { AGS_PESTS_LARGE, "Those that the evidence plane shows", "large" },
      { AGS_PESTS_SWARM, "Many and small, brighter or darker than what is around them", "swarm" },
      { 0 },
  },
};

#define P AgsNrParams
static const AgsParam nr_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (P, 1024),
  AGS_PARAM_TARGET (P, AGS_TARGET_PEST),
  AGS_PARAM_HOST (P),
  AGS_PARAM_BOOL (P, domains, TRUE, TRUE,
      "Group pixels into domains and clusters; otherwise the threshold is on single pixels"),
  AGS_PARAM_DOUBLE (P, grey_weight, 0, 1, 1.0 / 3, 1.0 / 3,
      "Weight of grey in the closeness of two pixels; a and b share the rest"),
  AGS_PARAM_INT (P, window_radius, 1, 2, 2, 2, "Radius of a pixel's window (2 = 5×5)"),
  AGS_PARAM_INT (
      P, neighbours, 1, 25, 8, 8, "Size of a pixel's neighbourhood, itself included (k)"),
  AGS_PARAM_INT (
      P, epsilon, 0, 25, 5, 5, "Neighbours that adjacent pixels must share to be in one domain"),
  AGS_PARAM_INT (
      P, levels, 2, 5, 4, 4, "Levels of a and b that describe a domain; grey has twice as many"),
  AGS_PARAM_INT (P, min_domain, 1, 64, 4, 4, "Domains of fewer pixels follow their neighbours"),
  AGS_PARAM_DOUBLE (P, shrink, 0.1, 1, 0.8, 0.8, "Factor on the merging radius after each round"),
  AGS_PARAM_DOUBLE (P, tolerance, 0, 1, 0.02, 0.02, "Stop when the centres move by less than this"),
  AGS_PARAM_INT (P, max_rounds, 1, 50, 5, 10, "Most rounds of merging"),
  AGS_PARAM_INT (P, step, 1, 254, 20, 20, "A larger step between rows is an edge (T)"),
  AGS_PARAM_JUDGED (P, "clusters brighter than the threshold are the target"),
  AGS_PARAM_CHOICE (P, pests, &pest_choices, AGS_PESTS_AUTO, AGS_ANY, "The pests to expect"),
  AGS_PARAM_DOUBLE (P, swarm_radius, 0.001, 0.2, 0.012, AGS_ANY,
      "Half the width of the largest pest in a swarm, as a share of the picture's longer side"),
  AGS_PARAM_DOUBLE (P, swarm_contrast, 1, 255, 55, AGS_ANY,
      "Grey levels by which some of each pest in a swarm must differ from its surroundings"),
  AGS_PARAM_DOUBLE (P, debris, 0, 1, 0.5, AGS_ANY,
      "Pieces under this share of the area of a swarm's larger pests are debris"),
  { 0 },
};
#undef P

enum {
  EDGE_REACH = 2, /* the rows on either side of an edge that are around it */
};

/* With more green than this, small things in the picture are foliage and not a swarm. */
#define PLANT_SHARE 0.05

/* The pixels around the first and last edge of each column, or around all its edges. */
static AgsPlane *
around_edges (AgsContext *context, const AgsPlane *levels, int step, gboolean outermost)
{
  int width = levels->width, height = levels->height;
  AgsPlane *around = ags_plane_new_zeroed (context, AGS_U8, width, height);
  g_autoptr (AgsPlane) columns = ags_plane_new (context, AGS_U8, width, 2);
  guint8 *restrict sought = ags_plane_row (columns, 0),
                   *restrict edges = ags_plane_row (columns, 1);

  for (int upward = 0; upward <= outermost; upward++) {
    memset (sought, 255, width);
    for (int i = 1; i < height; i++) {
      int y = upward ? height - i : i;
      const guint8 *above = ags_plane_row (levels, y - 1), *below = ags_plane_row (levels, y);

      for (int x = 0; x < width; x++) {
        edges[x] = ABS (above[x] - below[x]) > step ? sought[x] : 0;
        sought[x] ^= outermost ? edges[x] : 0;
      }
      for (int v = MAX (y - EDGE_REACH, 0); v < MIN (y + EDGE_REACH, height); v++) {
        guint8 *restrict row = ags_plane_row (around, v);

        for (int x = 0; x < width; x++)
          row[x] |= edges[x];
      }
    }
  }
  return around;
}

/* Step 5: where @values reach Otsu's threshold of the @levels that lie @around the edges. */
static AgsPlane *
split (AgsContext *context, const AgsPlane *values, const AgsPlane *levels, const AgsPlane *around)
{
  int counts[256] = { 0 };

  ags_plane_count_levels (levels, around, counts);

  int threshold = ags_otsu (counts, 0, 256);

  if (threshold > 255)
    return ags_plane_new_zeroed (context, AGS_U8, levels->width, levels->height);
  return ags_plane_threshold (context, values, threshold);
}

/* Gives each pixel the mean of @levels over the part of its cluster @within, which may be NULL. */
static AgsPlane *
pool (const AgsJob *job, const AgsPlane *levels, const AgsPlane *within)
{
  if (!((const AgsNrParams *) job->params)->domains)
    return ags_plane_ref (levels);
  return ags_plane_pool (job->context, levels, job->analysis->planes[AGS_PLANE_CLUSTERS], within);
}

static AgsPlane *
find_bright_clusters (const AgsJob *job, const AgsPlane *grey)
{
  const AgsNrParams *params = job->params;
  g_autoptr (AgsPlane) around = around_edges (job->context, grey, params->step, TRUE);
  g_autoptr (AgsPlane) pooled = pool (job, grey, NULL);

  return split (job->context, pooled, grey, around);
}

/* Pests share their looks, so a pixel counts for more if a first pass took much of its cluster. */
static AgsPlane *
find_swarm (const AgsJob *job, const AgsPlane *contrast)
{
  const AgsNrParams *params = job->params;
  AgsContext *context = job->context;
  g_autoptr (AgsPlane) around = around_edges (context, contrast, params->step, FALSE);
  g_autoptr (AgsPlane) candidates = split (context, contrast, contrast, around);
  g_autoptr (AgsPlane) first = ags_swarm_select (context, candidates, contrast, params);

  if (!params->domains)
    return g_steal_pointer (&first);

  g_autoptr (AgsPlane) shares = pool (job, first, NULL);
  g_autoptr (AgsPlane) weighted = ags_swarm_weigh (context, contrast, shares);
  g_autoptr (AgsPlane) likely = split (context, weighted, contrast, around);

  return ags_swarm_select (context, likely, contrast, params);
}

static void
decide (const AgsJob *job, const AgsDecisionParams *decision, const AgsPlane *rgb)
{
  g_auto (AgsPooling) pooling = ags_pooling_new (job, rgb->width, rgb->height);
  g_autoptr (AgsPlane) pooled = NULL;

  if (((const AgsNrParams *) job->params)->domains) {
    g_autoptr (AgsPlane) of_clusters = pool (job, pooling.evidence, pooling.near);
    g_autoptr (AgsPlane) of_domains = ags_plane_pool (
        job->context, pooling.evidence, job->analysis->planes[AGS_PLANE_SUPERPIXELS], pooling.near);

    pooled = ags_plane_average (job->context, of_domains, of_clusters);
  }
  ags_decide (job, decision, &pooling, pooled);
  ags_enlarge_probability (job);
}

/* The network takes a tray of feed for foliage, so colour decides this. */
static gboolean
is_green (AgsContext *context, const AgsPlane *rgb)
{
  g_autoptr (AgsPlane) index = ags_colour_index (context, rgb, AGS_INDEX_EXGR);
  g_autoptr (AgsPlane) green =
      ags_plane_threshold (context, index, ags_index_level (AGS_INDEX_EXGR, AGS_DULLEST_PLANT));

  return (double) ags_plane_sum (green) / 255 > PLANT_SHARE * green->width * green->height;
}

/* Where there are plants, only what lies well within them counts. */
static AgsPlane *
find_swarm_on_plants (const AgsJob *job, const AgsPlane *rgb, const AgsPlane *contrast)
{
  if (!is_green (job->context, rgb))
    return find_swarm (job, contrast);

  g_autoptr (AgsPlane) leaf = ags_analysis_plane_at_size (
      job->context, job->analysis, AGS_PLANE_LEAF, contrast->width, contrast->height);
  g_autoptr (AgsPlane) inner = ags_plane_erode (job->context, leaf, 1 + leaf->width / 320);
  g_autoptr (AgsPlane) on_leaves = ags_plane_minimum (job->context, contrast, inner);

  return find_swarm (job, on_leaves);
}

static void
segment (const AgsJob *job)
{
  const AgsNrParams *params = job->params;
  AgsContext *context = job->context;
  const char *name = ags_target_name (job->analysis, params->target);
  AgsDecisionParams decision;

  ags_params_init (ags_decision_params, &decision, AGS_PRESET_DEFAULT);
  decision.target = params->target;
  decision.host = params->host;
  if (params->judged)
    ags_decision_prepare (job, &decision);

  g_autoptr (AgsPlane) noisy = ags_reduced_picture (job, params->analysis_size);
  g_autoptr (AgsPlane) rgb =
      params->domains ? ags_plane_median (context, noisy) : ags_plane_ref (noisy);
  g_autoptr (AgsPlane) grey =
      ags_colour_index (context, params->judged ? noisy : rgb, AGS_INDEX_GREY);

  if (params->domains) {
    g_auto (AgsDomains) domains = ags_domains_find (context, rgb, params);

    ags_analysis_take_plane (job->analysis, AGS_PLANE_SUPERPIXELS, ags_plane_ref (domains.labels));
    ags_analysis_take_plane (
        job->analysis, AGS_PLANE_CLUSTERS, ags_domains_cluster (context, &domains, params));
  }
  if (!params->judged) {
    ags_take_enlarged_mask (job, find_bright_clusters (job, grey), name);
    return;
  }

  gboolean may_be_swarm = job->analysis->subject.target == AGS_TARGET_PEST &&
      (params->pests == AGS_PESTS_SWARM ||
          (params->pests == AGS_PESTS_AUTO && !is_green (context, noisy)));
  g_autoptr (AgsPlane) contrast = may_be_swarm ? ags_swarm_contrast (context, grey, params) : NULL;

  if (contrast && (params->pests == AGS_PESTS_SWARM || ags_is_swarm (grey, contrast)))
    ags_take_enlarged_mask (job, find_swarm_on_plants (job, noisy, contrast), name);
  else
    decide (job, &decision, rgb);
}

const AgsStage ags_nr_stage = {
  .name = "nr-segment",
  .title = "Neighbourhood relations",
  .description =
      "Finds pests, large ones or swarms of small ones, by the neighbours that pixels share",
  .example = "seg-testsrc scene=pests num-buffers=10 ! nr-segment ! seg-regions ! seg-overlay ! "
             "fakesink",
  .provides = AGS_PART (SUPERPIXELS) | AGS_PART (CLUSTERS) | AGS_PART (MASK),
  .takes_grey = TRUE,
  .params = nr_params,
  .params_size = sizeof (AgsNrParams),
  .state_size = sizeof (AgsKeyframe),
  .clear_state = ags_keyframe_clear,
  .run = segment,
};
