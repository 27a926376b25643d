#include "naive-levels.h"
#include "planes.h"
#include "stages.h"

#include "image/lab.h"
#include "image/pointwise.h"
#include <agriseg/segmenters.h>

enum {
  LEAF = 0x3c8c32,
  PALE = 0xf0ebc8,
  DARK = 0x1e1419,
  WIDTH = 90,
  HEIGHT = 40,
};

static AgsContext *context;

typedef struct {
  int x[8], y[8];
} Neighbourhood;

static double
attribute (const AgsPlane *grey, const AgsPlane *lab, int x, int y, int c)
{
  return c ? floorf ((float) sample_at (lab, x, y, c) + 128.5f) : sample_at (grey, x, y, 0);
}

/* The closest first; of equally close ones the nearer, then the first in reading order. */
static Neighbourhood
naive_neighbourhood (const AgsPlane *grey, const AgsPlane *lab, int x, int y)
{
  Neighbourhood nearest;
  double keys[25];

  for (int i = 0; i < 25; i++) {
    int dx = i % 5 - 2, dy = i / 5 - 2;

    keys[i] = (dx * dx + dy * dy) * 25 + i;
    for (int c = 0; c < 3; c++)
      keys[i] +=
          1000 * fabs (attribute (grey, lab, x + dx, y + dy, c) - attribute (grey, lab, x, y, c));
  }
  for (int k = 0; k < 8; k++) {
    int best = 0;

    for (int i = 1; i < 25; i++)
      best = keys[i] < keys[best] ? i : best;
    keys[best] = INFINITY;
    nearest.x[k] = x + best % 5 - 2;
    nearest.y[k] = y + best / 5 - 2;
  }
  return nearest;
}

static int
shared (const Neighbourhood *a, const Neighbourhood *b)
{
  int count = 0;

  for (int i = 0; i < 64; i++)
    count += a->x[i / 8] == b->x[i % 8] && a->y[i / 8] == b->y[i % 8];
  return count;
}

static void
flood (AgsPlane *labels, Neighbourhood sets[][WIDTH], int x, int y, int label)
{
  set_sample (labels, x, y, 0, label);
  for (int k = 1; k < 9; k += 2) {
    int u = CLAMP (x + k % 3 - 1, 0, WIDTH - 1), v = CLAMP (y + k / 3 - 1, 0, HEIGHT - 1);

    if (sample_at (labels, u, v, 0) < 0 && shared (&sets[y][x], &sets[v][u]) >= 5)
      flood (labels, sets, u, v, label);
  }
}

static AgsPlane *
patches (int noise)
{
  AgsPlane *rgb = flat_picture (context, WIDTH, HEIGHT, LEAF);

  draw_disc (rgb, 15, 20, 10, PALE);
  draw_disc (rgb, 45, 20, 10, DARK);
  draw_disc (rgb, 75, 20, 10, PALE);
  add_noise (rgb, noise);
  return rgb;
}

static AgsAnalysis *
run_published (const AgsPlane *rgb)
{
  AgsNrParams params;

  ags_params_init (ags_nr_stage.params, &params, AGS_PRESET_PUBLISHED);
  return run_stage (context, &ags_nr_stage, &params, rgb);
}

static void
test_domains (void)
{
  static Neighbourhood sets[HEIGHT][WIDTH];
  g_autoptr (AgsPlane) rgb = patches (9);
  g_autoptr (AgsPlane) median = naive_median (context, rgb);
  g_autoptr (AgsPlane) grey = ags_colour_index (context, median, AGS_INDEX_GREY);
  g_autoptr (AgsPlane) lab = ags_plane_to_lab (context, median);
  g_autoptr (AgsPlane) want = ags_plane_new (context, AGS_I32, WIDTH, HEIGHT);
  g_autoptr (AgsAnalysis) analysis = run_published (rgb);
  int count = 0;

  FOR_EACH_PIXEL (want) {
    sets[y][x] = naive_neighbourhood (grey, lab, x, y);
    set_sample (want, x, y, 0, -1);
  }
  FOR_EACH_PIXEL (want)
    if (sample_at (want, x, y, 0) < 0)
      flood (want, sets, x, y, count++);
  g_assert_cmpint (analysis->planes[AGS_PLANE_SUPERPIXELS]->n_labels, ==, count);
  g_assert_cmpfloat (plane_difference (analysis->planes[AGS_PLANE_SUPERPIXELS], want), ==, 0);
}

