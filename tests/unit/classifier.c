/* Cross-validation, training and the classifier's file, on clouds of points. */
#include "methods/disease-svm/classifier.h"
#include <agriseg/context.h>

#include <libsvm/svm.h>

#include <string.h>

enum {
  N_FEATURES = 19,
  N_CLASSES = 3,
  N_FOLDS = 5,
  CONSTANT_FEATURE = 7,
};

static const char *const class_names[] = { "blast", "rust", "healthy", NULL };

static void
samples_clear (AgsSamples *samples)
{
  g_free (samples->features);
  g_free (samples->classes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsSamples, samples_clear)

static float *
row_of (const AgsSamples *samples, int index)
{
  return samples->features + (gsize) index * N_FEATURES;
}

/* Class c stands out in feature c, by @separation times the noise's range. */
static AgsSamples
clouds (int count, double separation, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  AgsSamples samples = { count, N_FEATURES, N_CLASSES, g_new0 (float, (gsize) count *N_FEATURES),
    g_new0 (int, count) };

  for (int i = 0; i < count; i++) {
    samples.classes[i] = i % N_CLASSES;
    for (int f = 0; f < N_FEATURES; f++)
      row_of (&samples, i)[f] =
          (float) (g_rand_double (random) + (f == i % N_CLASSES) * separation);
    row_of (&samples, i)[CONSTANT_FEATURE] = 42;
  }
  return samples;
}

static AgsModel *
train (const AgsSamples *samples, int n_threads, double *accuracy, GError **error)
{
  g_autoptr (AgsContext) context = ags_context_new (n_threads);
  g_autofree int *held_out = g_new0 (int, samples->count);
  AgsClassifierParams params;

  ags_params_init (ags_classifier_params, &params, AGS_PRESET_DEFAULT);
  params.search_samples = 120;

  AgsModel *model =
      ags_classifier_train (&(AgsClassifierJob){ context, &params,
                                ags_leaf_recipe (AGS_PRESET_PUBLISHED), samples, class_names },
          held_out, error);

  for (int i = 0; accuracy && i < samples->count; i++)
    *accuracy += (double) (held_out[i] == samples->classes[i]) / samples->count;
  return model;
}

static void
say_nothing (const char *text)
{
}

/* What ags_validator_score () stands for, with a margin of 1 and the first @n_used features. */
static double
score_by_libsvm (const AgsSamples *samples, const int *folds, int n_used, double cost, double gamma)
{
  enum {
    MAX_SAMPLES = 100
  };
  struct svm_node nodes[MAX_SAMPLES][N_FEATURES + 1], *rows[MAX_SAMPLES];
  double labels[MAX_SAMPLES], score = 0;

  for (int i = 0; i < samples->count; i++)
    for (int f = 0; f <= n_used; f++)
      nodes[i][f] = (struct svm_node){ f < n_used ? f + 1 : -1, row_of (samples, i)[f] };
  svm_set_print_string_function (say_nothing);

  for (int fold = 0; fold < N_FOLDS; fold++) {
    struct svm_problem problem = { 0, labels, rows };

    for (int c = 0; c < N_CLASSES; c++) {
      for (int i = c; i < samples->count; i += N_CLASSES) {
        labels[problem.l] = c;
        rows[problem.l] = nodes[i];
        problem.l += folds[i] != fold;
      }
    }

    struct svm_model *model = svm_train (&problem,
        &(struct svm_parameter){
            .kernel_type = RBF, .gamma = gamma, .C = cost, .cache_size = 1, .eps = 1e-5 });

    for (int i = 0; i < samples->count; i++) {
      double d[3];

      svm_predict_values (model, nodes[i], d);

      double margins[N_CLASSES] = { MIN (d[0], d[1]), MIN (-d[0], d[2]), MIN (-d[1], -d[2]) };

      if (folds[i] == fold)
        score += CLAMP (0.5 + margins[samples->classes[i]] / 2, 0, 1) / samples->count;
    }
    svm_free_and_destroy_model (&model);
  }
  return score;
}

static void
test_validator_agrees_with_libsvm (void)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_auto (AgsSamples) samples = clouds (97, 0.4, 1);
  const double constants[][2] = { { 0.01, 0.01 }, { 1, 1 }, { 100, 0.01 }, { 30, 2 },
    { 100, 100 } };
  const gboolean chosen[N_FEATURES] = { TRUE, TRUE, TRUE, TRUE, TRUE };

  /* The same leaf in two classes. */
  memcpy (row_of (&samples, 1), row_of (&samples, 0), N_FEATURES * sizeof (float));

  g_autofree int *folds = ags_samples_deal (&samples, N_FOLDS, 0);
  g_autoptr (AgsValidator) validator = ags_validator_new (context, &samples, folds, N_FOLDS);
  ags_autofree float *distances = ags_validator_distances (validator, chosen);

  for (gsize i = 0; i < G_N_ELEMENTS (constants); i++) {
    AgsCandidate candidate = { distances, constants[i][0], constants[i][1], 1 };
    double score = ags_validator_score (validator, &candidate, -INFINITY);

    g_assert_cmpfloat_with_epsilon (
        score, score_by_libsvm (&samples, folds, 5, candidate.cost, candidate.gamma), 1e-3);
    g_assert_cmpfloat (ags_validator_score (validator, &candidate, score - 0.01), ==, score);
    g_assert_cmpfloat (ags_validator_score (validator, &candidate, 0.99), <=, 0.99);
  }
}

