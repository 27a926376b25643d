#include "naive-levels.h"
#include "naive-morphology.h"
#include "planes.h"
#include "stages.h"

#include "image/levels.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include "learn/fcm/fcm.h"
#include <agriseg/segmenters.h>

enum {
  BOARD = 0xe6e6e6,
  LEAF = 0x3c8c32,
  LESION = 0x6e3c1e,
  SOIL = 0x82644b,
};

static AgsContext *context;

static AgsPlane *
leaf_on_board (gboolean diseased)
{
  AgsPlane *rgb = flat_picture (context, 201, 150, BOARD);

  draw_disc (rgb, 100, 75, 65, LEAF);
  if (diseased) {
    draw_disc (rgb, 80, 60, 14, LESION);
    draw_disc (rgb, 125, 95, 9, LESION);
  }
  return rgb;
}

static void
test_median (void)
{
  for (int width = 1; width < 200; width = 3 * width + 1) {
    g_autoptr (AgsPlane) in = random_plane (context, AGS_U8, width, 1 + width % 7, 3);
    g_autoptr (AgsPlane) got = ags_plane_median (context, in);
    g_autoptr (AgsPlane) want = naive_median (context, in);

    g_assert_cmpfloat (plane_difference (got, want), ==, 0);
  }
}

static void
test_indices (void)
{
  g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, 131, 20, 3);

  for (AgsColourIndex index = 0; index <= AGS_INDEX_GREY; index++) {
    g_autoptr (AgsPlane) got = ags_colour_index (context, rgb, index);

    FOR_EACH_PIXEL (rgb) {
      double r = sample_at (rgb, x, y, 0), g = sample_at (rgb, x, y, 1);
      double b = sample_at (rgb, x, y, 2), sum = r + g + b, excess = 2 * g - r - b;
      double want[] = { (excess + 510) / 4, (3 * g - 2.5 * r - b + 892.5) / 6.5,
        (excess / sum + 1) * 85, ((excess - (1.4 * r - g)) / sum + 2.4) * 255 / 5.4,
        0.299 * r + 0.587 * g + 0.114 * b };

      if (sum >= 30)
        g_assert_cmpfloat_with_epsilon (sample_at (got, x, y, 0), want[index], 0.501);
    }
  }
}

static void
test_published_exg_otsu (void)
{
  g_autoptr (AgsPlane) rgb = leaf_on_board (TRUE);
  AgsExgOtsuParams params;
  int counts[256] = { 0 };

  draw_disc (rgb, 80, 60, 3, LEAF);
  add_noise (rgb, 12);
  ags_params_init (ags_exg_otsu_stage.params, &params, AGS_PRESET_PUBLISHED);

  g_autoptr (AgsPlane) index = ags_colour_index (context, rgb, AGS_INDEX_MILLET);
  g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_exg_otsu_stage, &params, rgb);

  FOR_EACH_PIXEL (index)
    counts[(int) sample_at (index, x, y, 0)]++;

  int threshold = naive_otsu (counts);

  g_assert_cmpint (ags_otsu (counts, 0, 256), ==, threshold);
  FOR_EACH_PIXEL (index)
    g_assert_cmpint (sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0) > 0, ==,
        sample_at (index, x, y, 0) < threshold || hypot (x - 80, y - 60) <= 3);
}

static void
test_vegetation (void)
{
  AgsExgOtsuParams params;

  ags_params_init (ags_exg_otsu_stage.params, &params, AGS_PRESET_DEFAULT);
  params.vegetation = TRUE;
  for (params.index = 0; params.index < AGS_INDEX_GREY; params.index++) {
    /* Bare soil, one plant, and a closed canopy. */
    for (int radius = -1; radius < 200; radius += radius < 0 ? 31 : 150) {
      g_autoptr (AgsPlane) clean = flat_picture (context, 120, 90, SOIL);

      draw_disc (clean, 60, 45, radius, LEAF);

      g_autoptr (AgsPlane) rgb = ags_plane_copy (context, clean);

      add_noise (rgb, 5);

      g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_exg_otsu_stage, &params, rgb);

      g_assert_cmpstr (analysis->classes[0], ==, "vegetation");
      if (radius < 0)
        g_assert_cmpuint (ags_plane_sum (analysis->planes[AGS_PLANE_MASK]), ==, 0);
      else
        g_assert_cmpfloat (overlap_with_colour (analysis, clean, LEAF), >, 0.99);
    }
  }
}

static double
naive_membership (double level, double own, double other, double alpha, gboolean hard)
{
  double near = pow (level - own, 2), far = pow (level - other, 2), u = far / (near + far);
  double non_membership = pow (1 - pow (u, alpha), 1 / alpha);

  return hard ? near < far : u + (1 - u - non_membership);
}

/* Two clusters of single pixels. Returns the membership of the darker one. */
static AgsPlane *
naive_clustering (const AgsPlane *grey, double alpha, gboolean hard)
{
  AgsPlane *darker = ags_plane_new (context, AGS_F32, grey->width, grey->height);
  double centres[2] = { 100, 150 };

  for (int round = 0; round < 40; round++) {
    double sums[2] = { 0 }, pulls[2] = { 0 };

    FOR_EACH_PIXEL (grey) {
      double level = sample_at (grey, x, y, 0);

      for (int k = 0; k < 2; k++) {
        double pull = pow (naive_membership (level, centres[k], centres[!k], alpha, hard), 2);

        sums[k] += pull * level;
        pulls[k] += pull;
      }
      set_sample (darker, x, y, 0, naive_membership (level, centres[0], centres[1], 1, FALSE));
    }
    for (int k = 0; k < 2; k++)
      centres[k] = sums[k] / pulls[k];
  }
  return darker;
}

