#include "naive-morphology.h"
#include "planes.h"

#include "image/blur.h"
#include "image/lab.h"
#include "image/morphology/watershed.h"
#include "image/pointwise.h"
#include <agriseg/superpixels.h>

#include <complex.h>

static AgsContext *context;

static AgsPlane *
random_picture (int width, int height)
{
  g_autoptr (AgsPlane) noise = random_plane (context, AGS_U8, width, height, 3);

  return ags_plane_blur (context, noise, 0.7);
}

static AgsAnalysis *
analyse (const AgsPlane *rgb, AgsPreset preset, int n_threads)
{
  g_autoptr (AgsContext) threads = ags_context_new (n_threads);
  const AgsStage *stages[] = { &ags_gradient_stage, &ags_saliency_stage, &ags_mmgr_stage };
  AgsFrame frame = ags_frame_from_plane (rgb);
  AgsAnalysis *analysis = ags_analysis_new (rgb->width, rgb->height);

  for (guint i = 0; i < G_N_ELEMENTS (stages); i++) {
    g_autofree gpointer params = g_malloc0 (stages[i]->params_size);

    ags_params_init (stages[i]->params, params, preset);
    g_assert_true (ags_stage_run (stages[i], &(AgsJob){ threads, &frame, analysis, params }, NULL));
  }
  return analysis;
}

static void
scale_to_unit (AgsPlane *plane, int channel)
{
  double low = INFINITY, high = -INFINITY;

  FOR_EACH_PIXEL (plane) {
    low = fmin (low, sample_at (plane, x, y, channel));
    high = fmax (high, sample_at (plane, x, y, channel));
  }
  FOR_EACH_PIXEL (plane)
    set_sample (plane, x, y, channel, (sample_at (plane, x, y, channel) - low) / (high - low));
}

static void
test_gradient (void)
{
  g_autoptr (AgsPlane) rgb = random_picture (277, 95);
  g_autoptr (AgsPlane) smooth = ags_plane_blur_within (context, rgb, 1, 2);
  g_autoptr (AgsPlane) lab = ags_plane_to_lab (context, smooth);
  g_autoptr (AgsPlane) sobel = ags_plane_new_like (context, lab);
  g_autoptr (AgsAnalysis) analysis = analyse (rgb, AGS_PRESET_PUBLISHED, 2);

  for (int c = 0; c < 3; c++) {
    FOR_EACH_PIXEL (lab) {
      double dx = 0, dy = 0;

      for (int k = -1; k <= 1; k++) {
        dx += (k ? 1 : 2) * (sample_at (lab, x + 1, y + k, c) - sample_at (lab, x - 1, y + k, c));
        dy += (k ? 1 : 2) * (sample_at (lab, x + k, y + 1, c) - sample_at (lab, x + k, y - 1, c));
      }
      set_sample (sobel, x, y, c, hypot (dx, dy));
    }
    scale_to_unit (sobel, c);
  }
  FOR_EACH_PIXEL (lab)
    g_assert_cmpfloat_with_epsilon (sample_at (analysis->planes[AGS_PLANE_GRADIENT], x, y, 0),
        hypot (hypot (sample_at (sobel, x, y, 0), sample_at (sobel, x, y, 1)),
            sample_at (sobel, x, y, 2)),
        1e-4);
}

/* The transform of each row, transposed: twice makes the transform of the square. */
static void
naive_half_transform (double complex out[64][64], double complex in[64][64], int sign)
{
  for (int y = 0; y < 64; y++) {
    for (int u = 0; u < 64; u++) {
      out[u][y] = 0;
      for (int x = 0; x < 64; x++)
        out[u][y] += in[y][x] * cexp (sign * 2 * G_PI * I * u * x / 64);
    }
  }
}

