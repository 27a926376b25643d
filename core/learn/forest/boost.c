/* A tree's tests are chosen on a small draw of the samples, favouring those that are still wrong,
 * and among a few of the features. Its leaves are then fitted to every sample. */
#include "learn/forest/boost.h"

#include "learn/forest/boost-kernels.h"
#include "learn/forest/cascade-kernels.h"

#include <agriseg/forest.h>

#include <math.h>

enum {
  GROUP = 4, /* features whose histograms are filled in one sweep */
  BLOCKS_PER_PIECE = 256,
  USUAL_DRAW = 8192,
  MAX_DRAW = AGS_MAX_EFFORT * USUAL_DRAW,
  TREES_PER_DRAW = 12,
  FEATURES_PER_DRAW = 128,
  FEATURES_PER_TEST = 32,
};

#define DAMPING 0.002 /* added to a leaf's curvature, as a share of that of all samples */

#define MERIT_PER_USE 0.5 /* a feature starts with 1 */

/* Each feature in use costs time on every frame, so a new one must be clearly better. */
#define NEWCOMER_DISCOUNT 0.75

/* A gradient and a curvature in fixed point, summed by one addition. */
typedef gint64 Pair;

typedef struct {
  AgsContext *context;
  const AgsBlocks *samples;
  const AgsGoals *goals;
  GRand *random;
  int n_samples, draw_size;
  double learning_rate;
  float *logits, *gradients, *curvatures;
  guint8 *leaves; /* that each sample reaches in the newest tree */
  guint8 edges[AGS_MAX_FEATURES][N_BINS]; /* per feature, the highest value of each bin */
  float merits[AGS_MAX_FEATURES]; /* per feature, its chance to be drawn */

  int n_drawn, n_columns, n_leaves;
  int drawn[MAX_DRAW], column_features[FEATURES_PER_DRAW];
  float inverse_chances[MAX_DRAW];
  guint8
      columns[FEATURES_PER_DRAW * MAX_DRAW]; /* the bins of the drawn samples, feature by feature */
  Pair pairs[MAX_DRAW];
  guint16 slots[MAX_DRAW]; /* N_BINS times the leaf of each drawn sample */
  float damping;

  int candidates[FEATURES_PER_TEST]; /* columns */
  float gains[FEATURES_PER_TEST];
  int best_bins[FEATURES_PER_TEST];

  AgsTree tree;
  double (*piece_sums)[AGS_TREE_LEAVES][2];
} Booster;

static const guint8 *
block_at (const AgsBlocks *samples, int block)
{
  return samples->blocks + (gsize) block * samples->n_features * AGS_BLOCK;
}

static const guint8 *
sample_at (const AgsBlocks *samples, int index)
{
  return block_at (samples, index / AGS_BLOCK) + index % AGS_BLOCK;
}

/* Quantiles of some of the samples that count. */
static void
choose_edges (Booster *booster)
{
  const AgsBlocks *samples = booster->samples;
  g_autofree int (*counts)[256] = g_malloc0_n (samples->n_features, sizeof *counts);
  int total = 0;

  for (int i = 0, step = booster->n_samples / 4096 | 1; i < booster->n_samples; i += step) {
    if (booster->goals->weights[i] > 0) {
      for (int f = 0; f < samples->n_features; f++)
        counts[f][sample_at (samples, i)[f * AGS_BLOCK]]++;
      total++;
    }
  }
  for (int f = 0; f < samples->n_features; f++) {
    for (int bin = 0, value = 0, left = total; bin < N_BINS; bin++) {
      int wanted = left / (N_BINS - bin), taken = 0;

      while (value < 256 && (taken == 0 || taken < wanted))
        taken += counts[f][value++];
      left -= taken;
      booster->edges[f][bin] = value - 1;
    }
    booster->edges[f][N_BINS - 1] = 255;
  }
}

static float
importance (const Booster *booster, int i)
{
  return fabsf (booster->gradients[i]) + booster->curvatures[i];
}

static void
draw_samples (Booster *booster)
{
  double total = 0;

  for (int i = 0; i < booster->n_samples; i++)
    total += importance (booster, i);

  double step = total / booster->draw_size, left = step * g_rand_double (booster->random);

  booster->n_drawn = 0;
  for (int i = 0; i < booster->n_samples && booster->n_drawn < booster->draw_size; i++) {
    left -= importance (booster, i);
    if (left < 0) {
      booster->inverse_chances[booster->n_drawn] = MAX (step / importance (booster, i), 1);
      booster->drawn[booster->n_drawn++] = i;
      left -= floor (left / step) * step;
    }
  }
}

static void
draw_features (Booster *booster)
{
  int n_features = booster->samples->n_features;
  float keys[AGS_MAX_FEATURES];

  for (int f = 0; f < n_features; f++)
    keys[f] = g_rand_double (booster->random) / booster->merits[f];
  booster->n_columns = MIN (FEATURES_PER_DRAW, n_features);
  for (int c = 0; c < booster->n_columns; c++) {
    int best = 0;

    for (int f = 1; f < n_features; f++)
      best = keys[f] < keys[best] ? f : best;
    booster->column_features[c] = best;
    keys[best] = INFINITY;
  }
}