/* A dark spot whose grey levels overlap those around it. */
static AgsPlane *
noisy_spot (void)
{
  g_autoptr (AgsPlane) rgb = flat_picture (context, 70, 50, 0xa0b4a0);

  draw_disc (rgb, 30, 25, 15, 0x505050);
  add_noise (rgb, 75);
  return g_steal_pointer (&rgb);
}

static void
assert_darker_cluster (const AgsAnalysis *analysis, const AgsPlane *darker)
{
  FOR_EACH_PIXEL (darker)
    if (fabs (sample_at (darker, x, y, 0) - 0.5) > 0.01)
      g_assert_cmpint (sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0) > 0, ==,
          sample_at (darker, x, y, 0) > 0.5);
}

static void
test_published_ifcm (void)
{
  g_autoptr (AgsPlane) rgb = noisy_spot ();
  g_autoptr (AgsPlane) grey = ags_colour_index (context, rgb, AGS_INDEX_GREY);
  AgsPixelFcmParams params;

  ags_params_init (ags_ifcm_stage.params, &params, AGS_PRESET_PUBLISHED);
  for (params.clustering = 0; params.clustering <= AGS_CLUSTERING_K_MEANS; params.clustering++) {
    gboolean hard = params.clustering == AGS_CLUSTERING_K_MEANS;
    g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_ifcm_stage, &params, rgb);
    g_autoptr (AgsPlane) darker = naive_clustering (
        grey, params.clustering == AGS_CLUSTERING_INTUITIONISTIC ? 0.85 : 1, hard);

    /* k-means can come to rest a level or two apart from another start. */
    FOR_EACH_PIXEL (darker)
      if (hard && fabs (sample_at (darker, x, y, 0) - 0.5) < 0.1)
        set_sample (darker, x, y, 0, 0.5);
    assert_darker_cluster (analysis, darker);
  }
}

static void
test_published_frfcm (void)
{
  const AgsOctagon square = { 1, 0 };
  g_autoptr (AgsPlane) rgb = noisy_spot ();
  g_autoptr (AgsPlane) grey = ags_colour_index (context, rgb, AGS_INDEX_GREY);
  g_autoptr (AgsPlane) eroded = naive_spread (context, grey, square, FALSE);
  g_autoptr (AgsPlane) opened = naive_reconstruct (context, eroded, grey, TRUE);
  g_autoptr (AgsPlane) dilated = naive_spread (context, opened, square, TRUE);
  g_autoptr (AgsPlane) closed = naive_reconstruct (context, dilated, opened, FALSE);
  g_autoptr (AgsPlane) darker = naive_clustering (closed, 1, FALSE);
  g_autoptr (AgsPlane) filtered = naive_median (context, darker);
  AgsPixelFcmParams params;

  ags_params_init (ags_frfcm_stage.params, &params, AGS_PRESET_PUBLISHED);

  g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_frfcm_stage, &params, rgb);

  assert_darker_cluster (analysis, filtered);
}

static void
test_chooses_clusters_and_alpha (void)
{
  static const guint32 colours[] = { BOARD, LEAF, LESION, 0x2040c0 };
  AgsPixelFcmParams params;

  ags_params_init (ags_ifcm_stage.params, &params, AGS_PRESET_PUBLISHED);
  params.features = AGS_FEATURES_COLOUR;
  params.fcm.clusters = 0;
  params.fcm.alpha = 0;
  for (int count = 2; count <= 4; count++) {
    g_autoptr (AgsPlane) rgb = flat_picture (context, 130, 40, colours[0]);

    for (int k = 1; k < count; k++)
      draw_disc (rgb, 40 * k - 18, 20, 18, colours[k]);
    add_noise (rgb, 6);

    g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_ifcm_stage, &params, rgb);

    g_assert_cmpint (analysis->planes[AGS_PLANE_CLUSTERS]->n_labels, ==, count);
  }
}

static void
test_mask_is_enlarged_linearly (void)
{
  g_autoptr (AgsPlane) rgb = flat_picture (context, 333, 101, 0x708060);
  AgsExgOtsuParams params;

  /* Too faint for any edge to be placed by its colour. */
  add_noise (rgb, 13);

  ags_params_init (ags_exg_otsu_stage.params, &params, AGS_PRESET_PUBLISHED);
  params.analysis_size = 100;
  params.largest_hole = 0;

  g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_exg_otsu_stage, &params, rgb);
  g_autoptr (AgsPlane) coarse =
      ags_plane_threshold (context, analysis->planes[AGS_PLANE_CLUSTERS], 1);
  g_autoptr (AgsPlane) smooth = ags_plane_resize (context, coarse, rgb->width, rgb->height);

  g_assert_cmpuint (ags_plane_sum (coarse), >, 0);
  FOR_EACH_PIXEL (rgb)
    if (fabs (sample_at (smooth, x, y, 0) - 127.5) > 1)
      g_assert_cmpint (sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0), ==,
          sample_at (smooth, x, y, 0) > 127 ? 255 : 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/segmenters/median", test_median);
  g_test_add_func ("/segmenters/indices", test_indices);
  g_test_add_func ("/segmenters/published-exg-otsu", test_published_exg_otsu);
  g_test_add_func ("/segmenters/vegetation", test_vegetation);
  g_test_add_func ("/segmenters/published-ifcm", test_published_ifcm);
  g_test_add_func ("/segmenters/published-frfcm", test_published_frfcm);
  g_test_add_func ("/segmenters/chooses-clusters-and-alpha", test_chooses_clusters_and_alpha);
  g_test_add_func ("/segmenters/mask-is-enlarged-linearly", test_mask_is_enlarged_linearly);

  int status = g_test_run ();

  ags_context_unref (context);
  return status;
}
