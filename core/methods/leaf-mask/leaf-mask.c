#include "image/components/components.h"
#include "image/morphology/morphology.h"
#include "methods/lesion-evidence/evidence.h"

static const AgsParam leaf_params[] = {
  AGS_PARAM_INT (AgsLeafParams, analysis_size, 0, 32767, 384, 384,
      "As lesion-evidence's, if that has not run"),
  AGS_PARAM_HOST (AgsLeafParams),
  AGS_PARAM_DOUBLE (
      AgsLeafParams, min_size, 0, 1, 0, AGS_ANY, "Least area of a leaf, as a share of the picture"),
  AGS_PARAM_INT (AgsLeafParams, closing, 0, 64, 0, AGS_ANY,
      "Radius of the notches in the outline that are closed, in pixels of the leaf plane"),
  { 0 },
};

static void
add_leaf (const AgsJob *job)
{
  const AgsLeafParams *params = job->params;
  AgsAnalysis *analysis = job->analysis;
  AgsEvidenceParams finding = ags_evidence_defaults (AGS_TARGET_AUTO, params->host);

  /* Without evidence, a leaf plane is not the network's. */
  if (!analysis->planes[AGS_PLANE_EVIDENCE])
    ags_analysis_take_plane (analysis, AGS_PLANE_LEAF, NULL);
  finding.analysis_size = params->analysis_size;
  ags_ensure_evidence (job, &finding, job->state);

  g_autoptr (AgsPlane) closed =
      ags_plane_close (job->context, analysis->planes[AGS_PLANE_LEAF], params->closing);
  int least = (int) (params->min_size * closed->width * closed->height);

  ags_analysis_take_plane (analysis, AGS_PLANE_LEAF,
      least > 1 ? ags_mask_drop_small (job->context, closed, least) : g_steal_pointer (&closed));
}

const AgsStage ags_leaf_stage = {
  .name = "leaf-mask",
  .title = "Leaf mask",
  .description = "Finds the leaves or fruit that lesions lie on, dead tissue included",
  .example = "seg-testsrc num-buffers=30 ! leaf-mask ! seg-plane plane=leaf ! fakesink",
  .provides = AGS_PART (LEAF) | AGS_PART (EVIDENCE),
  .takes_grey = TRUE,
  .params = leaf_params,
  .params_size = sizeof (AgsLeafParams),
  .state_size = sizeof (AgsKeyframe),
  .clear_state = ags_keyframe_clear,
  .run = add_leaf,
};
