#include "methods/decision/decision.h"

#include "image/components/components.h"
#include "image/label-sums.h"
#include "image/levels.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"

const AgsParam ags_decision_params[] = {
  AGS_PARAM_TARGET (AgsDecisionParams, AGS_TARGET_AUTO),
  AGS_PARAM_HOST (AgsDecisionParams),
  AGS_PARAM_DOUBLE (AgsDecisionParams, spot_weight, 0, 1, 0.35, AGS_ANY,
      "Share of a pixel's evidence that is its own; the rest is that of its groups"),
  AGS_PARAM_DOUBLE (AgsDecisionParams, threshold, 0.1, 10, 1, AGS_ANY,
      "Scales the odds that a pixel of a target needs; lower draws targets larger"),
  AGS_PARAM_DOUBLE (AgsDecisionParams, certainty, 0, 4, 1, AGS_ANY,
      "Scales the evidence that the core of each target needs; lower finds fainter ones"),
  AGS_PARAM_STEADINESS (AgsDecisionParams),
  { 0 },
};

/* The log of the odds that the core of a target needs. */
#define CORE_LOGIT 1.9
/* For true probabilities, the best odds would equal the expected overlap. The network is surer than
 * that, so the overlap is raised to a power. */
#define OVERLAP_POWER 1.8
#define LEAST_OVERLAP 0.2

enum {
  POSSIBLE = 24, /* the evidence from which a pixel may join a target */
  SURE_AREA = 20, /* pixels */
  FAINT_CORE = 96,
  EDGE_REACH = 2, /* the probability stays this far around the mask, for placing its edge */
  NEAR_REACH = 96, /* the pooling reaches this part of the longest side beyond those pixels */
};

void
ags_decision_prepare (const AgsJob *job, const AgsDecisionParams *params)
{
  AgsEvidenceParams finding = ags_evidence_defaults (params->target, params->host);

  finding.steadiness = params->steadiness;
  ags_ensure_evidence (job, &finding, job->state);
}

AgsPlane *
ags_decision_domain (const AgsJob *job, const AgsPlane *picture)
{
  g_autoptr (AgsPlane) leaf = ags_analysis_plane_at_size (
      job->context, job->analysis, AGS_PLANE_LEAF, picture->width, picture->height);

  if (job->analysis->subject.target == AGS_TARGET_PEST)
    return ags_plane_threshold (job->context, leaf, 0);
  return g_steal_pointer (&leaf);
}

AgsPooling
ags_pooling_new (const AgsJob *job, int width, int height)
{
  AgsContext *context = job->context;
  g_autoptr (AgsPlane) evidence =
      ags_analysis_plane_at_size (context, job->analysis, AGS_PLANE_EVIDENCE, width, height);
  g_autoptr (AgsPlane) possible = ags_plane_threshold (context, evidence, POSSIBLE);
  AgsPlane *near = ags_plane_dilate (context, possible, MAX (width, height) / NEAR_REACH);

  return (AgsPooling){ ags_plane_minimum (context, evidence, near), near };
}

void
ags_pooling_clear (AgsPooling *pooling)
{
  g_clear_pointer (&pooling->evidence, ags_plane_unref);
  g_clear_pointer (&pooling->near, ags_plane_unref);
}

/* The odds at which to cut so that the mask has the best expected overlap with the target. They are
 * even where the evidence is sharp, and lower where much of it is in doubt. */
static double
best_odds (const AgsPooling *pooling)
{
  int counts[256] = { 0 };
  double total = 0, found = 0, wrong = 0, best = 0;

  ags_plane_count_levels (pooling->evidence, pooling->near, counts);
  for (int level = 0; level < 256; level++)
    total += counts[level] * level / 255.0;
  for (int level = 255; level > 0 && total > 0; level--) {
    found += counts[level] * level / 255.0;
    wrong += counts[level] * (1 - level / 255.0);
    best = MAX (best, found / (total + wrong));
  }
  return pow (MAX (best, LEAST_OVERLAP), OVERLAP_POWER);
}

/* A pixel's probability, with the threshold moved to a half. */
static AgsPlane *
combine (const AgsJob *job, const AgsDecisionParams *params, const AgsPooling *pooling,
    const AgsPlane *pooled)
{
  AgsContext *context = job->context;
  const AgsPlane *own = job->analysis->planes[AGS_PLANE_EVIDENCE];
  g_autoptr (AgsPlane) mixed = NULL;
  guint8 table[256];

  /* Groups that are coarser than the evidence would only blur it. */
  if (pooled && pooled->width >= own->width) {
    g_autoptr (AgsPlane) nearby = ags_plane_minimum (context, pooled, pooling->near);

    mixed = ags_plane_mix (context, nearby, pooling->evidence, params->spot_weight);
  } else {
    mixed = ags_plane_ref (own);
  }
  double odds = params->threshold * best_odds (pooling);
  for (int level = 0; level < 256; level++)
    table[level] = (guint8) lround (255 * level / (level + odds * (255 - level)));
  return ags_plane_look_up (context, mixed, table);
}

void
ags_decide (const AgsJob *job, const AgsDecisionParams *params, const AgsPooling *pooling,
    const AgsPlane *pooled)
{
  AgsContext *context = job->context;
  AgsAnalysis *analysis = job->analysis;
  const char *name = ags_target_name (analysis, params->target);
  g_autoptr (AgsPlane) probability = combine (job, params, pooling, pooled);
  g_autoptr (AgsPlane) own = probability->width == pooling->evidence->width
      ? ags_plane_ref (pooling->evidence)
      : ags_plane_ref (analysis->planes[AGS_PLANE_EVIDENCE]);
  g_autoptr (AgsPlane) likely = ags_plane_threshold (context, probability, 128);
  g_autoptr (AgsPlane) domain = ags_decision_domain (job, probability);
  g_autoptr (AgsPlane) possible = ags_plane_minimum (context, likely, domain);
  int core = (int) (255 / (1 + exp (-CORE_LOGIT * params->certainty)));
  AgsPlane *mask = ags_mask_keep_strong (context, possible, own, core, 1);

  /* On a plant that is surely diseased, a faint spot is likely to be more of the same. */
  if (ags_plane_sum (mask) > 255 * SURE_AREA && core > FAINT_CORE) {
    ags_plane_unref (mask);
    mask = ags_mask_keep_strong (context, possible, own, FAINT_CORE, 1);
  }

  g_autoptr (AgsPlane) around = ags_plane_dilate (context, mask, EDGE_REACH);

  ags_analysis_take_mask (analysis, mask, &name, 1);
  ags_analysis_take_plane (
      analysis, AGS_PLANE_PROBABILITY, ags_plane_minimum (context, probability, around));
}

void
ags_decide_by_labels (const AgsJob *job, const AgsDecisionParams *params, const AgsPlane *labels)
{
  g_auto (AgsPooling) pooling = ags_pooling_new (job, labels->width, labels->height);
  g_autoptr (AgsPlane) pooled =
      ags_plane_pool (job->context, pooling.evidence, labels, pooling.near);

  ags_decide (job, params, &pooling, pooled);
}
