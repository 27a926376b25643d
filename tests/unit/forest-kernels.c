/* The forests' kernels against their definitions. */
#include "learn/forest/bagging.h"
#include "learn/forest/pool.h"
#include "planes.h"

#include <math.h>

static AgsContext *context;
static const AgsBackbone no_backbone;
static const int sizes[][2] = { { 1, 1 }, { 5, 3 }, { 67, 21 }, { 131, 18 } };

#define FOR_EACH_PICTURE(rgb) \
  for (gsize size = 0; size < G_N_ELEMENTS (sizes); size++) \
    for (g_autoptr (AgsPlane) rgb = picture (sizes[size][0], sizes[size][1]); rgb; \
         ags_plane_unref (g_steal_pointer (&rgb)))

/* Loud noise on the left, faint noise in the middle, and black on the right. */
static AgsPlane *
picture (int width, int height)
{
  AgsPlane *rgb = random_plane (context, AGS_U8, width, height, 3);

  FOR_EACH_PIXEL (rgb)
    for (int c = 0; c < 3 && x > width / 3; c++)
      set_sample (
          rgb, x, y, c, x > width * 0.9 ? 0 : 60 + 30 * c + (int) sample_at (rgb, x, y, c) / 9);
  return rgb;
}

static double
at (const AgsPlane *plane, int x, int y)
{
  return sample_at (plane, x, y, 0);
}

#define assert_byte(plane, x, y, expected, tolerance) \
  g_assert_cmpfloat_with_epsilon (at (plane, x, y), fmin (fmax (expected, 0), 255), tolerance)

static void
set_random_score (AgsMaps *maps, int level)
{
  AgsPlane *score = ags_maps_new_plane (maps, level);

  FOR_EACH_PIXEL (score)
    set_sample (score, x, y, 0, g_test_rand_int_range (0, 256));
  ags_maps_take_score (maps, level, AGS_HEAD_TARGET, score);
}

static void
test_colours_and_textures (void)
{
  FOR_EACH_PICTURE (rgb) {
    g_autoptr (AgsMaps) maps = ags_maps_new (context, rgb, 3, &no_backbone);
    const AgsPlane *map[AGS_CHANNEL_FINER];

    for (int c = 0; c < AGS_CHANNEL_FINER; c++)
      map[c] = ags_maps_get (maps, 0, c, 0);
    FOR_EACH_PIXEL (rgb) {
      double r = at (rgb, x, y), g = sample_at (rgb, x, y, 1), b = sample_at (rgb, x, y, 2);
      double red = r - g, yellow = (r + g) / 2 - b, sum = r + g + b + 24, gx = 0, gy = 0;
      const AgsPlane *l = map[AGS_CHANNEL_LIGHTNESS];

      assert_byte (l, x, y, 62 * log2 (1 + (0.3 * r + 0.59 * g + 0.11 * b) / 16), 1.1);
      assert_byte (map[AGS_CHANNEL_REDNESS], x, y, 128 + 400 * red / sum, 0.51);
      assert_byte (map[AGS_CHANNEL_YELLOWNESS], x, y, 110 + 330 * yellow / sum, 0.51);
      assert_byte (map[AGS_CHANNEL_CHROMA], x, y, 420 * hypot (red, yellow) / sum, 0.51);

      for (int i = -1; i <= 1; i++) {
        gx += (i ? 1 : 3) * (at (l, x + 1, y + i) - at (l, x - 1, y + i));
        gy += (i ? 1 : 3) * (at (l, x + i, y + 1) - at (l, x + i, y - 1));
      }

      double edge = 9 * sqrt (hypot (gx, gy)), unit = hypot (gx, gy) / (hypot (gx, gy) + 4);
      double around = at (l, x - 1, y) + at (l, x + 1, y) + at (l, x, y - 1) + at (l, x, y + 1);

      assert_byte (map[AGS_CHANNEL_EDGE], x, y, edge, 0.51);
      assert_byte (
          map[AGS_CHANNEL_DETAIL], x, y, 16 * sqrt (fabs (4 * at (l, x, y) - around)), 0.51);
      for (int d = 0; d < AGS_N_DIRECTIONS; d++) {
        double turn = atan2 (gy, gx) - d * G_PI_4;

        assert_byte (
            map[AGS_CHANNEL_ORIENTED + d], x, y, edge * unit * unit * cos (2 * turn), 0.51);
        assert_byte (map[AGS_CHANNEL_SLOPE + d], x, y, 127.5 + 127 * unit * cos (turn), 0.8);
      }
    }
  }
}

