#include "learn/svm/validation.h"

#include "learn/svm/svm-kernels.h"

#include <math.h>
#include <string.h>

enum {
  NO_FOLD = -1,
};

/* Samples are sorted by class into slots, and each class is padded to whole blocks. */
struct _AgsValidator {
  AgsContext *context;
  int n_samples, n_features, n_classes, n_folds;
  int n_slots;
  int *class_starts; /* and the end of the last */
  int *folds; /* of each slot; NO_FOLD for padding */
  float *columns; /* each feature's value in every slot */
  gboolean *too_far; /* for each two classes: the second is no rival of the first */
};

int *
ags_samples_deal (const AgsSamples *samples, int n_folds, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autofree int *pile = g_new0 (int, samples->count);
  int *folds = g_new0 (int, samples->count);

  for (int c = 0, dealt = 0; c < samples->n_classes; c++) {
    int left = 0;

    for (int i = 0; i < samples->count; i++)
      if (samples->classes[i] == c)
        pile[left++] = i;
    while (left > 0) {
      int drawn = g_rand_int_range (random, 0, left);

      folds[pile[drawn]] = dealt++ % n_folds;
      pile[drawn] = pile[--left];
    }
  }
  return folds;
}

AgsValidator *
ags_validator_new (AgsContext *context, const AgsSamples *samples, const int *folds, int n_folds)
{
  AgsValidator *self = g_new (AgsValidator, 1);
  int *starts = g_new0 (int, samples->n_classes + 1);

  for (int i = 0; i < samples->count; i++)
    starts[samples->classes[i] + 1]++;
  for (int c = 0; c < samples->n_classes; c++)
    starts[c + 1] = starts[c] + whole_blocks (starts[c + 1]);

  int n_slots = starts[samples->n_classes];
  g_autofree int *filled = g_new0 (int, samples->n_classes);

  *self = (AgsValidator){ context, samples->count, samples->n_features, samples->n_classes, n_folds,
    n_slots, starts, ags_new (context, int, n_slots),
    ags_new0 (context, float, (gsize) n_slots * samples->n_features),
    g_new0 (gboolean, (gsize) samples->n_classes * samples->n_classes) };
  for (int slot = 0; slot < n_slots; slot++)
    self->folds[slot] = NO_FOLD;
  for (int i = 0; i < samples->count; i++) {
    int slot = starts[samples->classes[i]] + filled[samples->classes[i]]++;

    self->folds[slot] = folds[i];
    for (int f = 0; f < samples->n_features; f++)
      self->columns[(gsize) f * n_slots + slot] =
          samples->features[(gsize) i * samples->n_features + f];
  }
  return self;
}

void
ags_validator_free (AgsValidator *validator)
{
  g_free (validator->class_starts);
  ags_free (validator->folds);
  ags_free (validator->columns);
  g_free (validator->too_far);
  g_free (validator);
}

/* Adds the squared gap in one feature between the means of each two classes. */
static void
add_gaps (const AgsValidator *self, const float *column, double *gaps)
{
  g_autofree double *means = g_new0 (double, self->n_classes);

  for (int c = 0; c < self->n_classes; c++) {
    int count = 0;

    for (int k = self->class_starts[c]; k < self->class_starts[c + 1]; k++) {
      means[c] += column[k];
      count += self->folds[k] != NO_FOLD;
    }
    means[c] /= MAX (count, 1);
  }
  for (int a = 0; a < self->n_classes; a++)
    for (int b = 0; b < self->n_classes; b++)
      *gaps++ += (means[a] - means[b]) * (means[a] - means[b]);
}

void
ags_validator_limit_rivals (AgsValidator *validator, int count)
{
  gsize n_classes = validator->n_classes;
  g_autofree double *gaps = g_new0 (double, n_classes *n_classes);

  for (gsize f = 0; f < (gsize) validator->n_features; f++)
    add_gaps (validator, validator->columns + f * validator->n_slots, gaps);
  for (gsize a = 0; a < n_classes; a++) {
    const double *row = gaps + a * n_classes;

    for (gsize b = 0; b < n_classes; b++) {
      int nearer = 0;

      for (gsize c = 0; c < n_classes; c++)
        nearer += c != a && row[c] < row[b];
      validator->too_far[a * n_classes + b] = nearer >= count;
    }
  }
}

