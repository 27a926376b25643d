#include "image/components/blob-sums.h"
#include "image/histogram.h"
#include "methods/lesion-evidence/judge-kernels.h"
#include "methods/lesion-evidence/tone.h"

#include "image/levels.h"
#include "image/pointwise.h"

const AgsChoices ags_target_choices = {
  "AgsTarget",
  (const GEnumValue[]){
      { AGS_TARGET_LESION, "Diseased tissue", "lesion" },
      { AGS_TARGET_PEST, "Insects and larvae", "pest" },
      { 0 },
  },
};

const AgsParam ags_judge_params[] = {
  AGS_PARAM_CHOICE (
      AgsJudgeParams, target, &ags_target_choices, AGS_TARGET_LESION, AGS_ANY, "What to find"),
  AGS_PARAM_CHOICE (
      AgsJudgeParams, host, &ags_host_choices, AGS_HOST_LEAF, AGS_ANY, "What the lesions lie on"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, browning, 0, 100, 2.2, AGS_ANY,
      "Weight of a turn of the leaf's hue toward yellow and brown"),
  AGS_PARAM_DOUBLE (
      AgsJudgeParams, fading, 0, 100, 1.1, AGS_ANY, "Weight of a loss of the leaf's green"),
  AGS_PARAM_DOUBLE (
      AgsJudgeParams, bleaching, 0, 100, 0.49, AGS_ANY, "Weight of white spots, such as mildew"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, blackening, 0, 100, 0.72, AGS_ANY, "Weight of black spots"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, specks, 0, 100, 3.2, AGS_ANY,
      "Weight, for pests, of small things on a leaf that are less green than it"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, centre_bias, 0, 10, 0.45, AGS_ANY,
      "How much less the picture's edge counts than its centre, unless there is a plain backdrop"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, saliency_weight, 0, 10, 0.24, AGS_ANY,
      "How much more the salient parts count, if there is a saliency plane"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, spot_weight, 0, 1, 0.36, AGS_ANY,
      "What a single pixel's evidence counts for, beside that of a group"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, threshold, 0.1, 10, 1, AGS_ANY,
      "Scales the evidence that a target needs; lower draws targets larger"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, certainty, 0, 4, 1, AGS_ANY,
      "Scales the evidence that the core of each target needs; lower finds fainter ones"),
  AGS_PARAM_DOUBLE (AgsJudgeParams, steadiness, 0, 0.95, 0.88, AGS_ANY,
      "Share of the evidence that is kept from earlier frames, where nothing has moved"),
  { 0 },
};

const char *
ags_target_name (AgsTarget target)
{
  return ags_target_choices.values[target].value_nick;
}

typedef struct {
  /* The threshold is the floor plus shares of the picture's ordinary and strongest evidence. */
  float floor, ordinary_share, peak_share, peak_quantile;
  /* A pixel is beyond doubt at this evidence, and at this many thresholds. */
  float certain, certain_ratio;
  /* The evidence beyond doubt that a patch must hold. A vein is long and a sheen is wide, and both
   * are faint, so it grows with the patch's length and area. */
  float proof, proof_per_length, proof_per_area;
  /* How much less certain a patch may be, in a picture that surely shows the target. */
  float leniency;
  float largest_hole; /* that is filled, as a share of the picture */
} Standard;

static const Standard standards[] = {
  [AGS_TARGET_LESION] = { .floor = 0.13f,
      .ordinary_share = 0.02f,
      .peak_share = 0.21f,
      .peak_quantile = 0.997f,
      .certain = 0.67f,
      .certain_ratio = 1.5f,
      .proof = 0.25f,
      .proof_per_length = 0.097f,
      .proof_per_area = 0.002f,
      .leniency = 0.44f,
      .largest_hole = 0.014f },
  [AGS_TARGET_PEST] = { .floor = 0.28f,
      .ordinary_share = 0.38f,
      .peak_share = 0.2f,
      .peak_quantile = 0.97f,
      .certain = 0.6f,
      .certain_ratio = 1.9f,
      .proof = 0.3f,
      .proof_per_length = 0.06f,
      .proof_per_area = 0.001f,
      .leniency = 0.2f,
      .largest_hole = 0.063f },
};

#define ORDINARY_QUANTILE 0.1
/* The proof to spare with which a picture surely shows the target. */
#define SURE 6.2f

enum {
  SAMPLES = 12000,
  USUAL_SIZE = 480, /* the longest side up to which the standards hold */
};

/* In samples of evidence. */
static float
picture_threshold (const AgsPlane *pooled, const AgsPlane *domain, const Standard *standard)
{
  int spacing = ags_sample_spacing (pooled, SAMPLES), counts[256] = { 0 };
  AgsHistogram histogram = { 0, 256 };

  for (int y = spacing / 2; y < pooled->height; y += spacing) {
    const guint8 *evidence = ags_plane_row (pooled, y), *inside = ags_plane_row (domain, y);

    for (int x = spacing / 2; x < pooled->width; x += spacing)
      counts[evidence[x]] += inside[x] & 1;
  }
  for (int level = 0; level < 256; level++)
    ags_histogram_add (&histogram, level, counts[level]);
  return standard->floor * AGS_EVIDENCE_UNIT +
      standard->ordinary_share * ags_histogram_quantile (&histogram, ORDINARY_QUANTILE) +
      standard->peak_share * ags_histogram_quantile (&histogram, standard->peak_quantile);
}

