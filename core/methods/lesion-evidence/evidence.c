#include "methods/lesion-evidence/evidence.h"

#include "image/resize.h"
#include "methods/lesion-evidence/small-leaves.h"

const AgsChoices ags_target_choices = {
  "AgsTarget",
  (const GEnumValue[]){
      { AGS_TARGET_LESION, "Diseased tissue", "lesion" },
      { AGS_TARGET_PEST, "Insects and larvae", "pest" },
      { AGS_TARGET_AUTO, "That of the evidence upstream, or else lesions", "auto" },
      { 0 },
  },
};

const AgsChoices ags_host_choices = {
  "AgsHost",
  (const GEnumValue[]){
      { AGS_HOST_LEAF, "Leaves", "leaf" },
      { AGS_HOST_FRUIT, "Fruit, in front of foliage or a backdrop", "fruit" },
      { AGS_HOST_AUTO, "That of the leaf plane upstream, or else leaves", "auto" },
      { 0 },
  },
};

static const AgsParam evidence_params[] = {
  AGS_PARAM_INT (AgsEvidenceParams, analysis_size, 0, 32767, 384, AGS_ANY,
      "The network sees at most half this many pixels squared (0 = the whole frame)"),
  AGS_PARAM_TARGET (AgsEvidenceParams, AGS_TARGET_LESION),
  AGS_PARAM_HOST (AgsEvidenceParams),
  AGS_PARAM_INT (AgsEvidenceParams, closer_looks, 0, 255, 48, AGS_ANY,
      "Most leaves on a backdrop that the network looks at again, each on its own"),
  AGS_PARAM_STEADINESS (AgsEvidenceParams),
  { 0 },
};

static AgsSubject
subject_of (const AgsAnalysis *analysis, AgsTarget target, AgsHost host)
{
  return (AgsSubject){ target == AGS_TARGET_AUTO ? analysis->subject.target : target,
    host == AGS_HOST_AUTO ? analysis->subject.host : host };
}

const char *
ags_target_name (const AgsAnalysis *analysis, AgsTarget target)
{
  return ags_target_choices.values[subject_of (analysis, target, AGS_HOST_AUTO).target].value_nick;
}

static void
add_evidence (const AgsJob *job)
{
  const AgsEvidenceParams *params = job->params;
  AgsAnalysis *analysis = job->analysis;
  AgsSubject subject = subject_of (analysis, params->target, params->host);
  AgsKeyframe *keyframe = job->state;
  int width = job->frame->width, height = job->frame->height;

  ags_coarse_size (params->analysis_size, &width, &height);

  const AgsPlane *rgb = ags_analysis_rgb (job->context, analysis, job->frame, width, height);

  if (params->steadiness == 0 || !ags_subject_equal (keyframe->subject, subject))
    ags_keyframe_clear (keyframe);

  g_auto (AgsMotion) motion = ags_keyframe_compare (job->context, keyframe, rgb);
  AgsEvidence evidence;

  if (motion.still) {
    evidence = ags_keyframe_recall (job->context, keyframe, &motion);
  } else {
    evidence = ags_infer_evidence (job->context, job->model, rgb, subject);
    ags_look_at_small_leaves (job, subject, &evidence);
    ags_keyframe_update (job->context, keyframe, &motion, rgb, &evidence, params->steadiness);
    keyframe->subject = subject;
  }

  if (analysis->planes[AGS_PLANE_LEAF] && analysis->subject.host == subject.host)
    ags_plane_unref (evidence.leaf);
  else
    ags_analysis_take_plane (analysis, AGS_PLANE_LEAF, evidence.leaf);
  ags_analysis_take_plane (analysis, AGS_PLANE_EVIDENCE, evidence.probability);
  analysis->subject = subject;
}

const AgsStage ags_evidence_stage = {
  .name = "lesion-evidence",
  .title = "Lesion and pest evidence",
  .description = "Runs a small network that tells leaf, lesion and pest from everything else",
  .example = "seg-testsrc num-buffers=30 ! lesion-evidence ! seg-plane plane=evidence ! fakesink",
  .provides = AGS_PART (EVIDENCE) | AGS_PART (LEAF),
  .takes_grey = TRUE,
  .params = evidence_params,
  .params_size = sizeof (AgsEvidenceParams),
  .state_size = sizeof (AgsKeyframe),
  .clear_state = ags_keyframe_clear,
  .model_kind = &ags_lesion_network_kind,
  .bundled_model = "lesions.model",
  .run = add_evidence,
};

AgsEvidenceParams
ags_evidence_defaults (AgsTarget target, AgsHost host)
{
  AgsEvidenceParams params;

  ags_params_init (evidence_params, &params, AGS_PRESET_DEFAULT);
  params.target = target;
  params.host = host;
  return params;
}

static gpointer
load_bundled (gpointer unused)
{
  return ags_stage_load_model (&ags_evidence_stage, NULL, NULL);
}

void
ags_ensure_evidence (const AgsJob *job, const AgsEvidenceParams *params, AgsKeyframe *keyframe)
{
  static GOnce bundled = G_ONCE_INIT;
  AgsAnalysis *analysis = job->analysis;
  AgsKeyframe none = { 0 };

  if (analysis->planes[AGS_PLANE_EVIDENCE] &&
      ags_subject_equal (analysis->subject, subject_of (analysis, params->target, params->host)))
    return;
  add_evidence (&(AgsJob){ job->context, job->frame, analysis, params, keyframe ? keyframe : &none,
      g_once (&bundled, load_bundled, NULL) });
  ags_keyframe_clear (&none);
}

const AgsPlane *
ags_ensure_leaf (const AgsJob *job, AgsHost host)
{
  if (!job->analysis->planes[AGS_PLANE_LEAF]) {
    AgsEvidenceParams params = ags_evidence_defaults (AGS_TARGET_AUTO, host);

    ags_analysis_take_plane (job->analysis, AGS_PLANE_EVIDENCE, NULL);
    ags_ensure_evidence (job, &params, NULL);
  }
  return job->analysis->planes[AGS_PLANE_LEAF];
}
