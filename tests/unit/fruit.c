/* The fruit stage, on shaded balls. */
#include <agriseg/segmenters.h>

#include "planes.h"
#include "stages.h"

#include <string.h>

#define BACKDROP 0xd8d8d0

static AgsContext *context;

static void
draw_ball (AgsPlane *rgb, int centre_x, int centre_y, int radius)
{
  static const double skin[3] = { 215, 45, 35 };

  FOR_EACH_PIXEL (rgb) {
    double u = (double) (x - centre_x) / radius, v = (double) (y - centre_y) / radius;
    double depth = 1 - u * u - v * v;

    for (int c = 0; c < 3 && depth > 0; c++)
      set_sample (rgb, x, y, c,
          skin[c] * (0.55 + 0.35 * sqrt (depth) - 0.15 * v) +
              120 * exp (-30 * (pow (u + 0.3, 2) + pow (v + 0.35, 2))));
  }
}

static AgsPlane *
two_balls (void)
{
  AgsPlane *rgb = flat_picture (context, 333, 251, BACKDROP);

  draw_ball (rgb, 90, 80, 30);
  draw_ball (rgb, 230, 160, 40);
  return rgb;
}

static void
assert_centred (const AgsAnalysis *analysis, guint index, int x, int y)
{
  AgsRect box = g_array_index (analysis->detections, AgsDetected, index).box;

  g_assert_cmpfloat (hypot (box.x + box.width / 2.0 - x, box.y + box.height / 2.0 - y), <, 5);
}

static void
test_the_planes_agree (void)
{
  g_autoptr (AgsPlane) rgb = two_balls ();
  g_autoptr (AgsAnalysis) analysis = run_stage (context, &ags_fruit_stage, NULL, rgb);
  const AgsPlane *mask = analysis->planes[AGS_PLANE_MASK];
  double both = 0, either = 0;

  g_assert_cmpstr (analysis->classes[0], ==, "fruit");
  g_assert_cmpuint (analysis->detections->len, ==, 2);
  assert_centred (analysis, 0, 90, 80);
  assert_centred (analysis, 1, 230, 160);
  g_assert_true (mask->width == rgb->width && mask->height == rgb->height);
  FOR_EACH_PIXEL (mask) {
    int label = (int) sample_at (analysis->planes[AGS_PLANE_INSTANCES], x, y, 0);
    gboolean real = hypot (x - 90, y - 80) < 30 || hypot (x - 230, y - 160) < 40;
    double confidence =
        label ? g_array_index (analysis->detections, AgsDetected, label - 1).confidence : 0;

    g_assert_cmpfloat (sample_at (mask, x, y, 0), ==, label ? 255 : 0);
    g_assert_cmpfloat_with_epsilon (
        sample_at (analysis->planes[AGS_PLANE_PROBABILITY], x, y, 0), 255 * confidence, 0.51);
    both += label && real;
    either += label || real;
  }
  g_assert_cmpfloat (both / either, >, 0.88);
}

static void
test_a_region_of_interest_keeps_the_frames_coordinates (void)
{
  g_autoptr (AgsPlane) rgb = two_balls ();
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (rgb->width, rgb->height);
  AgsFrame frame = ags_frame_from_plane (rgb);

  ags_analysis_restrict (context, analysis, (AgsRect){ 141, 61, 183, 185 });
  g_assert_true (ags_stage_run (&ags_fruit_stage, &(AgsJob){ context, &frame, analysis }, NULL));
  g_assert_cmpuint (analysis->detections->len, ==, 1);
  assert_centred (analysis, 0, 230, 160);
  g_assert_cmpfloat (
      sample_at (analysis->planes[AGS_PLANE_PROBABILITY], 230 - 141, 160 - 61, 0), >, 127);
}

static void
test_threads_do_not_matter (void)
{
  g_autoptr (AgsContext) several = ags_context_new (3);
  g_autoptr (AgsPlane) rgb = two_balls ();
  g_autoptr (AgsAnalysis) one = run_stage (context, &ags_fruit_stage, NULL, rgb);
  g_autoptr (AgsAnalysis) three = run_stage (several, &ags_fruit_stage, NULL, rgb);

  for (int y = 0; y < rgb->height; y++)
    g_assert_cmpmem (ags_plane_row (one->planes[AGS_PLANE_PROBABILITY], y), rgb->width,
        ags_plane_row (three->planes[AGS_PLANE_PROBABILITY], y), rgb->width);
}

/* At the least threshold, noise gives boxes at every edge. */
static void
test_any_size (void)
{
  static const int sizes[][2] = { { 1, 1 }, { 2, 300 }, { 3000, 3 }, { 17, 9 }, { 137, 145 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    for (int analysis_size = -1; analysis_size <= 1; analysis_size++) {
      g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, sizes[i][0], sizes[i][1], 3);
      g_autoptr (AgsAnalysis) analysis =
          run_stage (context, &ags_fruit_stage, &(AgsFruitParams){ analysis_size, 0.05 }, rgb);

      g_assert_cmpint (analysis->planes[AGS_PLANE_MASK]->width, ==, rgb->width);
      g_assert_cmpint (analysis->planes[AGS_PLANE_MASK]->height, ==, rgb->height);
    }
  }
}

static void
test_another_network_is_refused (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ags_model_load_bundled (ags_fruit_stage.model_kind, "leaf-encoder.model", &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL);
  g_assert_nonnull (strstr (error->message, "fruit"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (1);
  g_test_add_func ("/fruit/planes", test_the_planes_agree);
  g_test_add_func (
      "/fruit/region-of-interest", test_a_region_of_interest_keeps_the_frames_coordinates);
  g_test_add_func ("/fruit/threads", test_threads_do_not_matter);
  g_test_add_func ("/fruit/any-size", test_any_size);
  g_test_add_func ("/fruit/another-network", test_another_network_is_refused);

  int status = g_test_run ();

  ags_context_unref (context);
  return status;
}