/* Three classes on a line: the middle one is each end's nearest, so the ends never meet. */
static void
test_distant_classes_are_not_tried (void)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_auto (AgsSamples) samples = clouds (90, 0, 1);
  const gboolean chosen[N_FEATURES] = { TRUE };

  /* The chosen feature tells the middle class from the ends, and nothing tells those apart. */
  for (int i = 0; i < samples.count; i++) {
    row_of (&samples, i)[0] += 3.0f * (float) (samples.classes[i] == 1);
    row_of (&samples, i)[1] += 10.0f * (float) samples.classes[i];
  }

  g_autofree int *folds = ags_samples_deal (&samples, N_FOLDS, 0);
  g_autoptr (AgsValidator) validator = ags_validator_new (context, &samples, folds, N_FOLDS);
  ags_autofree float *distances = ags_validator_distances (validator, chosen);
  AgsCandidate candidate = { distances, 10, 1, 0 };

  ags_validator_limit_rivals (validator, 2);
  g_assert_cmpfloat (ags_validator_score (validator, &candidate, -INFINITY), <, 0.85);
  ags_validator_limit_rivals (validator, 1);
  g_assert_cmpfloat (ags_validator_score (validator, &candidate, -INFINITY), ==, 1);
}

static void
test_learns_and_is_calibrated (void)
{
  g_auto (AgsSamples) samples = clouds (240, 0.5, 1), fresh = clouds (900, 0.5, 2);
  double claimed = 0, accuracy = 0, confidence = 0, unknown = 0;
  g_autoptr (AgsModel) model = train (&samples, 1, &claimed, NULL);
  const AgsClassifierInfo *info = ags_classifier_info (model);
  AgsLeafPrediction prediction;

  for (int i = 0; i < info->n_chosen; i++)
    g_assert_cmpuint (info->chosen[i], !=, CONSTANT_FEATURE);
  for (int i = 0; i < fresh.count; i++) {
    ags_classifier_predict (model, row_of (&fresh, i), &prediction);
    accuracy += (double) (prediction.winner == fresh.classes[i]) / fresh.count;
    confidence += prediction.probabilities[prediction.winner] / fresh.count;
    unknown += (double) (prediction.novelty > 1) / fresh.count;
  }
  g_assert_cmpfloat (accuracy, >, 0.7);
  g_assert_cmpfloat_with_epsilon (claimed, accuracy, 0.07);
  g_assert_cmpfloat_with_epsilon (confidence, accuracy, 0.06);
  g_assert_cmpfloat (unknown, <, 0.02);

  /* Also in a feature that tells the classes nothing. */
  row_of (&fresh, 0)[N_FEATURES - 1] = 4;
  ags_classifier_predict (model, row_of (&fresh, 0), &prediction);
  g_assert_cmpfloat (prediction.novelty, >, 1);
}

/* Selection and tuning find patterns in noise, which only folds that they never saw expose. */
static void
test_noise_scores_as_chance (void)
{
  double total = 0;

  for (int seed = 0; seed < 8; seed++) {
    g_auto (AgsSamples) samples = clouds (45, 0, seed);

    ags_model_unref (train (&samples, 1, &total, NULL));
  }
  g_assert_cmpfloat (total / 8, <, 1.0 / N_CLASSES + 0.07);
}

