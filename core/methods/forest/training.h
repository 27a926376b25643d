/* What the trainers of both kinds of forest are given. */
#pragma once

#include "learn/forest/examples.h"
#include "methods/forest/forest-model.h"

typedef struct {
  AgsContext *context;
  const AgsTrainingOptions *options;
  GRand *random;
  int n_classes, n_examples;
  const AgsExample *examples;
  int n_members;
  const int *held_out_of; /* per example, the member that must not see it, or -1 */
  double effort;
} AgsTraining;

/* Less effort grows fewer trees. More does not add any, since they cost time on every frame. */
int ags_training_count_trees (const AgsTraining *training, int usual);

void ags_training_progress (const AgsTraining *training, double share);

/* @thickness is that of the targets at the working size. */
AgsCascade *ags_cascade_train (const AgsTraining *training, double working_size, double thickness);
AgsBagging *ags_bagging_train (const AgsTraining *training);

/* Sets the forest's thresholds, and the report's threshold and scores. */
void ags_forest_calibrate (
    const AgsTraining *training, AgsForest *forest, AgsTrainingReport *report);
