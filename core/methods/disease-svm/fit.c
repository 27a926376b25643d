#include "methods/disease-svm/fit.h"

#include "base/sort.h"
#include "methods/disease-svm/payload.h"

#include <agriseg/context.h>

#include <stdlib.h>
#include <string.h>

#define NOVELTY_QUANTILE 0.98
#define LEAST_RANGE 1e-5 /* relative; less is rounding */
#define LEAST_RELEVANCE 0.01 /* so that every feature can still betray a stranger */

typedef struct {
  const AgsClassifierJob *job;
  Payload payload;
  double offsets[AGS_MAX_LEAF_FEATURES], scales[AGS_MAX_LEAF_FEATURES];
  double variance; /* of the scaled features, summed */
  int groups[AGS_MAX_LEAF_FEATURES]; /* what the ants take or leave; -1 for a constant feature */
  int n_groups, n_varying;
  double luck;
  guint32 chosen[AGS_MAX_LEAF_FEATURES];
  AgsValidator *validator;
  const float *distances; /* over the chosen features */
} Fit;

static float *
row_of (const AgsSamples *samples, int index)
{
  return samples->features + (gsize) index * samples->n_features;
}

static AgsSamples
empty_like (const AgsSamples *samples)
{
  return (AgsSamples){ 0, samples->n_features, samples->n_classes,
    g_new0 (float, (gsize) samples->count * samples->n_features), g_new0 (int, samples->count) };
}

static void
append_sample (AgsSamples *to, const AgsSamples *from, int index)
{
  memcpy (row_of (to, to->count), row_of (from, index), from->n_features * sizeof (float));
  to->classes[to->count++] = from->classes[index];
}

static AgsSamples
without_fold (const AgsSamples *samples, const int *folds, int fold)
{
  AgsSamples rest = empty_like (samples);

  /* By class, since libsvm numbers the classes in the order that it meets them. */
  for (int c = 0; c < samples->n_classes; c++)
    for (int i = 0; i < samples->count; i++)
      if (samples->classes[i] == c && folds[i] != fold)
        append_sample (&rest, samples, i);
  return rest;
}

