#pragma once

#include "base/kernel.h"
#include "methods/lesion-evidence/border.h"
#include "methods/lesion-evidence/tissue.h"

#include <agriseg/judge.h>

typedef struct {
  const AgsJudgeParams *params;
  const AgsPlane *lab;
  const AgsPlane *domain;
  const AgsPlane *depth; /* U8: the leaf, or for pests the foliage, blurred */
  const AgsPlane *roughness; /* U8: of the surroundings, 16 to a percent of the light */
  const AgsPlane *saliency; /* may be NULL */
  AgsTissue healthy;
  AgsBorder border;
  AgsPlane *out;
} AgsWeighing;

/* Each writes rows of weighing->out. */
AGS_DECLARE_KERNEL (void, ags_weigh_roughness, const AgsWeighing *weighing, int begin, int end);
AGS_DECLARE_KERNEL (void, ags_weigh_foliage, const AgsWeighing *weighing, int begin, int end);
AGS_DECLARE_KERNEL (void, ags_weigh_lesions, const AgsWeighing *weighing, int begin, int end);
AGS_DECLARE_KERNEL (void, ags_weigh_pests, const AgsWeighing *weighing, int begin, int end);

/* Takes @amount times @around off @strength and makes up for it, within @domain. */
AGS_DECLARE_KERNEL (void, ags_sharpen_evidence, AgsPlane *strength, const AgsPlane *around,
    float amount, const AgsPlane *domain);

/* Raises @strength to what @around suggests, except on @foliage. */
AGS_DECLARE_KERNEL (
    void, ags_join_body_parts, AgsPlane *strength, const AgsPlane *around, const AgsPlane *foliage);