static void
fill_columns (gpointer data, int begin, int end)
{
  Booster *booster = data;

  for (int c = begin; c < end; c++) {
    int feature = booster->column_features[c];
    guint8 bins[256], *column = booster->columns + c * booster->draw_size;
    const guint8 *values = booster->samples->blocks + feature * AGS_BLOCK;
    gsize n_features = booster->samples->n_features;

    for (int value = 0, bin = 0; value < 256; value++) {
      bin += value > booster->edges[feature][bin];
      bins[value] = bin;
    }
    for (int i = 0, n = booster->n_drawn; i < n; i++) {
      guint index = booster->drawn[i];

      column[i] = bins[values[(index & -AGS_BLOCK) * n_features + index % AGS_BLOCK]];
    }
  }
}

static void
pack_pairs (Booster *booster)
{
  double total = 1e-20, curvature = 0;

  for (int i = 0; i < booster->n_drawn; i++)
    total += booster->inverse_chances[i] * importance (booster, booster->drawn[i]);
  for (int i = 0; i < booster->n_drawn; i++) {
    double scale = booster->inverse_chances[i] * (1 << 30) / total;
    gint32 g = booster->gradients[booster->drawn[i]] * scale;
    gint32 h = booster->curvatures[booster->drawn[i]] * scale;

    booster->pairs[i] = g * ((Pair) 1 << 32) + h;
    booster->slots[i] = 0;
    curvature += h;
  }
  booster->damping = DAMPING * curvature + 1;
}

static void
try_candidates (gpointer data, int begin, int end)
{
  Booster *booster = data;
  Pair histograms[GROUP][AGS_TREE_LEAVES / 2 * N_BINS + 8]; /* padded against cache aliasing */
  const guint8 *columns[GROUP];

  for (int first = begin; first < end; first += GROUP) {
    for (int k = 0; k < GROUP; k++) {
      columns[k] = booster->columns + booster->candidates[first + k] * booster->draw_size;
      memset (histograms[k], 0, booster->n_leaves * N_BINS * sizeof (Pair));
    }
    for (int i = 0, n = booster->n_drawn; i < n; i++) {
      Pair pair = booster->pairs[i];
      gsize slot = booster->slots[i];

      for (int k = 0; k < GROUP; k++)
        histograms[k][slot + columns[k][i]] += pair;
    }
    for (int k = 0; k < GROUP; k++) {
      float gains[N_BINS] = { 0 };
      int best = 0;

      for (int leaf = 0; leaf < booster->n_leaves; leaf++)
        AGS_CALL (ags_add_split_gains, gains, histograms[k] + leaf * N_BINS, booster->damping);
      for (int bin = 1; bin < N_BINS; bin++)
        best = gains[bin] > gains[best] ? bin : best;
      booster->gains[first + k] = gains[best] - gains[N_BINS - 1];
      if (booster->merits[booster->column_features[booster->candidates[first + k]]] == 1)
        booster->gains[first + k] *= NEWCOMER_DISCOUNT;
      booster->best_bins[first + k] = best;
    }
  }
}

static void
choose_test (Booster *booster, int depth)
{
  int best = 0, first = g_rand_int_range (booster->random, 0, booster->n_columns);
  int step = g_rand_int_range (booster->random, 0, booster->n_columns) | 1;

  booster->n_leaves = 1 << depth;
  for (int c = 0; c < FEATURES_PER_TEST; c++)
    booster->candidates[c] = (first + c * step) % booster->n_columns;
  ags_parallel_for (booster->context, FEATURES_PER_TEST, 2 * GROUP, try_candidates, booster);
  for (int c = 1; c < FEATURES_PER_TEST; c++)
    best = booster->gains[c] > booster->gains[best] ? c : best;

  int feature = booster->column_features[booster->candidates[best]];
  guint8 bin = booster->best_bins[best];
  const guint8 *column = booster->columns + booster->candidates[best] * booster->draw_size;

  booster->tree.features[depth] = feature;
  booster->tree.thresholds[depth] = booster->edges[feature][bin];
  booster->merits[feature] += MERIT_PER_USE;
  for (int i = 0, n = booster->n_drawn; i < n; i++)
    booster->slots[i] += column[i] > bin ? N_BINS << depth : 0;
}

