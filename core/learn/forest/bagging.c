#include "learn/forest/bagging.h"

#include <math.h>

enum {
  PIXELS_PER_STRIP = 8192, /* fewer than 2^16, also in a single row of the widest frame */
  TREES_PER_CHECK = 8,
};

/* Bootstrapped trees vote independently. By Hoeffding's bound, a poll that is this many times
 * √trees short of its mark is misleading less than once in 100,000 times. */
#define SAFE_SHORTFALL 2.4

AgsBagging *
ags_bagging_new (void)
{
  AgsBagging *bagging = g_new0 (AgsBagging, 1);

  bagging->trees = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  return bagging;
}

void
ags_bagging_free (AgsBagging *bagging)
{
  g_ptr_array_unref (bagging->trees);
  g_free (bagging);
}

static inline guint8
rank_of (const float *edges, float value)
{
  int rank = 0;

  for (int step = AGS_N_RANKS / 2; step; step /= 2)
    rank += step & -(edges[rank + step - 1] < value);
  return rank;
}

guint8
ags_bagging_rank (const AgsBagging *bagging, int feature, float value)
{
  return rank_of (bagging->edges[feature], value);
}

typedef struct {
  AgsContext *context;
  const AgsBagging *bagging;
  int n_classes;
  const AgsPlane *rgb;
  double needed;
  AgsPlane *shares, *classes;
} Poll;

typedef struct {
  guint16 pixel, node;
} Walker;

/* Paths differ in length, so the walkers take one step each in turn and those that have arrived
 * drop out, all without a branch to mispredict. */
static void
walk_tree (const AgsNode *nodes, const AgsRanks *ranks, const guint16 *pixels, int count,
    Walker *walkers, guint8 *labels)
{
  for (int i = 0; i < count; i++)
    walkers[i] = (Walker){ pixels[i], 0 };
  for (int kept; count; count = kept) {
    kept = 0;
    for (int i = 0; i < count; i++) {
      Walker walker = walkers[i];
      AgsNode node = nodes[walker.node];

      labels[walker.pixel] = node.value;
      walker.node = node.first_child + (ranks[walker.pixel][node.feature] > node.value);
      walkers[kept] = walker;
      kept += node.first_child != 0;
    }
  }
}

static void
publish (const Poll *poll, int first_row, int pixel, const guint8 *votes, int asked)
{
  int x = pixel % poll->rgb->width, y = first_row + pixel / poll->rgb->width, best = 1;

  ((guint8 *) ags_plane_row (poll->shares, y))[x] = (255 * (asked - votes[0]) + asked / 2) / asked;
  if (poll->classes) {
    for (int label = 2; label <= poll->n_classes; label++)
      best = votes[label] > votes[best] ? label : best;
    ((guint8 *) ags_plane_row (poll->classes, y))[x] = best;
  }
}

static void
poll_strip (gpointer data, int begin, int end)
{
  const Poll *poll = data;
  AgsContext *context = poll->context;
  int width = poll->rgb->width, open = width * (end - begin), n_labels = poll->n_classes + 1;
  int n_trees = poll->bagging->trees->len;
  g_autoptr (AgsPlane) features = ags_window_features (context, poll->rgb, begin, end - begin);
  ags_autofree AgsRanks *ranks = ags_new (context, AgsRanks, open);
  ags_autofree guint16 *pixels = ags_new (context, guint16, open);
  ags_autofree Walker *walkers = ags_new (context, Walker, open);
  ags_autofree guint8 *labels = ags_new (context, guint8, open);
  ags_autofree guint8 *votes = ags_new0 (context, guint8, open * n_labels);

  for (int y = 0; y < features->height; y++) {
    for (int f = 0; f < AGS_N_PAPER_FEATURES; f++) {
      const float *values = ags_plane_channel_row (features, y, f);

      for (int x = 0; x < width; x++)
        ranks[y * width + x][f] = rank_of (poll->bagging->edges[f], values[x]);
    }
  }
  for (int i = 0; i < open; i++)
    pixels[i] = i;

  for (int asked = 1; open; asked++) {
    const GArray *tree = poll->bagging->trees->pdata[asked - 1];

    walk_tree (
        (const AgsNode *) tree->data, (const AgsRanks *) ranks, pixels, open, walkers, labels);
    for (int i = 0; i < open; i++)
      votes[pixels[i] * n_labels + labels[pixels[i]]]++;
    if (asked % TREES_PER_CHECK && asked < n_trees)
      continue;

    double hopeful =
        asked < n_trees ? poll->needed * asked - SAFE_SHORTFALL * sqrt (asked) : INFINITY;
    int kept = 0;

    for (int i = 0; i < open; i++) {
      const guint8 *own = votes + pixels[i] * n_labels;

      if (asked - own[0] >= hopeful)
        pixels[kept++] = pixels[i];
      else
        publish (poll, begin, pixels[i], own, asked);
    }
    open = kept;
  }
}

AgsPlane *
ags_bagging_vote (AgsContext *context, const AgsBagging *bagging, int n_classes,
    const AgsPlane *rgb, double needed, AgsPlane *classes)
{
  AgsPlane *shares = ags_plane_new (context, AGS_U8, rgb->width, rgb->height);

  ags_parallel_for (context, rgb->height, MAX (PIXELS_PER_STRIP / rgb->width, 1), poll_strip,
      &(Poll){ context, bagging, n_classes, rgb, needed, shares, classes });
  return shares;
}
