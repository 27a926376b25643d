#include "base/sort.h"
#include "learn/forest/views.h"
#include "methods/forest/training.h"

#include <stdlib.h>
#include <string.h>

enum {
  N_TREES = 200,
  N_PIXELS = 40000,
  TARGET_ODDS = 7, /* how much likelier a target pixel is to be drawn */
  MIN_LEAF = 5,
};

typedef struct {
  float values[AGS_N_PAPER_FEATURES];
  AgsRanks ranks;
  guint8 label;
} Pixel;

static int
odds_of (guint8 label)
{
  return label == AGS_UNLABELLED ? 0 : label ? TARGET_ODDS : 1;
}

static void
draw_pixels (const AgsTraining *training, const AgsExample *example, int count, GArray *pixels)
{
  g_autoptr (AgsPlane) labels = ags_example_labels (training->context, example);
  double total = 0;

  for (int y = 0; y < labels->height; y++)
    for (int x = 0; x < labels->width; x++)
      total += odds_of (labels->data[y * labels->stride + x]);

  /* One from each of @count equal stretches of the picture. */
  double next = g_rand_double (training->random) * total / count, passed = 0;

  for (int y = 0, drawn = 0; y < labels->height; y++) {
    const guint8 *label = ags_plane_row (labels, y);
    g_autoptr (AgsPlane) features = NULL;

    for (int x = 0; x < labels->width; x++) {
      for (passed += odds_of (label[x]); next < passed && drawn < count;) {
        Pixel pixel = { .label = label[x] };

        if (!features)
          features = ags_window_features (training->context, example->rgb, y, 1);
        for (int f = 0; f < AGS_N_PAPER_FEATURES; f++)
          pixel.values[f] = ((const float *) ags_plane_channel_row (features, 0, f))[x];
        g_array_append_val (pixels, pixel);
        next = (++drawn + g_rand_double (training->random)) * total / count;
      }
    }
  }
  ags_context_trim (training->context);
}

static void
rank_pixels (AgsBagging *bagging, Pixel *pixels, guint count)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));

  g_array_set_size (values, count);
  for (int f = 0; f < AGS_N_PAPER_FEATURES; f++) {
    for (guint i = 0; i < count; i++)
      g_array_index (values, double, i) = pixels[i].values[f];
    g_array_sort (values, ags_compare_doubles);
    for (int rank = 0; rank < AGS_N_RANKS; rank++)
      bagging->edges[f][rank] =
          g_array_index (values, double, (count - 1) * (rank + 1) / AGS_N_RANKS);
    for (guint i = 0; i < count; i++)
      pixels[i].ranks[f] = ags_bagging_rank (bagging, f, pixels[i].values[f]);
  }
}

/* A pixel in one tree's bootstrap sample. */
typedef struct {
  AgsRanks ranks;
  guint8 label, copies;
} Member;

typedef struct {
  int first_feature, n_features, n_labels;
  const GArray *pixels;
  guint32 seed;
  AgsBagging *bagging;
} Plan;

typedef struct {
  const Plan *plan;
  GRand *random;
  GArray *nodes;
  Member *sorted; /* scratch */
} Grower;

typedef struct {
  double purity;
  int feature, rank, n_low;
} Split;

static void
sort_by_rank (const Member *members, int count, int feature, Member *sorted)
{
  int starts[AGS_N_RANKS + 1] = { 0 };

  for (int i = 0; i < count; i++)
    starts[members[i].ranks[feature] + 1]++;
  for (int rank = 1; rank < AGS_N_RANKS; rank++)
    starts[rank] += starts[rank - 1];
  for (int i = 0; i < count; i++)
    sorted[starts[members[i].ranks[feature]]++] = members[i];
}

/* Gini's criterion: the best split has the largest sum, over both sides, of Σ count² / Σ count. */
static void
try_feature (const Grower *grower, const Member *members, int count, const int *totals, int feature,
    Split *best)
{
  const Member *sorted = grower->sorted;
  int lows[AGS_MAX_CLASSES + 1], low = 0, high = 0;
  double low_squares = 0, high_squares = 0;

  sort_by_rank (members, count, feature, grower->sorted);
  for (int label = 0; label < grower->plan->n_labels; label++) {
    lows[label] = 0;
    high += totals[label];
    high_squares += (double) totals[label] * totals[label];
  }
  for (int n_low = 1; n_low <= count - MIN_LEAF; n_low++) {
    Member moved = sorted[n_low - 1];
    int rank = moved.ranks[feature], next = sorted[n_low].ranks[feature];

    low_squares += moved.copies * (2 * lows[moved.label] + moved.copies);
    high_squares -= moved.copies * (2 * (totals[moved.label] - lows[moved.label]) - moved.copies);
    lows[moved.label] += moved.copies;
    low += moved.copies;
    high -= moved.copies;
    if (n_low >= MIN_LEAF && rank != next && low_squares / low + high_squares / high > best->purity)
      *best = (Split){ low_squares / low + high_squares / high, feature, (rank + next) / 2, n_low };
  }
}

