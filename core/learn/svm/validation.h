/* Cross-validation of one-against-one RBF machines, for searches that score thousands of
 * candidates on the same samples. One matrix of squared distances serves every C and gamma, and a
 * vector solver reaches libsvm's solution on it. Scoring is safe from several threads at once. */
#pragma once

#include <agriseg/context.h>

G_BEGIN_DECLS

typedef struct {
  int count, n_features, n_classes;
  float *features; /* a row for each sample */
  int *classes; /* of each sample, from 0 */
} AgsSamples;

typedef struct _AgsValidator AgsValidator;

typedef struct {
  const float *distances; /* from ags_validator_distances () */
  double cost, gamma;
  /* A held-out sample counts in full if it beats every other class by this margin, not at all if
   * it loses by as much, and in proportion between. With 0, the score is the accuracy. */
  double margin;
} AgsCandidate;

/* Deals each class evenly, at random, into @n_folds. Returns each sample's fold. */
int *ags_samples_deal (const AgsSamples *samples, int n_folds, guint32 seed);

/* @folds gives each sample's fold. No fold may hold the whole of a class. */
AgsValidator *ags_validator_new (
    AgsContext *context, const AgsSamples *samples, const int *folds, int n_folds);
void ags_validator_free (AgsValidator *validator);

/* From now on each class meets only the @count classes whose means are nearest, and those that it
 * is among the nearest of. Scoring then takes no longer for more classes. */
void ags_validator_limit_rivals (AgsValidator *validator, int count);

/* Over the features whose flag is set. Free the result with ags_free (). */
float *ags_validator_distances (const AgsValidator *validator, const gboolean *chosen);

/* From 0 to 1. Gives up, with a value of at most @bar, once the score cannot exceed that. */
double ags_validator_score (
    const AgsValidator *validator, const AgsCandidate *candidate, double bar);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsValidator, ags_validator_free)

G_END_DECLS
