#pragma once

#include "base/kernel.h"

#include <agriseg/judge.h>

/* Whether two frames have their evidence in much the same places. */
AGS_DECLARE_KERNEL (gboolean, ags_evidence_is_alike, const AgsPlane *before, const AgsPlane *now);

/* Moves @memory toward the new planes: by 1 - @steadiness, or all the way where @strength leapt. */
AGS_DECLARE_KERNEL (void, ags_steady_evidence, AgsJudgeMemory *memory, const AgsPlane *strength,
    const AgsPlane *pooled, float steadiness);

/* 128 at @threshold, from the larger of @pooled and @spot_weight times the pixel's own evidence. */
AGS_DECLARE_KERNEL (void, ags_evidence_to_probability, AgsPlane *probability,
    const AgsEvidence *evidence, const AgsPlane *pooled, float spot_weight, float threshold);

/* Where @mask overrules @likely, so does @probability. */
AGS_DECLARE_KERNEL (
    void, ags_agree_with_mask, AgsPlane *probability, const AgsPlane *likely, const AgsPlane *mask);
