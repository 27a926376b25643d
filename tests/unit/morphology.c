#include "naive-morphology.h"
#include "planes.h"

#include "image/pointwise.h"

static AgsContext *context;

static const struct {
  int width, height;
} sizes[] = { { 1, 1 }, { 5, 5 }, { 2, 150 }, { 300, 2 }, { 64, 30 }, { 129, 41 } };

static void
assert_spreads (const AgsPlane *in, AgsOctagon shape)
{
  g_autoptr (AgsPlane) eroded = ags_plane_erode_by (context, in, shape);
  g_autoptr (AgsPlane) dilated = ags_plane_dilate_by (context, in, shape);
  g_autoptr (AgsPlane) least = naive_spread (context, in, shape, FALSE);
  g_autoptr (AgsPlane) greatest = naive_spread (context, in, shape, TRUE);

  g_assert_cmpfloat (plane_difference (eroded, least), ==, 0);
  g_assert_cmpfloat (plane_difference (dilated, greatest), ==, 0);
}

static void
test_octagon (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (AgsPlane) in = random_relief (context, sizes[i].width, sizes[i].height, 2, 1);

    for (int radius = 0; radius < 12; radius += 1 + radius / 3)
      assert_spreads (in, ags_octagon (radius));
    assert_spreads (in, (AgsOctagon){ 5, 0 });
  }
}

static void
test_dot_becomes_octagon (void)
{
  for (int radius = 0; radius < 400; radius += 1 + radius / 8) {
    g_autoptr (AgsPlane) dot = ags_plane_new_zeroed (context, AGS_U8, radius + 9, radius + 5);
    int dot_x = g_test_rand_int_range (0, 8), dot_y = g_test_rand_int_range (0, 4);

    set_sample (dot, dot_x, dot_y, 0, 1);

    g_autoptr (AgsPlane) dilated = ags_plane_dilate (context, dot, radius);

    for (int y = 0; y < dot->height; y++) {
      for (int x = 0; x < dot->width; x++) {
        int dx = ABS (x - dot_x), dy = ABS (y - dot_y);

        g_assert_cmpint (sample_at (dilated, x, y, 0), ==,
            MAX (dx, dy) <= radius && dx + dy <= radius + ags_octagon (radius).square);
      }
    }
  }
}

static void
assert_reconstructs (const AgsPlane *marker, const AgsPlane *mask, gboolean dilating)
{
  __auto_type reconstruct =
      dilating ? ags_plane_reconstruct_by_dilation : ags_plane_reconstruct_by_erosion;
  g_autoptr (AgsPlane) got = reconstruct (context, marker, mask);
  g_autoptr (AgsPlane) want = naive_reconstruct (context, marker, mask, dilating);
  g_autoptr (AgsPlane) again = reconstruct (context, got, mask);
  g_autoptr (AgsPlane) low = ags_plane_minimum (context, marker, mask);
  g_autoptr (AgsPlane) high = ags_plane_maximum (context, marker, mask);
  g_autoptr (AgsPlane) raised = ags_plane_maximum (context, got, low);
  g_autoptr (AgsPlane) between = ags_plane_minimum (context, raised, high);

  g_assert_cmpfloat (plane_difference (got, want), ==, 0);
  g_assert_cmpfloat (plane_difference (got, again), ==, 0);
  g_assert_cmpfloat (plane_difference (got, between), ==, 0);
}

static void
test_reconstruction (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    for (int sigma = 0; sigma < 4; sigma++) {
      g_autoptr (AgsPlane) mask =
          random_relief (context, sizes[i].width, sizes[i].height, sigma, 1 + 20 * (sigma % 2));
      g_autoptr (AgsPlane) eroded = ags_plane_erode (context, mask, 1 + 3 * sigma);
      g_autoptr (AgsPlane) dilated = ags_plane_dilate (context, mask, 1 + 3 * sigma);
      g_autoptr (AgsPlane) unrelated = random_relief (context, mask->width, mask->height, 3, 1);

      assert_reconstructs (eroded, mask, TRUE);
      assert_reconstructs (dilated, mask, FALSE);
      assert_reconstructs (unrelated, mask, sigma < 2);
    }
  }
}

/* One corridor winds through the whole plane, and every stretch of it offers another level. */
static void
test_winding_corridor (void)
{
  g_autoptr (AgsPlane) mask = ags_plane_new_zeroed (context, AGS_U8, 199, 24);
  g_autoptr (AgsPlane) marker = ags_plane_new_zeroed (context, AGS_U8, 199, 24);

  for (int x = 0; x < mask->width; x++) {
    for (int y = 0; y < mask->height; y++)
      if (x % 2 == 0 || y == (x % 4 == 1 ? 0 : mask->height - 1))
        set_sample (mask, x, y, 0, 255 - y % 2 * (x < 50) * 90);
    set_sample (marker, x, 10, 0, x);
  }
  assert_reconstructs (marker, mask, TRUE);

  g_autoptr (AgsPlane) inverse_marker = ags_plane_invert (context, marker);
  g_autoptr (AgsPlane) inverse_mask = ags_plane_invert (context, mask);

  assert_reconstructs (inverse_marker, inverse_mask, FALSE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/morphology/octagon", test_octagon);
  g_test_add_func ("/morphology/dot-becomes-octagon", test_dot_becomes_octagon);
  g_test_add_func ("/morphology/reconstruction", test_reconstruction);
  g_test_add_func ("/morphology/winding-corridor", test_winding_corridor);

  int status = g_test_run ();

  ags_context_unref (context);
  return status;
}
