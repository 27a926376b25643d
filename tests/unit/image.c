#include "planes.h"

#include "image/lab.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include <agriseg/frame.h>

#include <math.h>

static AgsContext *context;

static const struct {
  int width, height, new_width, new_height;
} resizes[] = {
  { 1, 1, 5, 3 },
  { 641, 481, 64, 64 },
  { 192, 108, 32, 18 },
  { 33, 20, 200, 77 },
  { 2, 1000, 1, 320 },
  { 700, 3, 2, 9 },
};

static double
overlap (int input, int output, int inputs, int outputs)
{
  double scale = (double) inputs / outputs, box = MAX (scale, 1);
  double low = CLAMP ((output + 0.5) * scale - box / 2, 0, inputs - box);

  return MAX (MIN (input + 1, low + box) - MAX (input, low), 0) / box;
}

static AgsPlane *
naive_resize (const AgsPlane *in, int width, int height)
{
  AgsPlane *out = ags_plane_new_channels (context, AGS_F32, width, height, in->channels);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      for (int c = 0; c < in->channels; c++) {
        double sum = 0;

        for (int v = 0; v < in->height; v++) {
          double weight = overlap (v, y, in->height, height);

          for (int u = 0; weight > 0 && u < in->width; u++)
            sum += weight * overlap (u, x, in->width, width) * sample_at (in, u, v, c);
        }
        set_sample (out, x, y, c, sum);
      }
    }
  }
  return out;
}

static void
test_resize (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (resizes); i++) {
    int width = resizes[i].new_width, height = resizes[i].new_height;
    g_autoptr (AgsPlane) real =
        random_plane (context, AGS_F32, resizes[i].width, resizes[i].height, 1);
    g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, real->width, real->height, 3);
    g_autoptr (AgsPlane) want_real = naive_resize (real, width, height);
    g_autoptr (AgsPlane) want_rgb = naive_resize (rgb, width, height);
    g_autoptr (AgsPlane) got_real = ags_plane_resize (context, real, width, height);
    g_autoptr (AgsPlane) got_rgb = ags_plane_resize (context, rgb, width, height);
    AgsFrame frame = ags_frame_from_plane (rgb);
    g_autoptr (AgsPlane) reduced = ags_frame_to_rgb (context, &frame, width, height);

    g_assert_cmpfloat (plane_difference (got_real, want_real), <, 1e-5);
    g_assert_cmpfloat (plane_difference (got_rgb, want_rgb), <, 2);
    g_assert_cmpfloat (plane_difference (reduced, want_rgb), <, 2);
  }
}

static void
test_view_of_packed_pixels (void)
{
  const AgsRect area = { 3, 1, 150, 40 };

  for (int step = 3; step <= 4; step++) {
    g_autoptr (AgsPlane) packed = random_plane (context, AGS_U8, 153 * step, 41, 1);
    AgsFrame whole = ags_frame_from_rgb (packed->data, 153, 41, packed->stride, step);
    AgsFrame view = ags_frame_view (&whole, area);
    g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (context, &view, area.width, area.height);
    g_autoptr (AgsPlane) reduced = ags_frame_to_rgb (context, &view, 47, 13);
    g_autoptr (AgsPlane) want = naive_resize (rgb, 47, 13);

    for (int y = 0; y < area.height; y++)
      for (int x = 0; x < area.width * 3; x++)
        g_assert_cmpfloat (sample_at (rgb, x / 3, y, x % 3), ==,
            sample_at (packed, (area.x + x / 3) * step + x % 3, area.y + y, 0));
    g_assert_cmpfloat (plane_difference (reduced, want), <, 2);
  }
}

static double
naive_lab_curve (const AgsPlane *rgb, int x, int y, int axis)
{
  static const double to_xyz[3][3] = {
    { 0.412453 / 0.950456, 0.357580 / 0.950456, 0.180423 / 0.950456 },
    { 0.212671, 0.715160, 0.072169 },
    { 0.019334 / 1.088754, 0.119193 / 1.088754, 0.950227 / 1.088754 },
  };
  double t = 0;

  for (int c = 0; c < 3; c++) {
    double v = sample_at (rgb, x, y, c) / 255;

    t += to_xyz[axis][c] * (v > 0.04045 ? pow ((v + 0.055) / 1.055, 2.4) : v / 12.92);
  }
  return t > 0.008856 ? cbrt (t) : 7.787 * t + 16.0 / 116;
}

static void
test_lab (void)
{
  g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, 333, 200, 3);
  g_autoptr (AgsPlane) lab = ags_plane_to_lab (context, rgb);

  for (int y = 0; y < rgb->height; y++) {
    for (int x = 0; x < rgb->width; x++) {
      double fx = naive_lab_curve (rgb, x, y, 0), fy = naive_lab_curve (rgb, x, y, 1);
      double fz = naive_lab_curve (rgb, x, y, 2);

      g_assert_cmpfloat_with_epsilon (sample_at (lab, x, y, 0), 116 * fy - 16, 0.05);
      g_assert_cmpfloat_with_epsilon (sample_at (lab, x, y, 1), 500 * (fx - fy), 0.05);
      g_assert_cmpfloat_with_epsilon (sample_at (lab, x, y, 2), 200 * (fy - fz), 0.05);
    }
  }
}

static void
test_pointwise (void)
{
  g_autoptr (AgsPlane) a = random_plane (context, AGS_U8, 131, 7, 1);
  g_autoptr (AgsPlane) b = random_plane (context, AGS_U8, 131, 7, 1);
  g_autoptr (AgsPlane) above = ags_plane_threshold (context, a, 200);
  g_autoptr (AgsPlane) inverse = ags_plane_invert (context, a);
  g_autoptr (AgsPlane) smaller = ags_plane_minimum (context, a, b);
  g_autoptr (AgsPlane) larger = ags_plane_maximum (context, a, b);
  guint64 sum = 0;

  for (int y = 0; y < a->height; y++) {
    for (int x = 0; x < a->width; x++) {
      int p = sample_at (a, x, y, 0), q = sample_at (b, x, y, 0);

      g_assert_cmpint (sample_at (above, x, y, 0), ==, p >= 200 ? 255 : 0);
      g_assert_cmpint (sample_at (inverse, x, y, 0), ==, 255 - p);
      g_assert_cmpint (sample_at (smaller, x, y, 0), ==, MIN (p, q));
      g_assert_cmpint (sample_at (larger, x, y, 0), ==, MAX (p, q));
      sum += p;
    }
  }
  g_assert_cmpuint (ags_plane_sum (a), ==, sum);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/image/resize", test_resize);
  g_test_add_func ("/image/view-of-packed-pixels", test_view_of_packed_pixels);
  g_test_add_func ("/image/lab", test_lab);
  g_test_add_func ("/image/pointwise", test_pointwise);
  return g_test_run ();
}
