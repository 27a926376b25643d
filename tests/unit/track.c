/* The tracker, fed with true boxes while a window pans over a textured world. */
#include "measure/track/correlate-kernels.h"
#include "planes.h"

#include "image/resize.h"
#include <agriseg/track.h>

enum {
  WIDTH = 160,
  HEIGHT = 120,
  WORLD_WIDTH = 1000,
  N_APPLES = 10,
  SIZE = 20,
};

typedef struct {
  AgsContext *context;
  AgsPlane *world;
  AgsTrackParams params;
  gpointer state;
  gint64 count, ids[N_APPLES];
  int id_changes;
  int spacing, hidden, scale;
  double parallax, drift;
} Pan;

static Pan
pan_new (gboolean textured)
{
  Pan pan = { ags_context_new (1), .spacing = 45, .hidden = -1, .scale = 1, .parallax = 1 };
  g_autoptr (AgsPlane) noise = textured
      ? random_plane (pan.context, AGS_U8, WORLD_WIDTH / 8, HEIGHT / 4, 1)
      : ags_plane_new_zeroed (pan.context, AGS_U8, 2, 2);

  pan.world = ags_plane_resize (pan.context, noise, WORLD_WIDTH, 2 * HEIGHT);
  pan.state = g_malloc0 (ags_track_stage.state_size);
  ags_params_init (ags_track_stage.params, &pan.params, AGS_PRESET_DEFAULT);
  return pan;
}

static void
pan_clear (Pan *pan)
{
  ags_stage_reset_state (&ags_track_stage, pan->state);
  g_free (pan->state);
  ags_plane_unref (pan->world);
  ags_context_unref (pan->context);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pan, pan_clear)

/* Shows the window at (@x, @y). The apples start just to the right of the first one. */
static void
look (Pan *pan, int x, int y)
{
  int width = WIDTH * pan->scale, height = HEIGHT * pan->scale, shown[N_APPLES], n = 0;
  g_autoptr (AgsPlane) window =
      ags_plane_crop (pan->context, pan->world, (AgsRect){ x, y + 20, WIDTH, HEIGHT });
  g_autoptr (AgsPlane) pixels = ags_plane_resize (pan->context, window, width, height);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (width, height);
  AgsFrame frame = ags_frame_from_plane (pixels);

  analysis->findings = ags_findings_new ();
  for (int i = 0; i < N_APPLES; i++) {
    AgsRect box = { lround (WIDTH + 10 + i * pan->spacing - pan->parallax * x - pan->drift),
      lround (30 + i % 3 * 12 - pan->parallax * y), SIZE, SIZE };

    box = ags_rect_intersect (box, (AgsRect){ 0, 0, WIDTH, HEIGHT });
    if (box.width > 0 && i != pan->hidden) {
      ags_findings_add_region (analysis->findings)->box =
          ags_rect_scale (box, pan->scale, pan->scale);
      shown[n++] = i;
    }
  }
  g_assert_true (ags_stage_run (&ags_track_stage,
      &(AgsJob){ pan->context, &frame, analysis, &pan->params, pan->state }, NULL));

  pan->count = analysis->findings->count;
  for (int r = 0; r < n; r++) {
    gint64 id = g_array_index (analysis->findings->regions, AgsRegion, r).track;

    g_assert_cmpint (id, >, 0);
    pan->id_changes += pan->ids[shown[r]] && pan->ids[shown[r]] != id;
    pan->ids[shown[r]] = id;
  }
}

static void
sweep (Pan *pan, int from, int to, int step)
{
  for (int x = from; step > 0 ? x <= to : x >= to; x += step)
    look (pan, x, 0);
}

static void
assert_each_counted_once (const Pan *pan)
{
  g_assert_cmpint (pan->count, ==, N_APPLES);
  g_assert_cmpint (pan->id_changes, ==, 0);
}

static void
test_stop_jitter_reverse_and_hide (gconstpointer textured)
{
  g_auto (Pan) pan = pan_new (GPOINTER_TO_INT (textured));

  sweep (&pan, 0, 240, 6);
  for (int i = 0; i < 20; i++)
    look (&pan, 240, 0);
  for (int i = 0; i < 20; i++)
    look (&pan, 240 + g_test_rand_int_range (-3, 4), g_test_rand_int_range (-3, 4));
  pan.hidden = 4;
  sweep (&pan, 240, 264, 6);
  pan.hidden = -1;
  sweep (&pan, 270, 480, 6);
  sweep (&pan, 480, 60, -6);
  sweep (&pan, 60, 480, 6);
  assert_each_counted_once (&pan);
}

/* With no apple in sight, only the picture can tell where the camera went. */
static void
test_return_from_beyond_the_row (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  sweep (&pan, 0, 840, 7);
  sweep (&pan, 840, 0, -11);
  assert_each_counted_once (&pan);
}

/* Each step is longer than an apple is wide, and ends nearer to the next apple than to its own. */
static void
test_fast_pan (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  sweep (&pan, 0, 660, 33);
  assert_each_counted_once (&pan);
}