/* Marks in @proven the patches that hold enough evidence above @level. Returns their surplus.
 */
static float
prove (AgsContext *context, const AgsComponents *patches, const AgsPlane *strength,
    const Standard *standard, int level, guint8 *proven)
{
  ags_autofree gint64 *proof = ags_sum_in_blobs (context, patches, strength, MIN (level, 240));
  /* In a finer plane a vein is wider, and less mixed with the leaf. */
  float fineness = MAX ((float) MAX (strength->width, strength->height) / USUAL_SIZE, 1);
  float per_length = standard->proof_per_length * fineness * fineness, total = 0;

  for (int i = 0; i < patches->n_blobs; i++) {
    const AgsBlob *patch = &patches->blobs[i];
    float held = (float) proof[i] / AGS_EVIDENCE_UNIT;
    float needed = standard->proof + per_length * MAX (patch->box.width, patch->box.height) +
        standard->proof_per_area * patch->area;

    proven[i] = held >= needed ? 255 : 0;
    total += MAX (held - needed, 0);
  }
  return total;
}

static AgsPlane *
keep_proven_patches (AgsContext *context, const AgsPlane *likely, const AgsPlane *strength,
    const Standard *standard, float certain)
{
  g_autoptr (AgsComponents) patches = ags_components_find (context, likely, AGS_CONNECT_8);
  ags_autofree guint8 *proven = ags_new (context, guint8, patches->n_blobs);
  float proof = prove (context, patches, strength, standard, certain, proven);

  /* On a leaf that is surely diseased, a faint spot is likely to be more of the same. */
  prove (context, patches, strength, standard,
      certain * (1 - standard->leniency * MIN (proof / SURE, 1)), proven);
  return ags_components_paint (context, patches, proven);
}

void
ags_judge_memory_clear (gpointer data)
{
  AgsJudgeMemory *memory = data;

  g_clear_pointer (&memory->strength, ags_plane_unref);
  g_clear_pointer (&memory->pooled, ags_plane_unref);
}

static void
remember (AgsContext *context, AgsJudgeMemory *memory, const AgsPlane *strength,
    const AgsPlane *pooled, float steadiness)
{
  if (memory->pooled && memory->pooled->width == pooled->width &&
      memory->pooled->height == pooled->height &&
      AGS_CALL (ags_evidence_is_alike, memory->strength, strength)) {
    AGS_CALL (ags_steady_evidence, memory, strength, pooled, steadiness);
    return;
  }
  ags_judge_memory_clear (memory);
  *memory =
      (AgsJudgeMemory){ ags_plane_copy (context, strength), ags_plane_copy (context, pooled) };
}

void
ags_judge_decide (const AgsJob *job, const AgsJudgeParams *params, const AgsEvidence *evidence,
    const AgsPlane *pooled)
{
  AgsContext *context = job->context;
  AgsJudgeMemory *memory = job->state;
  AgsEvidence steady = *evidence;

  if (memory) {
    remember (context, memory, evidence->strength, pooled, params->steadiness);
    steady.strength = memory->strength;
    pooled = memory->pooled;
  }

  const Standard *standard = &standards[params->target];
  float threshold = params->threshold * picture_threshold (pooled, steady.domain, standard);
  int certain = params->certainty *
      MAX (standard->certain * AGS_EVIDENCE_UNIT, standard->certain_ratio * threshold);
  AgsPlane *probability = ags_plane_new_like (context, pooled);
  const char *name = ags_target_name (params->target);

  AGS_CALL (
      ags_evidence_to_probability, probability, &steady, pooled, params->spot_weight, threshold);

  g_autoptr (AgsPlane) likely = ags_plane_threshold (context, probability, 128);
  g_autoptr (AgsPlane) proven =
      keep_proven_patches (context, likely, steady.strength, standard, certain);
  g_autoptr (AgsPlane) filled = ags_mask_fill_holes (
      context, proven, standard->largest_hole * proven->width * proven->height);
  AgsPlane *mask = ags_plane_minimum (context, filled, steady.domain);

  AGS_CALL (ags_agree_with_mask, probability, likely, mask);
  ags_analysis_take_mask (job->analysis, mask, &name, 1);
  ags_analysis_take_plane (job->analysis, AGS_PLANE_PROBABILITY, probability);
}

void
ags_judge_clusters (const AgsJob *job, const AgsJudgeParams *params, const AgsEvidence *evidence,
    const AgsPlane *labels)
{
  int spacing = ags_sample_spacing (labels, SAMPLES), sums[256] = { 0 }, counts[256] = { 0 };
  guint8 means[256];

  for (int y = spacing / 2; y < labels->height; y += spacing) {
    const guint8 *label = ags_plane_row (labels, y), *domain = ags_plane_row (evidence->domain, y);
    const guint8 *strength = ags_plane_row (evidence->strength, y);

    for (int x = spacing / 2; x < labels->width; x += spacing) {
      sums[label[x]] += strength[x];
      counts[label[x]] += domain[x] & 1;
    }
  }
  for (int k = 0; k < 256; k++)
    means[k] = sums[k] / MAX (counts[k], 1);

  g_autoptr (AgsPlane) shared = ags_plane_look_up (job->context, labels, means);
  g_autoptr (AgsPlane) pooled = ags_plane_average (job->context, shared, evidence->strength);

  ags_judge_decide (job, params, evidence, pooled);
}
