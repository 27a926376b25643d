/* Names a leaf's disease from its features: an RBF support vector machine, trained by libsvm on
 * the features that an ant colony selects and with the C and gamma that a search finds. */
#pragma once

#include "learn/search/search.h"
#include "learn/svm/validation.h"
#include "methods/disease-svm/leaf-features.h"
#include <agriseg/analysis.h>
#include <agriseg/stage.h>

G_BEGIN_DECLS

extern const AgsModelKind ags_classifier_kind;

typedef struct {
  const AgsLeafRecipe *recipe;
  int n_chosen;
  const guint32 *chosen; /* ascending indices of the recipe's features */
  double cost, gamma;
} AgsClassifierInfo;

const AgsClassifierInfo *ags_classifier_info (const AgsModel *model);

typedef struct {
  int winner; /* the class that libsvm's vote picks */
  double novelty; /* how unlike the training leaves it is; over 1, it is unknown */
  double margins[AGS_MAX_CLASSES]; /* each class's decision value against its strongest rival */
  double probabilities[AGS_MAX_CLASSES];
} AgsLeafPrediction;

void ags_classifier_predict (
    const AgsModel *model, const float *features, AgsLeafPrediction *prediction);

/* Between the features of two leaves, in the unit of AgsLeafPrediction.novelty. */
double ags_classifier_distance (const AgsModel *model, const float *a, const float *b);

/* Writes into @folder the files `model` (for svm-predict), `range` (for svm-scale) and `classes`
 * (line n names label n). libsvm switches the process's locale meanwhile. */
gboolean ags_classifier_export (const AgsModel *model, const char *folder, GError **error);

/* Appends a line of unscaled data in libsvm's format. A @class_index of -1 gives label 0. */
void ags_classifier_export_features (
    const AgsModel *model, int class_index, const float *features, GString *text);

typedef struct {
  int seed, folds, search_samples, rivals;
  gboolean standardise;
  double relevance_exponent, network_weight;
  double margin, feature_penalty, subset_handicap, selection_cost, selection_gamma;
  double min_cost, max_cost, min_gamma, max_gamma;
  double novelty_slack, novelty_floor;
  AgsAntParams selection;
  AgsSearchParams tuning;
} AgsClassifierParams;

extern const AgsParam ags_classifier_params[];

typedef struct {
  AgsContext *context;
  const AgsClassifierParams *params;
  const AgsLeafRecipe *recipe;
  const AgsSamples *samples; /* unscaled */
  const char *const *classes; /* ends with NULL */
  const char *credit, *licence; /* of the pictures; may be NULL */
  void (*progress) (gpointer data, int done, int total); /* may be NULL */
  gpointer progress_data;
} AgsClassifierJob;

/* Scaling, selection, tuning and training run once without each fold, and once more on everything
 * for the model. @held_out receives the class that each sample got from the run that never saw it,
 * or n_classes for unknown; the probabilities are calibrated on those answers too. */
AgsModel *ags_classifier_train (const AgsClassifierJob *job, int *held_out, GError **error);

/* The features of the leaf with this id, or FALSE if there is none or it is too thin. @frame is the
 * whole frame. @analysis has a leaf plane, and a mask if the recipe reads lesions. */
gboolean ags_describe_leaf (AgsContext *context, const AgsFrame *frame, const AgsAnalysis *analysis,
    const AgsLeafRecipe *recipe, int id, float *features);

G_END_DECLS