static double
guided_mean (AgsMaps *maps, const AgsPlane *score, int x, int y, int step)
{
  double sum = 0, total = 0;

  for (int tap = 0; tap < 9; tap++) {
    int u = x + (tap % 3 - 1) * step, v = y + (tap / 3 - 1) * step;
    double change[3];

    for (int c = 0; c < 3; c++)
      change[c] =
          fabs (at (ags_maps_get (maps, 0, c, 0), x, y) - at (ags_maps_get (maps, 0, c, 0), u, v));

    double weight = fmax (24 - ceil ((change[0] + fmax (change[1], change[2])) / 2), 0);

    sum += weight * at (score, u, v);
    total += weight;
  }
  return sum / total;
}

static void
test_filters (void)
{
  FOR_EACH_PICTURE (rgb) {
    g_autoptr (AgsMaps) maps = ags_maps_new (context, rgb, 3, &no_backbone);
    g_autoptr (AgsPlane) half = ags_plane_halve (context, rgb);

    FOR_EACH_PIXEL (half)
      assert_byte (half, x, y,
          (at (rgb, 2 * x, 2 * y) + at (rgb, 2 * x + 1, 2 * y) + at (rgb, 2 * x, 2 * y + 1) +
              at (rgb, 2 * x + 1, 2 * y + 1)) /
              4,
          0.51);

    set_random_score (maps, 1);

    const AgsPlane *coarse = ags_maps_score (maps, 1, 0), *score = ags_maps_score (maps, 0, 0);

    FOR_EACH_PIXEL (rgb) {
      int u = x / 2 + (x % 2 ? 1 : -1), v = y / 2 + (y % 2 ? 1 : -1);

      assert_byte (score, x, y,
          (9 * at (coarse, x / 2, y / 2) + 3 * at (coarse, u, y / 2) + 3 * at (coarse, x / 2, v) +
              at (coarse, u, v)) /
              16,
          0.51);
      assert_byte (ags_maps_get (maps, 0, AGS_CHANNEL_PROBABILITY, 0), x, y,
          255 * ags_score_as_probability (at (score, x, y)), 0.6);
    }
    for (int blur = 1, step = 1; blur < AGS_N_BLURS; blur++, step *= 2) {
      const AgsPlane *sharper = ags_maps_get (maps, 0, AGS_CHANNEL_SCORE, blur - 1);

      FOR_EACH_PIXEL (rgb) {
        double mean = 0;

        for (int dy = -1; dy <= 1; dy++)
          for (int dx = -1; dx <= 1; dx++)
            mean += at (sharper, x + dx * step, y + dy * step) / (4 << (dx * dx + dy * dy));
        assert_byte (ags_maps_get (maps, 0, AGS_CHANNEL_SCORE, blur), x, y, mean, 1.01);
        assert_byte (ags_maps_get (maps, 0, AGS_CHANNEL_GUIDED, blur), x, y,
            guided_mean (maps, ags_maps_get (maps, 0, AGS_CHANNEL_GUIDED, blur - 1), x, y, step),
            0.51);
      }
    }
  }
}

static int
probe_at (AgsMaps *maps, AgsProbe probe, int x, int y)
{
  return at (ags_maps_get (maps, 1, probe.channel, probe.blur), x + probe.dx, y + probe.dy);
}