static void
samples_clear (AgsSamples *samples)
{
  g_free (samples->features);
  g_free (samples->classes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsSamples, samples_clear)

typedef struct {
  double low, high, mean, variance;
  double relevance; /* the share of the variance that lies between the classes */
} Spread;

static Spread
measure_spread (const AgsSamples *samples, int feature)
{
  Spread spread = { INFINITY, -INFINITY };
  double sums[AGS_MAX_CLASSES] = { 0 }, counts[AGS_MAX_CLASSES] = { 0 }, between = 0;

  for (int i = 0; i < samples->count; i++) {
    double value = row_of (samples, i)[feature];

    spread.low = MIN (spread.low, value);
    spread.high = MAX (spread.high, value);
    spread.mean += value / samples->count;
  }
  for (int i = 0; i < samples->count; i++) {
    double deviation = row_of (samples, i)[feature] - spread.mean;

    spread.variance += deviation * deviation / samples->count;
    sums[samples->classes[i]] += deviation;
    counts[samples->classes[i]]++;
  }
  for (int c = 0; c < samples->n_classes; c++)
    between += sums[c] * sums[c] / counts[c] / samples->count;
  spread.relevance = between > 0 ? between / spread.variance : 0;
  return spread;
}

/* A feature that never varies gets a scale of 0. */
static void
choose_scaling (Fit *fit, const AgsSamples *samples)
{
  const AgsClassifierParams *params = fit->job->params;

  for (int f = 0; f < samples->n_features; f++) {
    Spread spread = measure_spread (samples, f);
    double range = spread.high - spread.low;

    if (range <= LEAST_RANGE * MAX (fabs (spread.mean), 1))
      continue;
    fit->offsets[f] = params->standardise ? spread.mean : spread.low;
    fit->scales[f] = pow (MAX (spread.relevance, LEAST_RELEVANCE), params->relevance_exponent) /
        (params->standardise ? sqrt (spread.variance) : range);
    if (f >= samples->n_features - fit->job->recipe->n_network_features)
      fit->scales[f] *= params->network_weight;
    fit->variance += spread.variance * fit->scales[f] * fit->scales[f];
  }
  if (params->standardise && fit->variance > 0) {
    for (int f = 0; f < samples->n_features; f++)
      fit->scales[f] /= sqrt (fit->variance);
    fit->variance = 1;
  }
}

static void
group_features (Fit *fit)
{
  g_autofree char *last_group = NULL;

  for (int f = 0; f < fit->job->recipe->n_features; f++) {
    fit->groups[f] = -1;
    if (fit->scales[f] == 0)
      continue;

    char *group = ags_leaf_recipe_group (fit->job->recipe, f);

    fit->n_groups += g_strcmp0 (group, last_group) != 0;
    fit->groups[f] = fit->n_groups - 1;
    fit->n_varying++;
    g_free (last_group);
    last_group = group;
  }
}

/* A search's time and memory grow with the square of its samples, so large classes are thinned. */
static AgsSamples
draw_search_samples (const AgsSamples *samples, const AgsClassifierParams *params)
{
  AgsSamples drawn = empty_like (samples);
  int quota = samples->count <= params->search_samples
      ? samples->count
      : MAX (params->search_samples / samples->n_classes, 2 * params->folds);

  for (int begin = 0, end = 0; begin < samples->count; begin = end) {
    while (end < samples->count && samples->classes[end] == samples->classes[begin])
      end++;
    for (int i = 0, count = MIN (quota, end - begin); i < count; i++)
      append_sample (&drawn, samples, begin + (int) ((gint64) i * (end - begin) / count));
  }
  return drawn;
}

/* Returns the number of features. */
static int
features_of_groups (const Fit *fit, const gboolean *groups, gboolean *features)
{
  int count = 0;

  for (int f = 0; f < fit->job->recipe->n_features; f++)
    count += features[f] = fit->groups[f] >= 0 && groups[fit->groups[f]];
  return count;
}

static double
score_groups (gpointer data, const gboolean *groups, double bar)
{
  const Fit *fit = data;
  const AgsClassifierParams *params = fit->job->params;
  gboolean features[AGS_MAX_LEAF_FEATURES];
  int n_chosen = features_of_groups (fit, groups, features);
  double penalty = params->feature_penalty * n_chosen;

  /* The best of many subsets beats the whole by luck alone, and then does worse on new leaves. */
  if (n_chosen < fit->n_varying)
    penalty += fit->luck;

  ags_autofree float *distances = ags_validator_distances (fit->validator, features);
  AgsCandidate candidate = { distances, params->selection_cost, params->selection_gamma,
    params->margin };
  double score = ags_validator_score (fit->validator, &candidate, bar + penalty);

  return score > bar + penalty ? score - penalty : bar;
}

static double
score_constants (gpointer data, const double point[2], double bar)
{
  const Fit *fit = data;

  return ags_validator_score (fit->validator,
      &(AgsCandidate){ fit->distances, point[0], point[1], fit->job->params->margin }, bar);
}

static void
select_and_tune (Fit *fit, const AgsSamples *samples)
{
  AgsContext *context = fit->job->context;
  const AgsClassifierParams *params = fit->job->params;
  AgsClassifierInfo *info = &fit->payload.info;
  g_autofree int *folds = ags_samples_deal (samples, params->folds, params->seed);
  g_autoptr (AgsValidator) validator = ags_validator_new (context, samples, folds, params->folds);
  gboolean groups[AGS_MAX_LEAF_FEATURES], features[AGS_MAX_LEAF_FEATURES] = { 0 };

  ags_validator_limit_rivals (validator, params->rivals);
  fit->validator = validator;
  fit->luck = params->subset_handicap / sqrt (samples->count);
  ags_search_subset (
      context, &params->selection, params->seed, fit->n_groups, score_groups, fit, groups);
  features_of_groups (fit, groups, features);
  for (int f = 0; f < samples->n_features; f++)
    if (features[f])
      fit->chosen[info->n_chosen++] = f;

  ags_autofree float *distances = ags_validator_distances (validator, features);
  AgsSearchSpace space = { { params->min_cost, params->min_gamma },
    { params->max_cost, params->max_gamma }, score_constants, fit };
  double best[2];

  fit->distances = distances;
  ags_search_point (context, &params->tuning, params->seed, &space, best);
  info->cost = best[0];
  info->gamma = best[1];
}

/* How far a leaf may lie from the nearest training leaf. Repeated shots of one leaf would make
 * that nothing, hence the floor. */
static double
measure_novelty_unit (const Fit *fit, const AgsSamples *samples)
{
  g_autofree double *gaps = g_new0 (double, samples->count);

  for (int i = 0; i < samples->count; i++)
    gaps[i] = ags_nearest_distance (samples, row_of (samples, i), i);
  qsort (gaps, samples->count, sizeof *gaps, ags_compare_doubles);
  return MAX (fit->job->params->novelty_floor * fit->variance,
      fit->job->params->novelty_slack * gaps[(int) ceil (NOVELTY_QUANTILE * (samples->count - 1))]);
}

/* The support vectors, and after them those of the search's samples that are not among them. */
static AgsSamples
gather_references (const SvmModel *machine, const AgsSamples *samples, const AgsSamples *searched)
{
  AgsSamples references = empty_like (samples);

  for (int i = 0; i < machine->l; i++)
    append_sample (&references, samples, machine->sv_indices[i] - 1);
  for (int i = 0; i < searched->count; i++)
    if (ags_nearest_distance (&references, row_of (searched, i), -1) > 0)
      append_sample (&references, searched, i);
  return references;
}

static GVariant *
train_machine (Payload payload, const AgsSamples *samples, const AgsSamples *searched)
{
  gsize n_nodes = payload.info.n_chosen + 1;
  g_autofree struct svm_node *nodes = g_new (struct svm_node, samples->count * n_nodes);
  g_autofree struct svm_node **rows = g_new (struct svm_node *, samples->count);
  g_autofree double *labels = g_new (double, samples->count);

  for (int i = 0; i < samples->count; i++) {
    rows[i] = nodes + i * n_nodes;
    labels[i] = samples->classes[i];
    ags_payload_nodes (&payload, row_of (samples, i), rows[i]);
  }

  g_autoptr (SvmModel) machine =
      ags_svm_train (&(struct svm_problem){ samples->count, labels, rows },
          &(struct svm_parameter){ .svm_type = C_SVC,
              .kernel_type = RBF,
              .gamma = payload.info.gamma,
              .C = payload.info.cost,
              .cache_size = 100,
              .eps = 1e-3,
              .shrinking = TRUE });
  g_auto (AgsSamples) references = gather_references (machine, samples, searched);
  g_autofree double *coefficients = g_new (double, (gsize) (samples->n_classes - 1) * machine->l);

  for (int c = 0; c < samples->n_classes - 1; c++)
    memcpy (
        coefficients + (gsize) c * machine->l, machine->sv_coef[c], machine->l * sizeof (double));
  payload.references = references;
  payload.support_counts = (const guint32 *) machine->nSV;
  payload.coefficients = coefficients;
  payload.rho = machine->rho;
  return ags_payload_write (&payload);
}

AgsModel *
ags_classifier_fit (
    const AgsClassifierJob *job, const int *folds, int left_out, double sharpness, GError **error)
{
  g_auto (AgsSamples) samples = without_fold (job->samples, folds, left_out);
  Fit fit = { job };

  fit.payload =
      (Payload){ { job->recipe, 0, fit.chosen }, fit.offsets, fit.scales, .sharpness = sharpness };
  choose_scaling (&fit, &samples);
  group_features (&fit);
  if (fit.n_groups == 0) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
        "No feature varies between the leaves: the pictures are too alike to train on");
    return NULL;
  }
  for (int i = 0; i < samples.count; i++)
    ags_payload_scale (&fit.payload, row_of (&samples, i), row_of (&samples, i));

  g_auto (AgsSamples) searched = draw_search_samples (&samples, job->params);

  select_and_tune (&fit, &searched);
  fit.payload.novelty_unit = measure_novelty_unit (&fit, &searched);
  return ags_model_new (&ags_classifier_kind, job->classes, job->credit, job->licence,
      train_machine (fit.payload, &samples, &searched), error);
}
