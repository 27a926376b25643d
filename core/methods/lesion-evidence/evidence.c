#include "methods/lesion-evidence/evidence-kernels.h"

#include "image/blur.h"
#include "image/pointwise.h"
#include "image/resize.h"

/* Sigmas of blurs, as shares of the picture's longest side. */
#define ROUGHNESS_SIGMA 0.0078
#define OUTLINE_SIGMA 0.015
#define SPOT_SIGMA 0.0063
#define BODY_SIGMA 0.018

/* A lesion stands out from the tissue around it, where a gradual change of hue does not. */
#define LESION_SHARPENING 0.35f

static void
weigh_roughness (gpointer weighing, int begin, int end)
{
  AGS_CALL (ags_weigh_roughness, weighing, begin, end);
}

static void
weigh_foliage (gpointer weighing, int begin, int end)
{
  AGS_CALL (ags_weigh_foliage, weighing, begin, end);
}

static void
weigh_lesions (gpointer weighing, int begin, int end)
{
  AGS_CALL (ags_weigh_lesions, weighing, begin, end);
}

static void
weigh_pests (gpointer weighing, int begin, int end)
{
  AGS_CALL (ags_weigh_pests, weighing, begin, end);
}

static AgsPlane *
weigh (AgsContext *context, AgsWeighing *weighing, AgsRangeFunc rows)
{
  const AgsPlane *lab = weighing->lab;

  weighing->out = ags_plane_new (context, AGS_U8, lab->width, lab->height);
  ags_parallel_for (context, lab->height, ags_row_grain (lab->width), rows, weighing);
  return weighing->out;
}

/* A wide blur is made on a reduced plane, so the cost per pixel is the same at any size. */
static AgsPlane *
blur (AgsContext *context, const AgsPlane *plane, double relative_sigma)
{
  double sigma = relative_sigma * MAX (plane->width, plane->height);
  int step = sigma < 8 ? 1 : sigma / 2;
  g_autoptr (AgsPlane) small = ags_plane_resize (
      context, plane, MAX (plane->width / step, 1), MAX (plane->height / step, 1));
  g_autoptr (AgsPlane) blurred =
      ags_plane_blur_within (context, small, sigma / step, ceil (2 * sigma / step));

  return ags_plane_resize (context, blurred, plane->width, plane->height);
}

static AgsEvidence
find_lesion_evidence (const AgsJob *job, AgsWeighing weighing)
{
  AgsContext *context = job->context;
  AgsPlane *leaf = ags_analysis_plane_at_size (
      context, job->analysis, AGS_PLANE_LEAF, weighing.lab->width, weighing.lab->height);
  g_autoptr (AgsPlane) depth = blur (context, leaf, OUTLINE_SIGMA);

  weighing.domain = leaf;
  weighing.depth = depth;
  weighing.border = ags_border_describe (context, weighing.lab, leaf, 0);
  weighing.healthy = ags_find_healthy_tissue (weighing.lab, leaf, weighing.params->host);

  AgsPlane *strength = weigh (context, &weighing, weigh_lesions);
  g_autoptr (AgsPlane) around = blur (context, strength, SPOT_SIGMA);

  AGS_CALL (ags_sharpen_evidence, strength, around, LESION_SHARPENING, leaf);
  return (AgsEvidence){ leaf, strength };
}

static AgsEvidence
find_pest_evidence (AgsContext *context, AgsWeighing weighing)
{
  g_autoptr (AgsPlane) foliage = weigh (context, &weighing, weigh_foliage);
  g_autoptr (AgsPlane) green = ags_plane_threshold (context, foliage, 128);
  g_autoptr (AgsPlane) depth = blur (context, green, BODY_SIGMA);

  weighing.depth = depth;
  weighing.border = ags_border_describe (context, weighing.lab, NULL, AGS_MAX_BORDER_COLOURS);
  weighing.healthy = ags_find_healthy_tissue (weighing.lab, green, AGS_HOST_LEAF);

  AgsPlane *strength = weigh (context, &weighing, weigh_pests);
  AgsPlane *everywhere = ags_plane_threshold (context, strength, 0);
  g_autoptr (AgsPlane) body = blur (context, strength, BODY_SIGMA);

  AGS_CALL (ags_join_body_parts, strength, body, foliage);
  return (AgsEvidence){ everywhere, strength };
}

AgsEvidence
ags_judge_weigh (const AgsJob *job, const AgsJudgeParams *params, int width, int height)
{
  AgsContext *context = job->context;

  if (params->target == AGS_TARGET_LESION)
    ags_ensure_leaf (job, params->host);

  g_autoptr (AgsPlane) saliency =
      ags_analysis_plane_at_size (context, job->analysis, AGS_PLANE_SALIENCY, width, height);
  AgsWeighing weighing = { params,
    ags_analysis_lab (context, job->analysis, job->frame, width, height), .saliency = saliency };
  g_autoptr (AgsPlane) bends = weigh (context, &weighing, weigh_roughness);
  g_autoptr (AgsPlane) roughness = blur (context, bends, ROUGHNESS_SIGMA);

  weighing.roughness = roughness;
  return params->target == AGS_TARGET_PEST ? find_pest_evidence (context, weighing)
                                           : find_lesion_evidence (job, weighing);
}

void
ags_evidence_clear (AgsEvidence *evidence)
{
  g_clear_pointer (&evidence->domain, ags_plane_unref);
  g_clear_pointer (&evidence->strength, ags_plane_unref);
}
