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
  int n_held_out;
  double working_size;
  gboolean has_specks; /* boxes too small for an overlap to mean much */
  const AgsModel *network; /* NULL for the published forest */
} AgsTraining;

/* Less effort grows fewer trees. More does not add any, since they cost time on every frame. */
int ags_training_count_trees (const AgsTraining *training, int usual);

void ags_training_progress (const AgsTraining *training, double share);

/* Adds the passes. @thickness is that of the targets at the working size. */
void ags_cascade_train (const AgsTraining *training, AgsCascade *cascade, double thickness);
AgsBagging *ags_bagging_train (const AgsTraining *training);

/* How the best of the defaults does on the held-out pictures, or on all if there are none. */
typedef struct {
  AgsDefaults defaults;
  double score; /* mean IoU from labels, F1 from boxes */
  double *ious; /* for each example */
} AgsBaseline;

AgsBaseline ags_score_defaults (const AgsTraining *training);
void ags_baseline_clear (AgsBaseline *baseline);

/* Sets the forest's thresholds, and the report's threshold and scores. */
void ags_forest_calibrate (const AgsTraining *training, const AgsBaseline *baseline,
    AgsForest *forest, AgsTrainingReport *report);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsBaseline, ags_baseline_clear)
