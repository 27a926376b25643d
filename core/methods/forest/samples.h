/* Gathers the samples that a pass is trained on, from a stream of views that are never kept. */
#pragma once

#include "learn/forest/boost.h"
#include "methods/forest/training.h"

typedef struct {
  AgsBlocks features;
  int n_views, n_heads;
  int *held_out_of; /* for each view, that of its example */
  AgsGoals *heads; /* one for each head of the pass */
} AgsPassSamples;

/* For the last pass of @cascade, which has features and heads but no trees yet. The passes before
 * score each view as if it were new. All the members share the views, which take most of the time.
 */
AgsPassSamples *ags_pass_samples_new (
    const AgsTraining *training, const AgsCascade *cascade, int n_views);
void ags_pass_samples_free (AgsPassSamples *samples);

/* A copy of a head's weights, with 0 for the examples that @member must not see. */
float *ags_pass_samples_weights (const AgsPassSamples *samples, int head, int member);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsPassSamples, ags_pass_samples_free)
