/* The one call that runs a method by name. */
#include <agriseg/agriseg.h>

#define WIDTH 320
#define HEIGHT 240

/* A green leaf on white, of which a brown spot covers 4%. */
static guint8 *
draw_leaf (void)
{
  static const guint8 colours[][3] = { { 235, 235, 232 }, { 62, 128, 48 }, { 128, 72, 30 } };
  guint8 *pixels = g_malloc ((gsize) WIDTH * HEIGHT * 3);

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    int x = i % WIDTH, y = i / WIDTH;
    double distance = hypot (x - 160, y - 120);

    for (int c = 0; c < 3; c++)
      pixels[3 * i + c] =
          colours[(distance < 100) + (distance < 20)][c] + g_test_rand_int_range (0, 5);
  }
  return pixels;
}

static void
test_every_method (void)
{
  g_autofree guint8 *pixels = draw_leaf ();
  AgsFrame frame = ags_frame_from_rgb (pixels, WIDTH, HEIGHT, (gsize) WIDTH * 3, 3);
  g_auto (GStrv) names = ags_method_names ();

  g_assert_true (g_strv_contains ((const char **) names, "sffcm"));
  g_assert_false (g_strv_contains ((const char **) names, "svm-refine"));
  for (char **name = names; *name; name++) {
    const AgsStage *stage = ags_stage_find (*name);
    g_autoptr (GError) error = NULL;
    g_autoptr (AgsAnalysis) analysis = ags_analyse (NULL, *name, NULL, &frame, &error);

    if (stage && stage->model_kind && !stage->bundled_model) {
      g_assert_error (error, AGS_ERROR, AGS_ERROR_MISSING_INPUT);
      continue;
    }
    g_assert_no_error (error);
    g_assert_nonnull (analysis->findings);
    if (!stage || stage == &ags_sffcm_stage)
      g_assert_cmpfloat_with_epsilon (analysis->findings->severity, 4, 1);
  }
}

static void
test_model_and_mistakes (void)
{
  g_autofree guint8 *pixels = draw_leaf ();
  AgsFrame frame = ags_frame_from_rgb (pixels, WIDTH, HEIGHT, (gsize) WIDTH * 3, 3);
  g_autoptr (AgsModel) model = ags_stage_load_model (&ags_pixel_rf_stage,
      g_test_get_filename (G_TEST_DIST, "stored", "context-1-labels.model", NULL), NULL);
  g_autoptr (AgsAnalysis) analysis = ags_analyse (NULL, "pixel-rf", model, &frame, NULL);
  g_autoptr (GError) wrong_model = NULL, wrong_name = NULL;

  g_assert_cmpstr (analysis->classes[0], ==, model->classes[0]);
  g_assert_null (ags_analyse (NULL, "ifcm", model, &frame, &wrong_model));
  g_assert_error (wrong_model, AGS_ERROR, AGS_ERROR_BAD_MODEL);
  g_assert_null (ags_analyse (NULL, "seg-track", NULL, &frame, &wrong_name));
  g_assert_nonnull (strstr (wrong_name->message, "lesion-segment, "));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/analyse/every-method", test_every_method);
  g_test_add_func ("/analyse/model-and-mistakes", test_model_and_mistakes);
  return g_test_run ();
}
