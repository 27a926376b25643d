/* Nested cross-validation around the fit, and the calibration that it makes possible. */
#include "methods/disease-svm/fit.h"
#include "methods/disease-svm/payload.h"

#include <agriseg/context.h>

#include <string.h>

const AgsParam ags_classifier_params[] = {
  AGS_PARAM_SEED (AgsClassifierParams),
  AGS_PARAM_INT (AgsClassifierParams, folds, 3, 20, 5, 5, "Folds of cross-validation"),
  AGS_PARAM_INT (AgsClassifierParams, search_samples, 100, 10000, 1000, AGS_ANY,
      "Most leaves that selection and tuning look at"),
  AGS_PARAM_INT (AgsClassifierParams, rivals, 1, AGS_MAX_CLASSES, 4, AGS_MAX_CLASSES,
      "Nearest classes that selection and tuning try each class against"),
  AGS_PARAM_BOOL (AgsClassifierParams, standardise, TRUE, FALSE,
      "Scale features by their variances, which then add up to 1, rather than to the range 0 to 1"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, relevance_exponent, 0, 2, 0.25, 0,
      "Weight a feature by its share of variance between the classes, to this power"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, network_weight, 0.01, 100, 0.7, AGS_ANY,
      "Weight of each of the network's features, which would else outnumber the rest"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, margin, 0, 10, 0.4, 0,
      "Decision value from which a held-out leaf counts as fully right (0 = plain accuracy)"),
  AGS_PARAM_DOUBLE (
      AgsClassifierParams, feature_penalty, 0, 1, 0, 0.002, "Fitness that each feature costs"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, subset_handicap, 0, 10, 0.25, 0,
      "Fitness that leaving out any feature costs, times the square root of the number of leaves"),
  AGS_PARAM_DOUBLE (
      AgsClassifierParams, selection_cost, 1e-6, 1e6, 10, 10, "C while features are selected"),
  AGS_PARAM_DOUBLE (
      AgsClassifierParams, selection_gamma, 1e-6, 1e6, 0.3, 1, "Gamma while features are selected"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, min_cost, 1e-6, 1e6, 2, 0.01, "Smallest C"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, max_cost, 1e-6, 1e6, 50, 100, "Largest C"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, min_gamma, 1e-6, 1e6, 0.1, 0.01, "Smallest gamma"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, max_gamma, 1e-6, 1e6, 1, 100, "Largest gamma"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, novelty_slack, 0.1, 1e6, 1.3, AGS_ANY,
      "A leaf is unknown when it is this many times as isolated as 98% of the training leaves"),
  AGS_PARAM_DOUBLE (AgsClassifierParams, novelty_floor, 0.01, 1e6, 1.25, AGS_ANY,
      "A leaf is never unknown within this many total variances of a training leaf"),
  AGS_PARAM_GROUP (AgsClassifierParams, selection, ags_ant_params),
  AGS_PARAM_GROUP (AgsClassifierParams, tuning, ags_search_params),
  { 0 },
};

static gboolean
check_classes (const AgsClassifierJob *job, GError **error)
{
  const AgsSamples *samples = job->samples;

  if (samples->n_classes < 2 || samples->n_classes > AGS_MAX_CLASSES) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
        "Training needs 2 to %d classes, a folder for each, and found %d", AGS_MAX_CLASSES,
        samples->n_classes);
    return FALSE;
  }
  for (int c = 0; c < samples->n_classes; c++) {
    int count = 0;

    for (int i = 0; i < samples->count; i++)
      count += samples->classes[i] == c;
    if (count < job->params->folds) {
      g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
          "The class \"%s\" has too few pictures of a leaf: %d, where cross-validation needs %d",
          job->classes[c], count, job->params->folds);
      return FALSE;
    }
  }
  return TRUE;
}

/* The slope of the log-loss, which is convex in @sharpness. As in Platt's method the targets stop
 * short of certainty, so that a flawless cross-validation does not claim it. */
static double
loss_slope (const AgsSamples *samples, const double *margins, double sharpness)
{
  int n_classes = samples->n_classes;
  double doubt = 1.0 / (samples->count + 2), slope = 0, shares[AGS_MAX_CLASSES];

  for (int i = 0; i < samples->count; i++, margins += n_classes) {
    ags_softmax (margins, n_classes, sharpness, shares);
    for (int c = 0; c < n_classes; c++)
      slope += (shares[c] - (c == samples->classes[i] ? 1 - doubt : doubt / (n_classes - 1))) *
          margins[c];
  }
  return slope;
}

static double
calibrate (const AgsSamples *samples, const double *margins)
{
  double low = 0.01, high = 100;

  while (high > low * 1.001) {
    double middle = sqrt (low * high);

    *(loss_slope (samples, margins, middle) < 0 ? &low : &high) = middle;
  }
  return low;
}

static void
report_progress (const AgsClassifierJob *job, int done)
{
  if (job->progress)
    job->progress (job->progress_data, done, job->params->folds + 1);
}

AgsModel *
ags_classifier_train (const AgsClassifierJob *job, int *held_out, GError **error)
{
  if (!check_classes (job, error))
    return NULL;

  const AgsSamples *samples = job->samples;
  int n_folds = job->params->folds;
  gsize n_classes = samples->n_classes;
  g_autofree int *folds = ags_samples_deal (samples, n_folds, job->params->seed);
  g_autofree double *margins = g_new0 (double, samples->count *n_classes);

  for (int fold = 0; fold < n_folds; fold++) {
    report_progress (job, fold);

    g_autoptr (AgsModel) model = ags_classifier_fit (job, folds, fold, 1, error);
    AgsLeafPrediction prediction;

    if (!model)
      return NULL;
    for (int i = 0; i < samples->count; i++) {
      if (folds[i] != fold)
        continue;
      ags_classifier_predict (
          model, samples->features + (gsize) i * samples->n_features, &prediction);
      held_out[i] = prediction.novelty > 1 ? samples->n_classes : prediction.winner;
      memcpy (margins + i * n_classes, prediction.margins, n_classes * sizeof (double));
    }
  }
  report_progress (job, n_folds);

  AgsModel *model = ags_classifier_fit (job, folds, n_folds, calibrate (samples, margins), error);

  report_progress (job, n_folds + 1);
  return model;
}