static void
test_duplicates_merge (void)
{
  g_autoptr (AgsPlane) rgb = patches (0);
  g_autoptr (AgsAnalysis) analysis = run_published (rgb);
  const AgsPlane *domains = analysis->planes[AGS_PLANE_SUPERPIXELS];
  const AgsPlane *clusters = analysis->planes[AGS_PLANE_CLUSTERS];

  g_assert_cmpfloat (sample_at (domains, 15, 20, 0), !=, sample_at (domains, 75, 20, 0));
  g_assert_cmpfloat (sample_at (clusters, 15, 20, 0), ==, sample_at (clusters, 75, 20, 0));
  g_assert_cmpint (clusters->n_labels, ==, 3);
  g_assert_cmpfloat (overlap_with_colour (analysis, rgb, PALE), >, 0.95);
}

static void
test_published_threshold (void)
{
  g_autoptr (AgsPlane) rgb = patches (30);
  g_autoptr (AgsPlane) median = naive_median (context, rgb);
  g_autoptr (AgsPlane) grey = ags_colour_index (context, median, AGS_INDEX_GREY);
  g_autoptr (AgsAnalysis) analysis = run_published (rgb);
  const AgsPlane *clusters = analysis->planes[AGS_PLANE_CLUSTERS];
  double sums[256] = { 0 }, areas[256] = { 0 };
  int counts[256] = { 0 };

  FOR_EACH_PIXEL (grey) {
    int first = -9, last = -9;

    for (int v = 1; v < HEIGHT; v++) {
      if (fabs (sample_at (grey, x, v, 0) - sample_at (grey, x, v - 1, 0)) > 20) {
        first = first < 0 ? v : first;
        last = v;
      }
    }
    counts[(int) sample_at (grey, x, y, 0)] +=
        fabs (y + 0.5 - first) < 2 || fabs (y + 0.5 - last) < 2;
    sums[(int) sample_at (clusters, x, y, 0)] += sample_at (grey, x, y, 0);
    areas[(int) sample_at (clusters, x, y, 0)]++;
  }

  int threshold = naive_otsu (counts);

  FOR_EACH_PIXEL (grey) {
    int k = (int) sample_at (clusters, x, y, 0);

    g_assert_cmpint (sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0) > 0, ==,
        round (sums[k] / areas[k]) >= threshold);
  }
}

static void
test_finds_pale_and_dark_pests (void)
{
  for (int i = 0; i < 4; i++) {
    guint32 colour = i % 2 ? PALE : DARK;
    g_autoptr (AgsPlane) clean = flat_picture (context, 640, 160, LEAF);

    if (i < 2)
      draw_disc (clean, 300, 80, 50, colour);
    for (int k = 0; i >= 2 && k < 20; k++)
      draw_disc (clean, 15 + 32 * k, 20 + 37 * k % 120, 6, colour);

    g_autoptr (AgsPlane) rgb = ags_plane_copy (context, clean);

    add_noise (rgb, 6);

    g_autoptr (AgsAnalysis) in_colour = run_stage (context, &ags_nr_stage, NULL, rgb);

    g_assert_cmpfloat (overlap_with_colour (in_colour, clean, colour), >, 0.7);
  }
}

static void
test_noise_is_no_swarm (void)
{
  for (int noise = 0; noise <= 30; noise += 10) {
    g_autoptr (AgsPlane) rgb = flat_picture (context, 200, 100, LEAF);

    add_noise (rgb, noise);

    g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_nr_stage, NULL, rgb);

    g_assert_cmpuint (ags_plane_sum (analysis->planes[AGS_PLANE_MASK]), ==, 0);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/nr/domains", test_domains);
  g_test_add_func ("/nr/duplicates-merge", test_duplicates_merge);
  g_test_add_func ("/nr/published-threshold", test_published_threshold);
  g_test_add_func ("/nr/finds-pale-and-dark-pests", test_finds_pale_and_dark_pests);
  g_test_add_func ("/nr/noise-is-no-swarm", test_noise_is_no_swarm);

  int status = g_test_run ();

  ags_context_unref (context);
  return status;
}