static void
test_repeated_shots_leave_room_for_new_leaves (void)
{
  g_auto (AgsSamples) samples = clouds (90, 2, 1), fresh = clouds (30, 2, 2);
  AgsLeafPrediction prediction;
  int known = 0;

  /* As in real leaves, the features rise and fall together. */
  for (int f = 0; f < N_FEATURES; f++) {
    for (int i = 0; i < samples.count; i++)
      row_of (&samples, i)[f] += (float) samples.classes[i];
    for (int i = 0; i < fresh.count; i++)
      row_of (&fresh, i)[f] += (float) fresh.classes[i];
  }
  memcpy (row_of (&samples, 45), row_of (&samples, 0), sizeof (float[45][N_FEATURES]));

  g_autoptr (AgsModel) model = train (&samples, 1, NULL, NULL);

  for (int i = 0; i < fresh.count; i++) {
    ags_classifier_predict (model, row_of (&fresh, i), &prediction);
    known += prediction.novelty <= 1;
  }
  g_assert_cmpint (known, ==, fresh.count);
}

static void
test_threads_do_not_matter (void)
{
  g_auto (AgsSamples) samples = clouds (60, 0.5, 1);
  g_autoptr (AgsModel) one = train (&samples, 1, NULL, NULL),
                       four = train (&samples, 4, NULL, NULL);

  g_assert_true (g_bytes_equal (one->bytes, four->bytes));
}

static void
assert_refused (const AgsSamples *samples, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (train (samples, 1, NULL, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA);
  g_assert_nonnull (strstr (error->message, words));
}

static void
test_bad_samples (void)
{
  g_auto (AgsSamples) samples = clouds (15, 1, 1);

  samples.count = 14;
  assert_refused (&samples, "\"healthy\" has too few");
  samples.count = 15;
  memset (samples.features, 0, sizeof (float[15][N_FEATURES]));
  assert_refused (&samples, "No feature varies");
  samples.n_classes = 1;
  assert_refused (&samples, "2 to 254 classes");
}

/* With a valid checksum, so that only the classifier's own checks stand in the way. */
static gboolean
loads_and_predicts (GVariant *payload, const char *const *classes, const float *features)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsModel) model =
      ags_model_new (&ags_classifier_kind, classes, NULL, NULL, payload, &error);
  AgsLeafPrediction prediction;

  if (!model) {
    g_assert_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL);
    return FALSE;
  }
  ags_classifier_predict (model, features, &prediction);
  g_assert_true (prediction.winner >= 0 && prediction.winner < model->n_classes);
  g_assert_true (prediction.probabilities[prediction.winner] >= 0 && prediction.novelty >= 0);
  return TRUE;
}

static void
test_damaged_payloads (void)
{
  g_auto (AgsSamples) samples = clouds (15, 1, 1);
  g_autoptr (AgsModel) model = train (&samples, 1, NULL, NULL);
  gsize size = g_variant_get_size (model->payload);
  int refused = 0;

  g_assert_true (loads_and_predicts (model->payload, class_names, samples.features));
  g_assert_false (loads_and_predicts (model->payload, class_names + 1, samples.features));
  g_assert_false (loads_and_predicts (g_variant_new_int32 (1), class_names, samples.features));
  for (gsize at = 0; at < 2 * size; at++) {
    guint8 *data = g_memdup2 (g_variant_get_data (model->payload), size);

    data[at / 2] = at % 2 ? 0x7f : data[at / 2] ^ 4;
    refused += !loads_and_predicts (g_variant_new_from_data (g_variant_get_type (model->payload),
                                        data, size, FALSE, g_free, data),
        class_names, samples.features);
  }
  g_assert_cmpint (refused, >, 300);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/validator/libsvm", test_validator_agrees_with_libsvm);
  g_test_add_func ("/validator/rivals", test_distant_classes_are_not_tried);
  g_test_add_func ("/classifier/calibrated", test_learns_and_is_calibrated);
  g_test_add_func ("/classifier/no-leak-between-folds", test_noise_scores_as_chance);
  g_test_add_func ("/classifier/repeated-shots", test_repeated_shots_leave_room_for_new_leaves);
  g_test_add_func ("/classifier/threads", test_threads_do_not_matter);
  g_test_add_func ("/classifier/bad-samples", test_bad_samples);
  g_test_add_func ("/classifier/damaged-payloads", test_damaged_payloads);
  return g_test_run ();
}
