/* Prediction, by a libsvm model that is built from the validated payload. */
#include "methods/disease-svm/payload.h"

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

/* Stops adding at @enough. */
static double
squared_distance (const float *a, const float *b, int count, double enough)
{
  double sum = 0;

  for (int f = 0; f < count && sum < enough; f++)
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
ags_classifier_judge (const AgsModel *model, const float *features, AgsVerdict *verdict)
{
  const Classifier *self = model->compiled;
  const Payload *payload = &self->payload;
  g_autofree double *decisions = g_new (double, count_pairs (model->n_classes));
  struct svm_node nodes[AGS_MAX_LEAF_FEATURES + 1];
  float scaled[AGS_MAX_LEAF_FEATURES] = { 0 };

  ags_payload_scale (payload, features, scaled);
  ags_payload_nodes (payload, scaled, nodes);
  verdict->winner = (int) svm_predict_values (&self->machine, nodes, decisions) - 1;
  verdict->novelty =
      ags_nearest_distance (&payload->references, scaled, -1) / payload->novelty_unit;

  for (int c = 0; c < model->n_classes; c++)
    verdict->margins[c] = INFINITY;
  for (int a = 0, pair = 0; a < model->n_classes; a++) {
    for (int b = a + 1; b < model->n_classes; b++, pair++) {
      verdict->margins[a] = MIN (verdict->margins[a], decisions[pair]);
      verdict->margins[b] = MIN (verdict->margins[b], -decisions[pair]);
    }
  }
  ags_softmax (verdict->margins, model->n_classes, payload->sharpness, verdict->probabilities);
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