static void
test_saliency (void)
{
  static double complex picture[64][64], spectrum[64][64], between[64][64];
  g_autoptr (AgsPlane) rgb = random_picture (128, 64);
  g_autoptr (AgsPlane) power = ags_plane_new (context, AGS_F32, 64, 64);
  g_autoptr (AgsAnalysis) analysis = analyse (rgb, AGS_PRESET_PUBLISHED, 2);

  FOR_EACH_PIXEL (rgb)
    picture[y][x / 2] += round (0.299 * sample_at (rgb, x, y, 0) +
                             0.587 * sample_at (rgb, x, y, 1) + 0.114 * sample_at (rgb, x, y, 2)) /
        2;
  naive_half_transform (between, picture, -1);
  naive_half_transform (spectrum, between, -1);
  FOR_EACH_PIXEL (power) {
    double residual = log (cabs (spectrum[y][x]));

    for (int k = 0; k < 9; k++)
      residual -= log (cabs (spectrum[(y + 63 + k / 3) % 64][(x + 63 + k % 3) % 64])) / 9;
    picture[y][x] = cexp (residual + I * carg (spectrum[y][x]));
  }
  naive_half_transform (between, picture, 1);
  naive_half_transform (picture, between, 1);
  FOR_EACH_PIXEL (power)
    set_sample (power, x, y, 0, pow (cabs (picture[y][x]), 2));

  g_autoptr (AgsPlane) want = ags_plane_blur_within (context, power, 2.5, 10);

  scale_to_unit (want, 0);
  g_assert_cmpfloat (plane_difference (analysis->planes[AGS_PLANE_SALIENCY], want), <, 0.05);
}

static void
test_mmgr (void)
{
  const AgsMmgrParams params = { .first_radius = 2, .max_scales = 9, .eta = 1 };
  g_autoptr (AgsPlane) levels = random_relief (context, 90, 50, 1.5, 1);
  g_autoptr (AgsPlane) want = ags_plane_new_zeroed (context, AGS_U8, 90, 50);
  int scales = 0, got_scales;

  for (double gain = 0; scales < 2 || (scales < params.max_scales && gain >= params.eta);) {
    AgsOctagon disk = ags_octagon (params.first_radius + scales++);
    g_autoptr (AgsPlane) eroded = naive_spread (context, levels, disk, FALSE);
    g_autoptr (AgsPlane) opened = naive_reconstruct (context, eroded, levels, TRUE);
    g_autoptr (AgsPlane) dilated = naive_spread (context, opened, disk, TRUE);
    g_autoptr (AgsPlane) closed = naive_reconstruct (context, dilated, opened, FALSE);

    gain = 0;
    FOR_EACH_PIXEL (want) {
      double rise = fmax (sample_at (closed, x, y, 0) - sample_at (want, x, y, 0), 0);

      gain += rise * 2 / (90 * 50);
      set_sample (want, x, y, 0, sample_at (want, x, y, 0) + rise);
    }
  }

  g_autoptr (AgsPlane) got = ags_mmgr (context, levels, 2, &params, &got_scales);

  g_assert_cmpint (got_scales, ==, scales);
  g_assert_cmpfloat (plane_difference (got, want), ==, 0);
}

/* A pixel's level, then its steps to a way down, as one number; a minimum has no way down. */
static AgsPlane *
completed_heights (const AgsPlane *relief, int no_way)
{
  AgsPlane *heights = ags_plane_new (context, AGS_I32, relief->width, relief->height);

  FOR_EACH_PIXEL (relief)
    set_sample (heights, x, y, 0, sample_at (relief, x, y, 0) * (no_way + 1) + no_way);
  for (gboolean changed = TRUE; changed;) {
    changed = FALSE;
    FOR_EACH_PIXEL (relief) {
      for (int k = 0; k < 9; k++) {
        double offer = fmax (sample_at (heights, x + k % 3 - 1, y + k / 3 - 1, 0) + 1,
            sample_at (relief, x, y, 0) * (no_way + 1));

        if (offer < sample_at (heights, x, y, 0)) {
          set_sample (heights, x, y, 0, offer);
          changed = TRUE;
        }
      }
    }
  }
  return heights;
}