static void
test_apple_that_leaves_at_once (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  sweep (&pan, 165, 660, 33);
  assert_each_counted_once (&pan);
}

/* The video ends as the last apple comes into view, and another has been seen only twice. */
static void
test_fast_pan_that_ends_early (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  sweep (&pan, 0, 440, 40);
  assert_each_counted_once (&pan);
}

static void
test_glimpse_in_a_fast_pan (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  pan.spacing = WORLD_WIDTH;
  for (int x = 0; x <= 240; x += 40) {
    pan.hidden = x == 120 ? -1 : 0;
    look (&pan, x, 0);
  }
  g_assert_cmpint (pan.count, ==, 0);
}

static void
test_apples_nearer_than_the_backdrop (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  pan.parallax = 1.8;
  sweep (&pan, 0, 120, 5);
  pan.hidden = 4;
  sweep (&pan, 125, 150, 5);
  pan.hidden = -1;
  sweep (&pan, 155, 400, 5);
  sweep (&pan, 400, 0, -5);
  assert_each_counted_once (&pan);
}

static void
test_conveyor_across_a_line (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  pan.params.line = AGS_LINE_VERTICAL;
  for (int i = 0; i < 90; i++) {
    pan.drift = 8 * i;
    pan.hidden = i >= 34 && i < 39 ? 4 : -1;
    look (&pan, 0, 0);

    int past =
        CLAMP (ceil ((pan.drift - WIDTH / 2.0 - 10 - SIZE / 2.0) / pan.spacing), 0, N_APPLES);

    if (pan.hidden < 0)
      g_assert_cmpint (pan.count, ==, past);
  }
  assert_each_counted_once (&pan);
}

static void
test_dithering_on_the_line_counts_once (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  pan.params.line = AGS_LINE_VERTICAL;
  sweep (&pan, 0, 96, 6);
  for (int i = 0; i < 10; i++)
    look (&pan, i % 2 ? 96 : 104, 0);
  g_assert_cmpint (pan.count, ==, 1);
}

static void
test_glimpses_are_not_counted (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  pan.spacing = WORLD_WIDTH;
  for (int i = 0; i < 50; i++) {
    pan.hidden = i % 10 < 2 ? -1 : 0;
    look (&pan, 80, 0);
  }
  g_assert_cmpint (pan.count, ==, 0);
}

static void
test_patience_runs_out (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  pan.spacing = WORLD_WIDTH;
  pan.params.patience = 5;
  for (int i = 0; i < 20; i++) {
    pan.hidden = (i >= 3 && i < 8) || (i >= 10 && i < 16) ? 0 : -1;
    look (&pan, 80, 0);
    g_assert_cmpint (pan.id_changes, ==, i >= 16);
  }
}

static void
test_change_of_size (void)
{
  g_auto (Pan) pan = pan_new (TRUE);

  sweep (&pan, 0, 240, 6);
  pan.scale = 2;
  sweep (&pan, 240, 600, 6);
  assert_each_counted_once (&pan);
}

static void
test_product_sums (void)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (AgsPlane) a = random_plane (context, AGS_U8, 128, 128, 1);
  g_autoptr (AgsPlane) b = random_plane (context, AGS_U8, 128, 128, 1);

  for (int side = 1; side <= 128; side += side < 40 ? 1 : 44) {
    AgsProductSums naive = { 0 };
    AgsProductSums sums = AGS_CALL (ags_sum_products, a->data, b->data, a->stride, side, side);

    for (int i = 0; i < side * side; i++) {
      int p = sample_at (a, i % side, i / side, 0), q = sample_at (b, i % side, i / side, 0);

      naive = (AgsProductSums){ naive.a + p, naive.b + q, naive.aa + p * p, naive.bb + q * q,
        naive.ab + p * q };
    }
    g_assert_cmpmem (&sums, sizeof sums, &naive, sizeof naive);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func (
      "/track/wayward-pan", GINT_TO_POINTER (1), test_stop_jitter_reverse_and_hide);
  g_test_add_data_func (
      "/track/wayward-pan-without-texture", NULL, test_stop_jitter_reverse_and_hide);
  g_test_add_func ("/track/return", test_return_from_beyond_the_row);
  g_test_add_func ("/track/fast-pan", test_fast_pan);
  g_test_add_func ("/track/leaves-at-once", test_apple_that_leaves_at_once);
  g_test_add_func ("/track/fast-pan-ends-early", test_fast_pan_that_ends_early);
  g_test_add_func ("/track/glimpse-in-fast-pan", test_glimpse_in_a_fast_pan);
  g_test_add_func ("/track/parallax", test_apples_nearer_than_the_backdrop);
  g_test_add_func ("/track/conveyor", test_conveyor_across_a_line);
  g_test_add_func ("/track/dithering", test_dithering_on_the_line_counts_once);
  g_test_add_func ("/track/glimpses", test_glimpses_are_not_counted);
  g_test_add_func ("/track/patience", test_patience_runs_out);
  g_test_add_func ("/track/change-of-size", test_change_of_size);
  g_test_add_func ("/track/product-sums", test_product_sums);
  return g_test_run ();
}
