/* The evidence and leaf planes, for the stages that read them. */
#pragma once

#include "methods/lesion-evidence/keyframe.h"

#include <agriseg/evidence.h>

extern const AgsChoices ags_target_choices, ags_host_choices;

#define AGS_PARAM_TARGET(Struct, by_default) \
  AGS_PARAM_CHOICE (Struct, target, &ags_target_choices, by_default, AGS_ANY, "What to find")
#define AGS_PARAM_HOST(Struct) \
  AGS_PARAM_CHOICE ( \
      Struct, host, &ags_host_choices, AGS_HOST_AUTO, AGS_ANY, "What the lesions lie on")
#define AGS_PARAM_STEADINESS(Struct) \
  AGS_PARAM_DOUBLE (Struct, steadiness, 0, 0.95, 0.88, AGS_ANY, \
      "Share of earlier evidence that is kept where nothing has moved; above 0, a still scene " \
      "keeps all of it")

/* The stage's defaults. */
AgsEvidenceParams ags_evidence_defaults (AgsTarget target, AgsHost host);

/* Runs the bundled network, unless the analysis has evidence of this target and host already.
 * @keyframe is the caller's memory of a video, or NULL. */
void ags_ensure_evidence (
    const AgsJob *job, const AgsEvidenceParams *params, AgsKeyframe *keyframe);

/* The leaf plane, at its own size. If the analysis has none, it is added, with the defaults. */
const AgsPlane *ags_ensure_leaf (const AgsJob *job, AgsHost host);

/* "lesion" or "pest". */
const char *ags_target_name (const AgsAnalysis *analysis, AgsTarget target);