static int
shape_at (AgsMaps *maps, const AgsFeature *feature, int x, int y)
{
  int p[8], lows[4], highs[4], means[4];

  if (feature->shape == AGS_SHAPE_POINT)
    return probe_at (maps, feature->probe, x, y);
  for (int i = 0; i < 8; i++) {
    AgsProbe point = feature->probe;

    point.dy = lround (feature->probe.dx * sin (i * G_PI_4));
    point.dx = lround (feature->probe.dx * cos (i * G_PI_4));
    point.channel += feature->shape >= AGS_SHAPE_ROUNDNESS ? i % 4 : 0;
    p[i] = probe_at (maps, point, x, y);
    p[i] = feature->shape == AGS_SHAPE_RADIAL_SLOPE && i >= 4 ? 255 - p[i] : p[i];
  }
  for (int i = 0; i < 4; i++) {
    lows[i] = MIN (p[i], p[i + 4]);
    highs[i] = MAX (p[i], p[i + 4]);
    means[i] = (p[i] + p[i + 4] + 1) / 2;
  }

  const int *of = feature->shape == AGS_SHAPE_RING_MIN || feature->shape == AGS_SHAPE_BETWEEN_HIGHS
      ? lows
      : highs;

  if (feature->shape == AGS_SHAPE_RING_MIN || feature->shape == AGS_SHAPE_BETWEEN_LOWS)
    return fmin (fmin (of[0], of[1]), fmin (of[2], of[3]));
  if (feature->shape == AGS_SHAPE_RING_MAX || feature->shape == AGS_SHAPE_BETWEEN_HIGHS)
    return fmax (fmax (of[0], of[1]), fmax (of[2], of[3]));
  return ((means[0] + means[2]) / 2 + (means[1] + means[3]) / 2 + 1) / 2;
}

static int
leaf_at (AgsMaps *maps, const AgsPass *pass, const AgsTree *tree, int x, int y)
{
  int leaf = 0;

  for (int d = 0; d < AGS_TREE_DEPTH; d++) {
    const AgsFeature *feature = &g_array_index (pass->features, AgsFeature, tree->features[d]);
    int value = shape_at (maps, feature, x, y);

    if (feature->subtracts)
      value += 128 - probe_at (maps, feature->subtracted, x, y);
    leaf |= (CLAMP (value, 0, 255) > tree->thresholds[d]) << d;
  }
  return tree->leaves[leaf];
}

