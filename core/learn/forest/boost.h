/* Gradient boosting of oblivious trees under the logistic loss. */
#pragma once

#include "learn/forest/cascade.h"

/* What one head should say about each sample. */
typedef struct {
  guint8 *values; /* the probability, out of 255 */
  guint8 *priors; /* the score before this pass */
  float *weights; /* 0 for a sample to be ignored */
} AgsGoals;

typedef struct {
  int n_features, n_blocks;
  guint8 *blocks; /* each as ags_block_fill () leaves it */
} AgsBlocks;

typedef struct {
  int n_trees;
  double learning_rate;
  double effort; /* up to AGS_MAX_EFFORT: more samples have a say in each test */
} AgsBoosting;

/* Appends to @trees. */
void ags_boost (AgsContext *context, const AgsBlocks *samples, const AgsGoals *goals,
    AgsBoosting boosting, GRand *random, GArray *trees);
