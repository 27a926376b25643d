#pragma once

#include "base/kernel.h"
#include "learn/svm/libsvm.h"

#include <agriseg/refine.h>

enum {
  AGS_REFINE_MAX_FEATURES = 4,
  AGS_REFINE_TEXTURE_RADIUS = 2,
};

/* A trained machine: the sum of weight * kernel (vector, pixel), plus the offset. */
typedef struct {
  int n_vectors; /* 0 if the kernel is linear, and all is folded into @normal */
  struct {
    float weight, features[AGS_REFINE_MAX_FEATURES];
  } * vectors;
  float normal[AGS_REFINE_MAX_FEATURES], offset;
} AgsBoundary;

/* How many pixels around a tile its features read. */
static inline int
ags_refine_apron (const AgsRefineParams *params)
{
  return MAX (params->smoothing, params->texture ? AGS_REFINE_TEXTURE_RADIUS : 0);
}

/* Writes to the rows of the F32 @features those of @count pixels in row @y of @tile, which holds
 * R, G and B with the apron all round. @sums is F32 scratch of 5 rows as wide as the tile. */
AGS_DECLARE_KERNEL (void, ags_refine_features, AgsPlane *features, AgsPlane *sums,
    const AgsPlane *tile, int y, int count, const AgsRefineParams *params);

/* The prior is @above + (@below - @above) * @down, and is added to the machine's answer, which is
 * cut at its margins. */
AGS_DECLARE_KERNEL (void, ags_refine_decide, guint8 *mask, const AgsPlane *features, int count,
    const AgsBoundary *boundary, const AgsRefineParams *params, const float *above,
    const float *below, float down);
