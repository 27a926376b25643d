/* time-search FILE N_FEATURES N_CLASSES PRESET SEARCH runs one search for C and gamma, on one
 * thread, and then libsvm's cross-validation on its candidates. FILE holds rows of floats: the
 * class, and the scaled features. It prints the number of candidates, the best fitness, and the
 * CPU seconds of each. libsvm is timed on an even sample of a long list. */
#include "methods/disease-svm/classifier.h"

#include <libsvm/svm.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
  PEER_SAMPLE = 100,
};

typedef struct {
  AgsValidator *validator;
  const float *distances;
  double margin;
  GArray *candidates; /* of double[2] */
} Trial;

static double
cpu_seconds (void)
{
  return (double) clock () / CLOCKS_PER_SEC;
}

static double
score_and_note (gpointer data, const double point[2], double bar)
{
  Trial *trial = data;

  g_array_append_vals (trial->candidates, point, 1);
  return ags_validator_score (trial->validator,
      &(AgsCandidate){ trial->distances, point[0], point[1], trial->margin }, bar);
}

static double
search (const AgsSamples *samples, const AgsClassifierParams *params, GArray *candidates)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autofree int *folds = ags_samples_deal (samples, params->folds, 0);
  g_autoptr (AgsValidator) validator = ags_validator_new (context, samples, folds, params->folds);
  gboolean all[AGS_MAX_LEAF_FEATURES];

  for (int f = 0; f < samples->n_features; f++)
    all[f] = TRUE;

  ags_autofree float *distances = ags_validator_distances (validator, all);
  AgsSearchSpace space = { { params->min_cost, params->min_gamma },
    { params->max_cost, params->max_gamma }, score_and_note,
    &(Trial){ validator, distances, params->margin, candidates } };

  return ags_search_point (context, &params->tuning, 0, &space, (double[2]){ 0 });
}

static void
say_nothing (const char *text)
{
}

static double
time_libsvm (const AgsSamples *samples, int n_folds, const GArray *candidates)
{
  gsize n_nodes = samples->n_features + 1;
  g_autofree struct svm_node *nodes = g_new (struct svm_node, samples->count * n_nodes);
  g_autofree struct svm_node **rows = g_new (struct svm_node *, samples->count);
  g_autofree double *labels = g_new (double, samples->count),
                    *answers = g_new (double, samples->count);
  guint n_timed = MIN (candidates->len, PEER_SAMPLE);

  for (int i = 0; i < samples->count; i++) {
    rows[i] = nodes + i * n_nodes;
    labels[i] = samples->classes[i];
    for (int f = 0; f < samples->n_features; f++)
      rows[i][f] = (struct svm_node){ f + 1, samples->features[i * samples->n_features + f] };
    rows[i][samples->n_features].index = -1;
  }
  svm_set_print_string_function (say_nothing);

  double start = cpu_seconds ();

  for (guint i = 0; i < n_timed; i++) {
    const double *point = ((double (*)[2]) candidates->data)[i * candidates->len / n_timed];

    svm_cross_validation (&(struct svm_problem){ samples->count, labels, rows },
        &(struct svm_parameter){ .kernel_type = RBF,
            .C = point[0],
            .gamma = point[1],
            .cache_size = 100,
            .eps = 1e-3,
            .shrinking = TRUE },
        n_folds, answers);
  }
  return (cpu_seconds () - start) * candidates->len / n_timed;
}

int
main (int argc, char **argv)
{
  g_autofree char *contents = NULL;
  gsize size;
  int numbers[4];

  if (argc != 6 || !g_file_get_contents (argv[1], &contents, &size, NULL))
    return 2;
  for (int i = 0; i < 4; i++)
    numbers[i] = (int) g_ascii_strtoll (argv[i + 2], NULL, 10);

  gsize n_features = numbers[0], count = size / sizeof (float) / (n_features + 1);
  g_autofree float *features = g_new (float, count *n_features);
  g_autofree int *classes = g_new (int, count);
  AgsSamples samples = { (int) count, numbers[0], numbers[1], features, classes };
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (double[2]));
  AgsClassifierParams params;

  for (gsize i = 0; i < count; i++) {
    const float *row = (const float *) contents + i * (n_features + 1);

    classes[i] = (int) row[0];
    memcpy (features + i * n_features, row + 1, n_features * sizeof (float));
  }
  ags_params_init (ags_classifier_params, &params, numbers[2]);
  params.tuning.search = numbers[3];

  double start = cpu_seconds (), fitness = search (&samples, &params, candidates);
  double ours = cpu_seconds () - start;

  printf ("%u %g %g %g\n", candidates->len, fitness, ours,
      time_libsvm (&samples, params.folds, candidates));
  return 0;
}
