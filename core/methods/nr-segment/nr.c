#include "methods/nr-segment/domains.h"
#include "methods/nr-segment/swarm.h"
#include "methods/segmenters/verdict.h"

#include "image/components/components.h"
#include "image/levels.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include <agriseg/exg-otsu.h>

#include <string.h>

static const AgsChoices pest_choices = {
  "AgsPestSize",
  (const GEnumValue[]){
      { AGS_PESTS_AUTO, "Whichever the picture shows", "auto" },
      { AGS_PESTS_LARGE, "Unlike foliage and the picture's edge in colour", "large" },
      { AGS_PESTS_SWARM, "Many and small, brighter or darker than what is around them", "swarm" },
      { 0 },
  },
};

#define P AgsNrParams
static const AgsParam nr_params[] = {
  AGS_PARAM_ANALYSIS_SIZE (P, 1024),
  AGS_PARAM_CHOICE (P, target, &ags_target_choices, AGS_TARGET_PEST, AGS_ANY, "What to find"),
  AGS_PARAM_CHOICE (P, host, &ags_host_choices, AGS_HOST_LEAF, AGS_ANY, "What the lesions lie on"),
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

/* For large pests, as shares of the picture's longer side and of its area. */
#define OUTLINE_REACH 0.2
#define LARGEST_HOLE 0.05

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

/* Gives each pixel the mean of @levels over its cluster and, if @own_share, over its domain. */
static AgsPlane *
pool (const AgsJob *job, const AgsPlane *levels, const AgsPlane *within, float own_share)
{
  const AgsPlane *domains = job->analysis->planes[AGS_PLANE_SUPERPIXELS];
  const AgsPlane *clusters = job->analysis->planes[AGS_PLANE_CLUSTERS];
  typedef struct {
    gint64 sum;
    int area, cluster;
  } Group;

  if (!((const AgsNrParams *) job->params)->domains)
    return ags_plane_ref (levels);

  ags_autofree Group *of_domains = ags_new0 (job->context, Group, domains->n_labels);
  ags_autofree guint8 *means = ags_new (job->context, guint8, domains->n_labels);
  Group of_clusters[256] = { 0 };

  for (int y = 0; y < levels->height; y++) {
    const gint32 *domain = ags_plane_row (domains, y);
    const guint8 *cluster = ags_plane_row (clusters, y), *level = ags_plane_row (levels, y);
    const guint8 *inside = within ? ags_plane_row (within, y) : NULL;

    for (int x = 0, width = levels->width; x < width; x++) {
      of_domains[domain[x]].sum += level[x];
      of_domains[domain[x]].area += !inside || inside[x];
      of_domains[domain[x]].cluster = cluster[x];
    }
  }
  for (const Group *own = of_domains; own < of_domains + domains->n_labels; own++) {
    of_clusters[own->cluster].sum += own->sum;
    of_clusters[own->cluster].area += own->area;
  }
  for (int i = 0; i < domains->n_labels; i++) {
    const Group *own = &of_domains[i], *shared = &of_clusters[own->cluster];

    means[i] = (guint8) (own_share * (float) own->sum / (float) MAX (own->area, 1) +
        (1 - own_share) * (float) shared->sum / (float) MAX (shared->area, 1) + 0.5f);
  }
  return ags_plane_look_up (job->context, domains, means);
}

static AgsPlane *
find_bright_clusters (const AgsJob *job, const AgsPlane *grey)
{
  const AgsNrParams *params = job->params;
  g_autoptr (AgsPlane) around = around_edges (job->context, grey, params->step, TRUE);
  g_autoptr (AgsPlane) pooled = pool (job, grey, NULL, 0);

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

  g_autoptr (AgsPlane) shares = pool (job, first, NULL, 0);
  g_autoptr (AgsPlane) weighted = ags_swarm_weigh (context, contrast, shares);
  g_autoptr (AgsPlane) likely = split (context, weighted, contrast, around);

  return ags_swarm_select (context, likely, contrast, params);
}

/* The judge says where there are pests, and the threshold around their edges how far they go. */
static AgsPlane *
outline_large_pests (const AgsJob *job, const AgsPlane *strength, const AgsPlane *pooled)
{
  AgsContext *context = job->context;
  const AgsPlane *judged = job->analysis->planes[AGS_PLANE_MASK];
  int reach = (int) ceil (OUTLINE_REACH * MAX (judged->width, judged->height));
  g_autoptr (AgsPlane) within = ags_plane_minimum (context, judged, strength);
  /* Around small pests, the best split may be that of the leaf from its backdrop. */
  guint64 least = 128 * ags_plane_sum (within) / MAX (ags_plane_sum (judged), 1);
  g_autoptr (AgsPlane) outer = ags_plane_dilate (context, judged, reach);
  g_autoptr (AgsPlane) inner = ags_plane_erode (context, judged, reach);
  g_autoptr (AgsPlane) around = ags_plane_difference (context, outer, inner);
  g_autoptr (AgsPlane) above = split (context, pooled, strength, around);
  g_autoptr (AgsPlane) possible = ags_plane_threshold (context, pooled, (int) least);
  g_autoptr (AgsPlane) candidates = ags_plane_minimum (context, above, possible);
  g_autoptr (AgsPlane) pests = ags_plane_reconstruct_by_dilation (context, judged, candidates);

  return ags_mask_fill_holes (context, pests, (int) (LARGEST_HOLE * pests->width * pests->height));
}

/* @contrast is NULL if no swarm is sought. */
static void
judge (const AgsJob *job, const AgsPlane *rgb, const AgsPlane *contrast)
{
  const AgsNrParams *params = job->params;
  AgsJudgeParams judging;

  ags_params_init (ags_judge_params, &judging, AGS_PRESET_DEFAULT);
  judging.target = params->target;
  judging.host = params->host;
  /* Small pests are found as a swarm. */
  judging.specks = 0;

  g_auto (AgsEvidence) evidence = ags_weigh_picture (job, &judging, rgb);
  g_autoptr (AgsPlane) on_leaves = contrast ? ags_swarm_on_leaves (job, contrast, &evidence) : NULL;

  if (on_leaves) {
    ags_take_verdict (job, find_swarm (job, on_leaves), ags_target_name (params->target));
    return;
  }

  g_autoptr (AgsPlane) of_groups = pool (job, evidence.strength, evidence.domain, 0.5f);
  g_autoptr (AgsPlane) pooled = ags_plane_average (job->context, evidence.strength, of_groups);

  ags_judge_decide (job, &judging, &evidence, pooled);
  if (params->target == AGS_TARGET_LESION)
    ags_enlarge_verdict (job);
  else
    ags_take_verdict (job, outline_large_pests (job, evidence.strength, pooled),
        ags_target_name (params->target));
}

static void
segment (const AgsJob *job)
{
  const AgsNrParams *params = job->params;
  AgsContext *context = job->context;
  const char *name = ags_target_name (params->target);
  g_autoptr (AgsPlane) noisy = ags_reduced_picture (job, params->analysis_size, NULL);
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
    ags_take_verdict (job, find_bright_clusters (job, grey), name);
    return;
  }

  g_autoptr (AgsPlane) contrast =
      params->target == AGS_TARGET_PEST && params->pests != AGS_PESTS_LARGE
      ? ags_swarm_contrast (context, grey, params)
      : NULL;

  if (contrast && (params->pests == AGS_PESTS_SWARM || ags_is_swarm (grey, contrast)))
    ags_take_verdict (job, find_swarm (job, contrast), name);
  else
    judge (job, rgb, contrast);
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
  .run = segment,
};
