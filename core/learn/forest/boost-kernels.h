#pragma once

#include "base/kernel.h"

enum {
  N_BINS = 32,
};

/* Adds to @gains what splitting one leaf after each bin would gain. An entry of @histogram is a
 * gradient in its upper half and a curvature in its lower. */
AGS_DECLARE_KERNEL (
    void, ags_add_split_gains, float *gains, const gint64 *histogram, float damping);

/* Adds to each logit the one of @values that its leaf names, and finds the weighted loss's slope
 * towards the goal and its curvature. @count is a multiple of 64. */
AGS_DECLARE_KERNEL (void, ags_advance_samples, float *logits, float *gradients, float *curvatures,
    const gint8 *values, const guint8 *leaves, const guint8 *goals, const float *weights,
    int count);
