/* Components, holes and distances against their naive definitions. */
#include "planes.h"

#include "image/components/components.h"
#include "image/morphology/distance.h"

#include <math.h>

static AgsContext *context;

static const int sizes[][2] = { { 1, 1 }, { 2, 300 }, { 63, 9 }, { 64, 31 }, { 129, 40 } };

/* Holds 0, 1 and 2, with noise in the padding. */
static AgsPlane *
random_mask (int width, int height, double density)
{
  AgsPlane *mask = random_plane (context, AGS_U8, width, height, 1);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      set_sample (mask, x, y, 0, g_test_rand_double () < density ? 1 + g_test_rand_bit () : 0);
  return mask;
}

static gboolean
is_unlabelled_member (const AgsPlane *mask, const AgsPlane *labels, int x, int y, AgsConnect how)
{
  return x >= 0 && y >= 0 && x < mask->width && y < mask->height && !sample_at (labels, x, y, 0) &&
      !sample_at (mask, x, y, 0) == !!(how & AGS_CONNECT_ZEROS);
}

static AgsPlane *
flood_labels (const AgsPlane *mask, AgsConnect how)
{
  AgsPlane *labels = ags_plane_new_zeroed (context, AGS_I32, mask->width, mask->height);
  g_autofree int *stack = g_new (int, (gsize) mask->width * mask->height);

  for (int seed = 0, label = 0; seed < mask->width * mask->height; seed++) {
    if (!is_unlabelled_member (mask, labels, seed % mask->width, seed / mask->width, how))
      continue;
    set_sample (labels, seed % mask->width, seed / mask->width, 0, ++label);
    stack[0] = seed;
    for (int depth = 1; depth;) {
      int x = stack[--depth] % mask->width, y = stack[depth] / mask->width;

      for (int i = 0; i < 9; i++) {
        int u = x + i % 3 - 1, v = y + i / 3 - 1;

        if (!is_unlabelled_member (mask, labels, u, v, how) ||
            ((how & AGS_CONNECT_4) && u != x && v != y) ||
            ((how & AGS_CONNECT_EQUAL) && sample_at (mask, u, v, 0) != sample_at (mask, x, y, 0)))
          continue;
        set_sample (labels, u, v, 0, label);
        stack[depth++] = v * mask->width + u;
      }
    }
  }
  return labels;
}

static void
check_labels (const AgsPlane *mask, AgsConnect how)
{
  g_autoptr (AgsComponents) found = ags_components_find (context, mask, how);
  g_autoptr (AgsPlane) labels = ags_plane_new_zeroed (context, AGS_I32, mask->width, mask->height);
  g_autoptr (AgsPlane) expected = flood_labels (mask, how);

  for (const AgsRun *run = found->runs; run < found->runs + found->n_runs; run++)
    fill_rect (labels, (AgsRect){ run->begin, run->y, run->end - run->begin, 1 }, run->blob + 1);
  g_assert_cmpfloat (plane_difference (labels, expected), ==, 0);
  g_assert_null (ags_components_find_limited (context, mask, how, found->n_runs - 1));
}

static void
test_labels (void)
{
  for (AgsConnect how = 0; how < 8; how++) {
    g_autoptr (AgsPlane) several_strips = random_mask (520, 300, 0.55);

    if (how < 3)
      check_labels (several_strips, how);
    for (guint i = 0; i < G_N_ELEMENTS (sizes) * 5; i++) {
      g_autoptr (AgsPlane) mask = random_mask (sizes[i / 5][0], sizes[i / 5][1], i % 5 / 4.0);

      check_labels (mask, how);
    }
  }
}

static void
test_blobs_holes_and_specks (void)
{
  g_autoptr (AgsPlane) mask = ags_plane_new_zeroed (context, AGS_U8, 100, 50);
  AgsRect ring = { 10, 20, 30, 20 };

  fill_rect (mask, (AgsRect){ 98, 3, 2, 2 }, 255);
  fill_rect (mask, ring, 255);
  fill_rect (mask, (AgsRect){ 20, 28, 10, 4 }, 0);

  g_autoptr (AgsComponents) found = ags_components_find (context, mask, AGS_CONNECT_8);
  const AgsBlob *blob = &found->blobs[1];
  int largest;

  g_assert_cmpint (found->n_blobs, ==, 2);
  g_assert_cmpint (ags_components_rank (found, NULL, 1, &largest), ==, 1);
  g_assert_cmpint (largest, ==, 1);
  g_assert_cmpint (blob->area, ==, 560);
  g_assert_cmpmem (&blob->box, sizeof ring, &ring, sizeof ring);
  g_assert_true (blob->centroid.x == 24.5 && blob->centroid.y == 29.5);
  g_assert_true (found->blobs[0].touches_edge && !blob->touches_edge);

  g_autoptr (AgsPlane) painted = ags_components_paint (context, found, (guint8[]){ 0, 255 });
  g_autoptr (AgsPlane) large = ags_mask_drop_small (context, mask, 5);
  g_autoptr (AgsPlane) unfilled = ags_mask_fill_holes (context, mask, 39);
  g_autoptr (AgsPlane) filled = ags_mask_fill_holes (context, mask, G_MAXINT);

  g_assert_cmpfloat (plane_difference (painted, large), ==, 0);
  g_assert_true (sample_at (large, 99, 3, 0) == 0 && sample_at (large, 10, 20, 0) == 255);
  g_assert_cmpfloat (plane_difference (unfilled, mask), ==, 0);
  fill_rect (mask, ring, 255);
  g_assert_cmpfloat (plane_difference (filled, mask), ==, 0);
}

static double
nearest_zero (const AgsPlane *mask, int x, int y, gboolean edge_is_zero)
{
  int edge = MIN (MIN (x + 1, y + 1), MIN (mask->width - x, mask->height - y));
  int best = edge_is_zero ? edge * edge : G_MAXINT16 * G_MAXINT16;

  for (int v = 0; v < mask->height; v++)
    for (int u = 0; u < mask->width; u++)
      if (!((guint8 *) ags_plane_row (mask, v))[u])
        best = MIN (best, (u - x) * (u - x) + (v - y) * (v - y));
  return sqrt (best);
}

static void
test_distance (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (sizes) * 4; i++) {
    g_autoptr (AgsPlane) mask = random_mask (sizes[i / 4][0], sizes[i / 4][1], i & 2 ? 0.997 : 0.8);
    g_autoptr (AgsPlane) distance = ags_mask_distance (context, mask, i & 1);

    for (int y = 0; y < mask->height; y++)
      for (int x = 0; x < mask->width; x++)
        g_assert_cmpfloat_with_epsilon (
            sample_at (distance, x, y, 0), nearest_zero (mask, x, y, i & 1), 0.01);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/components/labels", test_labels);
  g_test_add_func ("/components/blobs-holes-and-specks", test_blobs_holes_and_specks);
  g_test_add_func ("/components/distance", test_distance);
  return g_test_run ();
}
