/* Prediction, by a libsvm model that is built from the validated payload. */
#include "methods/disease-svm/payload.h"

#include "base/sort.h"

#include <stdlib.h>

/* In logits. */
#define SURE_LEAFNESS 2
#define LEAFNESS_SLACK 1

/* One training leaf in this many may be odd, or badly outlined, without lowering the limit. */
#define ODD_ONE_IN 100

static void
classifier_free (gpointer data)
{
  Classifier *self = data;

  g_free (self->machine.SV);
  g_free (self->machine.sv_coef);
  g_free (self->machine.label);
  g_free (self->nodes);
  g_free (self);
}

/* A model that was trained on things unlike leaves, such as fruit, accepts them too. */
static double
least_leafness (const Payload *payload)
{
  const AgsSamples *references = &payload->references;
  int last = references->n_features - 1;

  if (!payload->info.recipe->n_network_features || payload->scales[last] == 0)
    return -INFINITY;

  g_autofree double *logits = g_new0 (double, references->count);

  for (gsize i = 0; i < (gsize) references->count; i++) {
    double scaled = references->features[i * references->n_features + last];

    logits[i] = scaled / payload->scales[last] + payload->offsets[last];
  }
  qsort (logits, references->count, sizeof *logits, ags_compare_doubles);
  return fmin (logits[references->count / ODD_ONE_IN], SURE_LEAFNESS) - LEAFNESS_SLACK;
}

static gpointer
compile (const AgsModel *model, GError **error)
{
  Payload payload;

  if (!ags_payload_read (model, &payload, error))
    return NULL;

  Classifier *self = g_new (Classifier, 1);
  int n_support = ags_payload_count_support (&payload);
  gsize n_nodes = payload.info.n_chosen + 1, n_features = payload.references.n_features;

  self->payload = payload;
  self->least_leafness = least_leafness (&payload);
  self->nodes = g_new (struct svm_node, n_support * n_nodes);
  self->machine = (SvmModel){
    .param = { .svm_type = C_SVC, .kernel_type = RBF, .gamma = payload.info.gamma },
    .nr_class = model->n_classes,
    .l = n_support,
    .SV = g_new (struct svm_node *, n_support),
    .sv_coef = g_new (double *, model->n_classes),
    .rho = (double *) payload.rho,
    .label = g_new (int, model->n_classes),
    .nSV = (int *) payload.support_counts,
  };
  for (int i = 0; i < n_support; i++) {
    self->machine.SV[i] = self->nodes + i * n_nodes;
    ags_payload_nodes (&payload, payload.references.features + i * n_features, self->machine.SV[i]);
  }
  for (int c = 0; c < model->n_classes; c++) {
    self->machine.label[c] = c + 1;
    self->machine.sv_coef[c] = (double *) payload.coefficients + (gsize) c * n_support;
  }
  return self;
}

const AgsModelKind ags_classifier_kind = {
  .name = "classifier",
  .trainer = "agriseg train-disease",
  .compile = compile,
  .free = classifier_free,
};

const AgsClassifierInfo *
ags_classifier_info (const AgsModel *model)
{
  return &((const Classifier *) model->compiled)->payload.info;
}

/* Stops adding at @enough. A block's terms are independent, so that they can be a vector. */
static double
squared_distance (const float *a, const float *b, int count, double enough)
{
  double sum = 0;
  int f = 0;

  for (; f + 16 <= count && sum < enough; f += 16) {
    double parts[4] = { 0 };

    for (int i = f; i < f + 16; i += 4)
      for (int k = 0; k < 4; k++)
        parts[k] += ((double) a[i + k] - b[i + k]) * ((double) a[i + k] - b[i + k]);
    sum += (parts[0] + parts[2]) + (parts[1] + parts[3]);
  }
  for (; f < count && sum < enough; f++)
    sum += ((double) a[f] - b[f]) * ((double) a[f] - b[f]);
  return sum;
}

double
ags_nearest_distance (const AgsSamples *samples, const float *point, int skipped)
{
  double nearest = INFINITY;

  for (int i = 0; i < samples->count; i++) {
    const float *row = samples->features + (gsize) i * samples->n_features;

    if (i != skipped)
      nearest = fmin (nearest, squared_distance (point, row, samples->n_features, nearest));
  }
  return nearest;
}

void
ags_softmax (const double *values, int count, double sharpness, double *shares)
{
  double largest = -INFINITY, total = 0;

  for (int i = 0; i < count; i++)
    largest = MAX (largest, values[i]);
  for (int i = 0; i < count; i++)
    total += shares[i] = exp (sharpness * (values[i] - largest));
  for (int i = 0; i < count; i++)
    shares[i] /= total;
}

void
ags_classifier_predict (const AgsModel *model, const float *features, AgsLeafPrediction *prediction)
{
  const Classifier *self = model->compiled;
  const Payload *payload = &self->payload;
  g_autofree double *decisions = g_new (double, count_pairs (model->n_classes));
  struct svm_node nodes[AGS_MAX_LEAF_FEATURES + 1];
  float scaled[AGS_MAX_LEAF_FEATURES] = { 0 };

  ags_payload_scale (payload, features, scaled);
  ags_payload_nodes (payload, scaled, nodes);
  prediction->winner = (int) svm_predict_values (&self->machine, nodes, decisions) - 1;
  prediction->novelty =
      ags_nearest_distance (&payload->references, scaled, -1) / payload->novelty_unit;
  prediction->novelty = fmax (prediction->novelty,
      exp2 (self->least_leafness - features[payload->references.n_features - 1]));

  for (int c = 0; c < model->n_classes; c++)
    prediction->margins[c] = INFINITY;
  for (int a = 0, pair = 0; a < model->n_classes; a++) {
    for (int b = a + 1; b < model->n_classes; b++, pair++) {
      prediction->margins[a] = MIN (prediction->margins[a], decisions[pair]);
      prediction->margins[b] = MIN (prediction->margins[b], -decisions[pair]);
    }
  }
  ags_softmax (
      prediction->margins, model->n_classes, payload->sharpness, prediction->probabilities);
}

double
ags_classifier_distance (const AgsModel *model, const float *a, const float *b)
{
  const Payload *payload = &((const Classifier *) model->compiled)->payload;
  float scaled[2][AGS_MAX_LEAF_FEATURES] = { 0 };

  ags_payload_scale (payload, a, scaled[0]);
  ags_payload_scale (payload, b, scaled[1]);
  return squared_distance (scaled[0], scaled[1], payload->references.n_features, INFINITY) /
      payload->novelty_unit;
}