static void
assert_watershed (const AgsPlane *relief)
{
  const int no_way = 99999;
  g_autoptr (AgsPlane) labels = ags_watershed (context, relief);
  g_autoptr (AgsPlane) heights = completed_heights (relief, no_way);
  g_autoptr (AgsPlane) taken =
      ags_plane_new_zeroed (context, AGS_U8, relief->width, relief->height);
  int n_minima = 0;

  FOR_EACH_PIXEL (relief) {
    double level = sample_at (relief, x, y, 0), label = sample_at (labels, x, y, 0);
    double height = sample_at (heights, x, y, 0), lowest = level;
    gboolean minimum = (int) height % (no_way + 1) == no_way, drains = FALSE;

    for (int k = 0; k < 9; k++)
      lowest = fmin (lowest, sample_at (relief, x + k % 3 - 1, y + k / 3 - 1, 0));
    for (int k = 0; k < 9; k++) {
      int u = x + k % 3 - 1, v = y + k / 3 - 1;

      if (sample_at (relief, u, v, 0) == lowest) {
        drains |= sample_at (heights, u, v, 0) < height && sample_at (labels, u, v, 0) == label;
        g_assert_true (!minimum || sample_at (labels, u, v, 0) == label);
      }
    }
    g_assert_true (minimum || drains);
    if (minimum && !sample_at (taken, x, y, 0)) {
      g_autoptr (AgsPlane) flat = ags_plane_new_like (context, relief);

      for (int v = 0; v < relief->height; v++)
        for (int u = 0; u < relief->width; u++)
          set_sample (
              flat, u, v, 0, sample_at (heights, u, v, 0) == height || sample_at (taken, u, v, 0));
      set_sample (taken, x, y, 0, 1);

      AgsPlane *grown = ags_plane_reconstruct_by_dilation (context, taken, flat);

      ags_plane_unref (taken);
      taken = grown;
      g_assert_cmpint (label, ==, n_minima);
      n_minima++;
    }
  }
  g_assert_cmpint (labels->n_labels, ==, n_minima);
}

static void
test_watershed (void)
{
  static const struct {
    int width, height, sigma, step;
  } cases[] = { { 1, 1, 0, 1 }, { 2, 200, 1, 40 }, { 200, 1, 1, 40 }, { 64, 20, 0, 1 },
    { 40, 40, 0, 255 }, { 131, 60, 3, 50 }, { 1030, 70, 9, 30 } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (AgsPlane) relief =
        random_relief (context, cases[i].width, cases[i].height, cases[i].sigma, cases[i].step);

    assert_watershed (relief);
  }
}

static void
test_any_thread_count (void)
{
  static const int sizes[][2] = { { 1, 1 }, { 5, 5 }, { 2, 1000 }, { 641, 481 } };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    g_autoptr (AgsPlane) rgb = random_picture (sizes[i / 2][0], sizes[i / 2][1]);
    g_autoptr (AgsAnalysis) one = analyse (rgb, i % 2, 1);
    g_autoptr (AgsAnalysis) four = analyse (rgb, i % 2, 4);
    const AgsPlane *labels = one->planes[AGS_PLANE_SUPERPIXELS];

    for (int id = AGS_PLANE_GRADIENT; id <= AGS_PLANE_SUPERPIXELS; id++)
      g_assert_cmpfloat (plane_difference (one->planes[id], four->planes[id]), ==, 0);
    FOR_EACH_PIXEL (labels)
      g_assert_cmpuint ((int) sample_at (labels, x, y, 0), <, labels->n_labels);
  }
}

static void
test_flat_picture (void)
{
  g_autoptr (AgsPlane) rgb = ags_plane_new_channels (context, AGS_U8, 333, 200, 3);

  FOR_EACH_PIXEL (rgb)
    for (int c = 0; c < 3; c++)
      set_sample (rgb, x, y, c, c == 1 ? 140 : 60);

  g_autoptr (AgsAnalysis) analysis = analyse (rgb, AGS_PRESET_PUBLISHED, 1);

  for (int id = AGS_PLANE_GRADIENT; id <= AGS_PLANE_SUPERPIXELS; id++)
    FOR_EACH_PIXEL (analysis->planes[id])
      g_assert_cmpfloat (sample_at (analysis->planes[id], x, y, 0), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/superpixels/gradient", test_gradient);
  g_test_add_func ("/superpixels/saliency", test_saliency);
  g_test_add_func ("/superpixels/mmgr", test_mmgr);
  g_test_add_func ("/superpixels/watershed", test_watershed);
  g_test_add_func ("/superpixels/any-thread-count", test_any_thread_count);
  g_test_add_func ("/superpixels/flat-picture", test_flat_picture);

  int status = g_test_run ();

  ags_context_unref (context);
  return status;
}