/* Tries the root of the number of features, and more only while none can split the node. */
static Split
choose_split (const Grower *grower, const Member *members, int count, const int *totals)
{
  const Plan *plan = grower->plan;
  int order[AGS_N_PAPER_FEATURES], n_tried = sqrt (plan->n_features);
  Split best = { 0 };

  for (int i = 0; i < plan->n_features; i++)
    order[i] = plan->first_feature + i;
  for (int i = 0; i < plan->n_features && (i < n_tried || !best.n_low); i++) {
    int chosen = g_rand_int_range (grower->random, i, plan->n_features);

    try_feature (grower, members, count, totals, order[chosen], &best);
    order[chosen] = order[i];
  }
  return best;
}

static void
grow (const Grower *grower, guint index, Member *members, int count)
{
  int totals[AGS_MAX_CLASSES + 1], commonest = 0, n_present = 0;
  GArray *nodes = grower->nodes;

  memset (totals, 0, grower->plan->n_labels * sizeof *totals);
  for (int i = 0; i < count; i++)
    totals[members[i].label] += members[i].copies;
  for (int label = 0; label < grower->plan->n_labels; label++) {
    commonest = totals[label] > totals[commonest] ? label : commonest;
    n_present += totals[label] > 0;
  }
  g_array_index (nodes, AgsNode, index) = (AgsNode){ .value = commonest };
  if (n_present < 2 || count < 2 * MIN_LEAF)
    return;

  Split split = choose_split (grower, members, count, totals);
  guint child = nodes->len;

  if (!split.n_low)
    return;
  sort_by_rank (members, count, split.feature, grower->sorted);
  memcpy (members, grower->sorted, count * sizeof *members);
  g_array_set_size (nodes, child + 2);
  grow (grower, child, members, split.n_low);
  grow (grower, child + 1, members + split.n_low, count - split.n_low);

  /* Two leaves that vote alike are one. */
  const AgsNode *pair = &g_array_index (nodes, AgsNode, child);

  if (nodes->len == child + 2 && pair[0].value == pair[1].value)
    g_array_set_size (nodes, child);
  else
    g_array_index (nodes, AgsNode, index) = (AgsNode){ split.feature, split.rank, child };
}

static void
grow_trees (gpointer data, int begin, int end)
{
  const Plan *plan = data;
  int n_pixels = plan->pixels->len;
  g_autofree Member *members = g_new (Member, n_pixels), *sorted = g_new (Member, n_pixels);

  for (int t = begin; t < end; t++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (plan->seed + t);
    g_autofree guint8 *copies = g_malloc0 (n_pixels);
    GArray *nodes = plan->bagging->trees->pdata[t];
    int count = 0;

    for (int i = 0; i < n_pixels; i++)
      copies[g_rand_int_range (random, 0, n_pixels)]++;
    for (int i = 0; i < n_pixels; i++) {
      const Pixel *pixel = &g_array_index (plan->pixels, Pixel, i);

      members[count] = (Member){ .label = pixel->label, .copies = copies[i] };
      memcpy (members[count].ranks, pixel->ranks, sizeof (AgsRanks));
      count += copies[i] > 0;
    }
    grow (&(Grower){ plan, random, g_array_set_size (nodes, 1), sorted }, 0, members, count);
  }
}

AgsBagging *
ags_bagging_train (const AgsTraining *training)
{
  g_autoptr (GArray) pixels = g_array_new (FALSE, FALSE, sizeof (Pixel));
  AgsBagging *bagging = ags_bagging_new ();
  AgsRecipe recipe = training->options->recipe;
  int first = recipe == AGS_RECIPE_PUBLISHED_TEXTURE ? AGS_PAPER_ENERGY : 0;
  int end = recipe == AGS_RECIPE_PUBLISHED_COLOUR ? AGS_PAPER_ENERGY : AGS_N_PAPER_FEATURES;
  int left = 0;

  for (int i = 0; i < training->n_examples; i++)
    left += training->held_out_of[i] != 0;
  for (int i = 0; i < training->n_examples; i++)
    if (training->held_out_of[i] != 0)
      draw_pixels (training, &training->examples[i], (N_PIXELS - pixels->len) / left--, pixels);
  rank_pixels (bagging, (Pixel *) pixels->data, pixels->len);
  ags_training_progress (training, 0.2);

  int n_trees = ags_training_count_trees (training, N_TREES);

  for (int t = 0; t < n_trees; t++)
    g_ptr_array_add (bagging->trees, g_array_new (FALSE, FALSE, sizeof (AgsNode)));
  ags_parallel_for (training->context, n_trees, 4, grow_trees,
      &(Plan){ first, end - first, training->n_classes + 1, pixels, g_rand_int (training->random),
          bagging });
  ags_training_progress (training, 1);
  return bagging;
}