/* Expects a tree whose leaves hold their own numbers. */
static void
sum_leaves (gpointer data, int begin, int end)
{
  const Booster *booster = data;
  float sums[4][AGS_TREE_LEAVES][2] = { 0 }; /* four, so that additions need not wait in line */
  gint16 leaves[AGS_BLOCK];

  for (int block = begin; block < end; block++) {
    int first = block * AGS_BLOCK;

    for (int d = 0; d < AGS_TREE_DEPTH && block + 4 < end; d++)
      __builtin_prefetch (
          block_at (booster->samples, block + 4) + booster->tree.features[d] * AGS_BLOCK);
    AGS_CALL (ags_block_sum, leaves, block_at (booster->samples, block), &booster->tree, 1);
    for (int i = 0; i < AGS_BLOCK; i++) {
      sums[i % 4][leaves[i]][0] += booster->gradients[first + i];
      sums[i % 4][leaves[i]][1] += booster->curvatures[first + i];
    }
    for (int i = 0; i < AGS_BLOCK; i++)
      booster->leaves[first + i] = leaves[i];
  }
  for (int leaf = 0; leaf < AGS_TREE_LEAVES; leaf++)
    for (int k = 0; k < 2; k++)
      booster->piece_sums[begin / BLOCKS_PER_PIECE][leaf][k] =
          sums[0][leaf][k] + sums[1][leaf][k] + sums[2][leaf][k] + sums[3][leaf][k];
}

static void
fit_leaves (Booster *booster)
{
  int n_blocks = booster->samples->n_blocks;
  double g[AGS_TREE_LEAVES] = { 0 }, h[AGS_TREE_LEAVES] = { 0 }, all_g = 0, all_h = 1e-20;

  for (int leaf = 0; leaf < AGS_TREE_LEAVES; leaf++)
    booster->tree.leaves[leaf] = leaf;
  ags_parallel_for (booster->context, n_blocks, BLOCKS_PER_PIECE, sum_leaves, booster);
  for (int leaf = 0; leaf < AGS_TREE_LEAVES; leaf++) {
    for (int piece = 0; piece * BLOCKS_PER_PIECE < n_blocks; piece++) {
      g[leaf] += booster->piece_sums[piece][leaf][0];
      h[leaf] += booster->piece_sums[piece][leaf][1];
    }
    all_g += g[leaf];
    all_h += h[leaf];
  }

  /* What all the leaves agree on cannot overfit, so it is taken in full. */
  double common = all_g / all_h;

  for (int leaf = 0; leaf < AGS_TREE_LEAVES; leaf++) {
    double own = (g[leaf] - common * h[leaf]) / (h[leaf] + DAMPING * all_h);
    double step = (common + booster->learning_rate * CLAMP (own, -3, 3)) * AGS_LEAF_PER_LOGIT;

    booster->tree.leaves[leaf] = lround (CLAMP (step, -127, 127));
  }
}

static void
advance (gpointer data, int begin, int end)
{
  const Booster *booster = data;
  int first = begin * AGS_BLOCK;

  AGS_CALL (ags_advance_samples, booster->logits + first, booster->gradients + first,
      booster->curvatures + first, booster->tree.leaves, booster->leaves + first,
      booster->goals->values + first, booster->goals->weights + first, (end - begin) * AGS_BLOCK);
}

void
ags_boost (AgsContext *context, const AgsBlocks *samples, const AgsGoals *goals,
    AgsBoosting boosting, GRand *random, GArray *trees)
{
  int n = samples->n_blocks * AGS_BLOCK;
  g_autofree Booster *booster = g_new0 (Booster, 1);
  g_autofree float *per_sample = g_new (float, 3 * (gsize) n);
  g_autofree guint8 *leaves = g_malloc0 (n);
  g_autofree gpointer piece_sums =
      g_malloc_n (samples->n_blocks / BLOCKS_PER_PIECE + 1, sizeof *booster->piece_sums);

  booster->context = context;
  booster->samples = samples;
  booster->goals = goals;
  booster->random = random;
  booster->n_samples = n;
  booster->draw_size = USUAL_DRAW * MAX (boosting.effort, 1);
  booster->learning_rate = boosting.learning_rate;
  booster->logits = per_sample;
  booster->gradients = per_sample + n;
  booster->curvatures = booster->gradients + n;
  booster->leaves = leaves;
  booster->piece_sums = piece_sums;
  for (int i = 0; i < n; i++)
    booster->logits[i] = (goals->priors[i] - AGS_SCORE_EVEN) / (float) AGS_SCORE_PER_LOGIT;
  for (int f = 0; f < samples->n_features; f++)
    booster->merits[f] = 1;
  choose_edges (booster);

  for (int t = 0; t < boosting.n_trees; t++) {
    ags_parallel_for (context, samples->n_blocks, BLOCKS_PER_PIECE, advance, booster);
    if (t % TREES_PER_DRAW == 0) {
      draw_samples (booster);
      draw_features (booster);
      ags_parallel_for (context, booster->n_columns, 16, fill_columns, booster);
    }
    pack_pairs (booster);
    for (int depth = 0; depth < AGS_TREE_DEPTH; depth++)
      choose_test (booster, depth);
    fit_leaves (booster);
    g_array_append_val (trees, booster->tree);
  }
}