static gboolean
are_rivals (const AgsValidator *self, int a, int b)
{
  return !self->too_far[a * self->n_classes + b] || !self->too_far[b * self->n_classes + a];
}

float *
ags_validator_distances (const AgsValidator *validator, const gboolean *chosen)
{
  gsize size = validator->n_slots, n_chosen = 0;
  float *distances = ags_new (validator->context, float, size *size);
  ags_autofree float *blocks = ags_new (validator->context, float, size * validator->n_features);
  float *next = blocks, tile[SVM_BLOCK][SVM_BLOCK];

  for (int f = 0; f < validator->n_features; f++)
    n_chosen += chosen[f] != FALSE;
  for (gsize slot = 0; slot < size; slot += SVM_BLOCK) {
    for (int f = 0; f < validator->n_features; f++) {
      if (chosen[f]) {
        memcpy (next, validator->columns + f * size + slot, sizeof tile[0]);
        next += SVM_BLOCK;
      }
    }
  }

  for (gsize a = 0; a < size; a += SVM_BLOCK) {
    for (gsize b = a; b < size; b += SVM_BLOCK) {
      AGS_CALL (ags_block_distances, (float *) tile, blocks + a * n_chosen, blocks + b * n_chosen,
          (int) n_chosen);
      for (int i = 0; i < SVM_BLOCK; i++)
        for (int j = 0; j < SVM_BLOCK; j++)
          distances[(a + i) * size + b + j] = distances[(b + j) * size + a + i] = tile[i][j];
    }
  }
  return distances;
}

/* Trains without @fold, and lowers each sample's margin to what this machine gives it. */
static void
validate_pair (
    const AgsValidator *self, const PairProblem *problem, int fold, float cost, float *margins)
{
  for (int side = 0; side < 2; side++) {
    for (int k = problem->begin[side]; k < problem->end[side]; k++) {
      float room = self->folds[k] == fold || self->folds[k] == NO_FOLD ? 0 : cost;

      problem->room_up[k] = side == 0 ? room : 0;
      problem->room_down[k] = side == 0 ? 0 : room;
      problem->residual[k] = side == 0 ? 1 : -1;
    }
  }

  float bias = AGS_CALL (ags_solve_pair, problem);

  for (int side = 0; side < 2; side++)
    for (int k = problem->begin[side]; k < problem->end[side]; k++)
      margins[k] = MIN (margins[k], 1 + (side == 0 ? 1.0f : -1.0f) * (bias - problem->residual[k]));
}

double
ags_validator_score (const AgsValidator *validator, const AgsCandidate *candidate, double bar)
{
  AgsContext *context = validator->context;
  const int size = validator->n_slots, *starts = validator->class_starts;
  ags_autofree float *kernel = ags_new (context, float, (gsize) size *size);
  ags_autofree float *room_up = ags_new (context, float, size);
  ags_autofree float *room_down = ags_new (context, float, size);
  ags_autofree float *residual = ags_new (context, float, size);
  ags_autofree float *margins = ags_new (context, float, size);
  double lost = 0, score = 1;

  AGS_CALL (ags_rbf_kernel, kernel, candidate->distances, size * size, (float) candidate->gamma);
  for (int fold = 0; fold < validator->n_folds && score > bar; fold++) {
    for (int k = 0; k < size; k++)
      margins[k] = INFINITY;
    for (int a = 0; a < validator->n_classes; a++)
      for (int b = a + 1; b < validator->n_classes; b++)
        if (are_rivals (validator, a, b))
          validate_pair (validator,
              &(PairProblem){ kernel, size, { starts[a], starts[b] },
                  { starts[a + 1], starts[b + 1] }, room_up, room_down, residual },
              fold, (float) candidate->cost, margins);

    for (int k = 0; k < size; k++)
      if (validator->folds[k] == fold)
        lost += candidate->margin > 0 ? CLAMP (0.5 - 0.5 * margins[k] / candidate->margin, 0, 1)
                                      : margins[k] <= 0;
    score = 1 - lost / validator->n_samples;
  }
  return score;
}
