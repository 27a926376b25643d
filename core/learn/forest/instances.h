/* Tells objects apart, from the scores of a cascade that was trained on boxes. */
#pragma once

#include "learn/forest/cascade.h"

#include <math.h>

/* Sizes are learnt as probabilities: a half for the usual size, and a quarter more an octave. */
static inline double
ags_size_as_share (double usual_sizes)
{
  return CLAMP (0.5 + log2 (usual_sizes) / 4, 0.02, 0.98);
}

/* Lengths are in the pixels of some plane, with (0, 0) at the corner of the first. */
typedef struct {
  double x, y, size;
  double confidence;
  int label; /* its class, from 1 */
  int layer; /* for the caller: the scale at which it was found */
  AgsRect box; /* around the pixels that it has claimed */
} AgsPeak;

/* The peaks of the centre score that may have a confidence of @least, as AgsPeak at level 0. */
GArray *ags_find_objects (AgsMaps *maps, AgsObjectScale scale, int n_classes, double least);

/* A mean in which the confident count most, in usual sizes. */
double ags_typical_size (const GArray *objects, AgsObjectScale scale);

/* Sorts by confidence, and drops those that lie on a better one. */
void ags_thin_objects (GArray *objects);

/* Shares pixels among @objects, and returns their numbers, from 1. @scores has each layer's target
 * score at the size of @claimed. That starts as zeros, and ends even or better only within an
 * object: always in its middle, and further out where its layer says so. */
AgsPlane *ags_claim_pixels (
    AgsContext *context, const GArray *objects, AgsPlane *const *scores, AgsPlane *claimed);

/* Sets the objects' boxes, from the planes of ags_claim_pixels (). */
void ags_bound_objects (GArray *objects, const AgsPlane *labels, const AgsPlane *claimed);