static void
test_pass (void)
{
  enum {
    N_FEATURES = 300,
    N_TREES = 100
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (g_test_rand_int ());
  AgsCascade *cascade = ags_cascade_new (3, 2);
  AgsPass *pass = ags_cascade_add_pass (cascade, 1);
  GArray *trees = g_array_set_size (ags_pass_add_head (pass, AGS_HEAD_TARGET), N_TREES);

  pass->low = 40;
  pass->high = 200;
  ags_pass_draw_features (pass, N_FEATURES, &no_backbone, FALSE, random);
  for (gsize i = 0; i < N_TREES * sizeof (AgsTree); i++)
    trees->data[i] = g_rand_int (random);
  for (int i = 0; i < N_TREES * AGS_TREE_DEPTH; i++)
    g_array_index (trees, AgsTree, i / AGS_TREE_DEPTH).features[i % AGS_TREE_DEPTH] %= N_FEATURES;

  FOR_EACH_PICTURE (rgb) {
    g_autoptr (AgsMaps) maps = ags_maps_new (context, rgb, 3, &no_backbone);

    set_random_score (maps, 1);

    const AgsPlane *before = ags_maps_score (maps, 1, AGS_HEAD_TARGET);
    g_autoptr (AgsPlane) expected = ags_plane_new_like (context, before);

    FOR_EACH_PIXEL (before) {
      double score = at (before, x, y), logits = 0;

      for (int t = 0; t < N_TREES && score >= pass->low && score <= pass->high; t++)
        logits += leaf_at (maps, pass, &g_array_index (trees, AgsTree, t), x, y);
      score += logits / cascade->n_members / AGS_LEAF_PER_LOGIT * AGS_SCORE_PER_LOGIT;
      set_sample (expected, x, y, 0, floor (CLAMP (score, 0, 255) + 0.5));
    }
    ags_cascade_run (context, cascade, 0, 1, AGS_ALL_MEMBERS, maps);
    g_assert_cmpfloat (plane_difference (ags_maps_score (maps, 1, 0), expected), ==, 0);
  }
  ags_cascade_free (cascade);
}

static int
grey_level (const AgsPlane *rgb, int x, int y)
{
  return (int) (0.299 * at (rgb, x, y) + 0.587 * sample_at (rgb, x, y, 1) +
             0.114 * sample_at (rgb, x, y, 2) + 0.5001) /
      16;
}

/* Energy, entropy, contrast and correlation of the symmetric, normalised matrix. */
static void
describe_matrix (const AgsPlane *rgb, int x, int y, int dx, int dy, double values[4])
{
  double matrix[16][16] = { 0 }, total = 0, mean = 0, variance = 0;

  for (int v = -2; v + dy <= 2; v++) {
    for (int u = MAX (-2, -2 - dx); u <= MIN (2, 2 - dx); u++, total += 2) {
      int a = grey_level (rgb, x + u, y + v), b = grey_level (rgb, x + u + dx, y + v + dy);

      matrix[a][b]++;
      matrix[b][a]++;
      mean += a + b;
    }
  }
  mean /= total;
  for (int cell = 0; cell < 256; cell++) {
    int i = cell / 16, j = cell % 16;
    double p = matrix[i][j] / total;

    values[0] += p * p;
    values[1] -= p > 0 ? p * log2 (p) : 0;
    values[2] += p * (i - j) * (i - j);
    values[3] += p * (i - mean) * (j - mean);
    variance += p * (i - mean) * (i - mean);
  }
  values[3] = variance > 1e-9 ? values[3] / variance : 1;
}

static void
test_paper_features (void)
{
  FOR_EACH_PICTURE (rgb) {
    g_autoptr (AgsPlane) features = ags_window_features (context, rgb, 0, rgb->height);

    FOR_EACH_PIXEL (rgb) {
      double r = at (rgb, x, y) / 255, g = sample_at (rgb, x, y, 1) / 255;
      double b = sample_at (rgb, x, y, 2) / 255, i = (r + g + b) / 3, values[4][4] = { 0 };
      double expected[8] = { g + r / 2 - b, i + (i > 0 ? 1 - fmin (r, fmin (g, b)) / i : 0) };

      for (int d = 0; d < 4; d++) {
        describe_matrix (rgb, x, y, d ? 2 - d : 1, d > 0, values[d]);
        for (int k = 0; k < 4; k++)
          expected[AGS_PAPER_ENERGY + k] += values[d][k] / 4;
      }
      for (int k = 1; k <= 2; k++)
        for (int d = 0; d < 4; d++)
          expected[5 + k] = hypot (expected[5 + k], (values[d][k] - expected[2 + k]) / 2);
      for (int f = 0; f < AGS_N_PAPER_FEATURES; f++)
        g_assert_cmpfloat_with_epsilon (sample_at (features, x, y, f), expected[f], 1e-4);
    }
  }
}

static void
test_votes (void)
{
  g_autoptr (AgsPlane) rgb = picture (131, 70);
  g_autoptr (AgsPlane) features = ags_window_features (context, rgb, 0, rgb->height);
  AgsBagging *bagging = ags_bagging_new ();
  int n_above = 0;

  for (int i = 0; i < AGS_N_PAPER_FEATURES * AGS_N_RANKS; i++)
    bagging->edges[i / AGS_N_RANKS][i % AGS_N_RANKS] = i % AGS_N_RANKS / 200.0;
  for (int t = 0; t < 200; t++) {
    AgsNode nodes[] = { { 1, g_test_rand_int_range (80, 255), 1 }, { 0 },
      { t % 8, g_test_rand_int_range (0, 60), 3 }, { .value = t % 2 }, { .value = 1 } };

    g_ptr_array_add (bagging->trees,
        g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (AgsNode)), nodes, 5));
  }

  g_autoptr (AgsPlane) all = ags_bagging_vote (context, bagging, 1, rgb, 0, NULL);
  g_autoptr (AgsPlane) early = ags_bagging_vote (context, bagging, 1, rgb, 0.5, NULL);

  FOR_EACH_PIXEL (rgb) {
    int votes = 0;

    for (int t = 0; t < 200; t++) {
      const AgsNode *nodes = (AgsNode *) ((GArray *) bagging->trees->pdata[t])->data, *n = nodes;

      while (n->first_child)
        n = nodes + n->first_child +
            (sample_at (features, x, y, n->feature) > bagging->edges[n->feature][n->value]);
      votes += n->value;
    }
    assert_byte (all, x, y, votes * 255 / 200.0, 0.51);
    g_assert_cmpint (at (early, x, y) >= 128, ==, votes >= 100);
    n_above += votes >= 100;
  }
  g_assert_cmpint (n_above, >, 100);
  ags_bagging_free (bagging);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/forest/colours-and-textures", test_colours_and_textures);
  g_test_add_func ("/forest/filters", test_filters);
  g_test_add_func ("/forest/pass", test_pass);
  g_test_add_func ("/forest/paper-features", test_paper_features);
  g_test_add_func ("/forest/votes", test_votes);

  int status = g_test_run ();

  ags_context_unref (context);
  return status;
}
