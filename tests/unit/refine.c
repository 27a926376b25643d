#include "planes.h"

#include "image/blur.h"
#include "image/pointwise.h"
#include "image/resize.h"
#include <agriseg/refine.h>

#include <libsvm/svm.h>

enum {
  WIDTH = 301,
  HEIGHT = 203,
};

static AgsContext *context;
static const double green[3] = { 60, 125, 45 }, brown[3] = { 135, 85, 45 };

static AgsPlane *
disc (int width, int height, double radius)
{
  AgsPlane *mask = ags_plane_new (context, AGS_U8, width, height);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      set_sample (mask, x, y, 0,
          255 *
              (hypot ((x + 0.5) * WIDTH / width - 150, (y + 0.5) * HEIGHT / height - 100) <
                  radius));
  return mask;
}

static AgsPlane *
picture (const AgsPlane *truth, const double *target, double target_noise, double other_noise)
{
  AgsPlane *rgb = ags_plane_new_channels (context, AGS_U8, truth->width, truth->height, 3);

  for (int y = 0; y < truth->height; y++) {
    for (int x = 0; x < truth->width; x++) {
      gboolean inside = sample_at (truth, x, y, 0) > 0;

      for (int c = 0; c < 3; c++)
        set_sample (rgb, x, y, c,
            (inside ? target : green)[c] +
                g_test_rand_double_range (-1, 1) * (inside ? target_noise : other_noise));
    }
  }
  return rgb;
}

/* Takes over @mask. */
static AgsPlane *
refine (const AgsPlane *rgb, AgsPlane *mask, int n_classes, const AgsRefineParams *params)
{
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (rgb->width, rgb->height);
  AgsFrame frame = ags_frame_from_plane (rgb);

  ags_analysis_take_mask (analysis, mask, (const char *[]){ "rust", "miner" }, n_classes);
  g_assert_true (
      ags_stage_run (&ags_refine_stage, &(AgsJob){ context, &frame, analysis, params }, NULL));
  g_assert_cmpstr (analysis->classes[0], ==, "rust");
  return ags_plane_ref (analysis->planes[AGS_PLANE_MASK]);
}

static double
overlap (const AgsPlane *a, const AgsPlane *b)
{
  g_autoptr (AgsPlane) both = ags_plane_minimum (context, a, b);
  g_autoptr (AgsPlane) either = ags_plane_maximum (context, a, b);

  return (double) ags_plane_sum (both) / ags_plane_sum (either);
}

static void
test_every_kernel_finds_the_true_edge (void)
{
  g_autoptr (AgsPlane) truth = disc (WIDTH, HEIGHT, 50);
  g_autoptr (AgsPlane) rgb = picture (truth, brown, 15, 15);
  AgsRefineParams params;

  for (int variant = 0; variant < 6; variant++) {
    ags_params_init (ags_refine_stage.params, &params, variant % 2);
    params.kernel = variant / 2;

    /* This coarse mask overlaps the truth by 0.88. */
    g_autoptr (AgsPlane) mask = refine (rgb, disc (WIDTH / 4, HEIGHT / 4, 47), 1, &params);

    g_assert_cmpfloat (overlap (mask, truth), >, 0.96);
  }
}

static void
test_texture_separates_what_colour_cannot (void)
{
  g_autoptr (AgsPlane) truth = disc (WIDTH, HEIGHT, 60);
  g_autoptr (AgsPlane) rgb = picture (truth, green, 45, 2);
  AgsRefineParams params;

  ags_params_init (ags_refine_stage.params, &params, AGS_PRESET_PUBLISHED);
  g_autoptr (AgsPlane) by_colour = refine (rgb, ags_plane_ref (truth), 1, &params);
  params.texture = TRUE;
  g_autoptr (AgsPlane) by_texture = refine (rgb, ags_plane_ref (truth), 1, &params);

  g_assert_cmpfloat (overlap (by_colour, truth), <, 0.6);
  g_assert_cmpfloat (overlap (by_texture, truth), >, 0.9);
}

static void
say_nothing (const char *text)
{
}

/* With few enough pixels all are samples, so libsvm alone can give the right answer. */
static void
test_agrees_with_libsvm (void)
{
  enum {
    SIDE = 10,
    PIXELS = SIDE * SIDE,
  };
  g_autoptr (AgsPlane) halves = ags_plane_new (context, AGS_U8, SIDE, SIDE);
  struct svm_node nodes[PIXELS][4], *rows[PIXELS];
  double labels[PIXELS];
  AgsRefineParams params;

  for (int i = 0; i < PIXELS; i++)
    set_sample (halves, i % SIDE, i / SIDE, 0, 255 * (labels[i] = i < PIXELS / 2));

  g_autoptr (AgsPlane) rgb = picture (halves, brown, 70, 70);

  for (int i = 0; i < PIXELS; i++) {
    rows[i] = nodes[i];
    for (int c = 0; c < 4; c++)
      nodes[i][c] = c < 3 ? (struct svm_node){ c + 1, sample_at (rgb, i % SIDE, i / SIDE, c) / 255 }
                          : (struct svm_node){ -1 };
  }
  svm_set_print_string_function (say_nothing);
  ags_params_init (ags_refine_stage.params, &params, AGS_PRESET_PUBLISHED);
  params.inner_margin = params.outer_margin = 0;

  for (int variant = 0; variant < 4; variant++) {
    params.kernel = variant == 3 ? AGS_SVM_POLYNOMIAL : variant;
    params.degree = variant == 3 ? 3 : 1;

    struct svm_parameter parameter = { C_SVC, params.kernel, params.degree, 1.0 / 3, 1, 10, 1e-3,
      100 };
    struct svm_model *model = svm_train (&(struct svm_problem){ PIXELS, labels, rows }, &parameter);
    g_autoptr (AgsPlane) mask = refine (rgb, ags_plane_ref (halves), 1, &params);

    for (int i = 0; i < PIXELS; i++) {
      double answer, label = svm_predict_values (model, rows[i], &answer);

      if (fabs (answer) > 0.05)
        g_assert_cmpint (sample_at (mask, i % SIDE, i / SIDE, 0), ==, 255 * label);
    }
    svm_free_and_destroy_model (&model);
  }
}

static void
test_one_class_keeps_the_mask (void)
{
  g_autoptr (AgsPlane) rgb = random_plane (context, AGS_U8, WIDTH, HEIGHT, 3);
  g_autoptr (AgsPlane) none = refine (rgb, disc (30, 20, 0), 1, NULL);
  g_autoptr (AgsPlane) all = refine (rgb, disc (30, 20, 1000), 1, NULL);

  g_assert_cmpuint (ags_plane_sum (none), ==, 0);
  g_assert_cmpuint (ags_plane_sum (all), ==, 255 * WIDTH * HEIGHT);
}

static void
test_classes_survive (void)
{
  g_autoptr (AgsPlane) truth = disc (WIDTH, HEIGHT, 50);
  g_autoptr (AgsPlane) rgb = picture (truth, brown, 5, 5);
  AgsPlane *classes = disc (100, 67, 48);

  for (int y = 0; y < classes->height; y++)
    for (int x = 0; x < classes->width; x++)
      set_sample (classes, x, y, 0, sample_at (classes, x, y, 0) / 255 * (x < 50 ? 1 : 2));

  g_autoptr (AgsPlane) mask = refine (rgb, classes, 2, NULL);

  g_assert_cmpint (sample_at (mask, 90, 100, 0), ==, 0);
  g_assert_cmpint (sample_at (mask, 102, 100, 0), ==, 1);
  g_assert_cmpint (sample_at (mask, 197, 100, 0), ==, 2);
}

static void
test_objects_keep_their_labels_and_probability (void)
{
  g_autoptr (AgsPlane) truth = disc (WIDTH, HEIGHT, 50);
  g_autoptr (AgsPlane) rgb = picture (truth, brown, 5, 5);
  g_autoptr (AgsAnalysis) analysis = ags_analysis_new (WIDTH, HEIGHT);
  AgsPlane *small = disc (WIDTH, HEIGHT, 48);
  AgsPlane *instances = ags_plane_new (context, AGS_I32, WIDTH, HEIGHT);
  AgsFrame frame = ags_frame_from_plane (rgb);

  FOR_EACH_PIXEL (small)
    set_sample (instances, x, y, 0, sample_at (small, x, y, 0) / 255 * (x < 150 ? 1 : 2));
  instances->n_labels = 3;
  ags_analysis_take_mask (analysis, small, (const char *[]){ "fruit" }, 1);
  ags_analysis_take_plane (analysis, AGS_PLANE_INSTANCES, instances);
  ags_analysis_take_plane (analysis, AGS_PLANE_PROBABILITY, ags_plane_blur (context, small, 3));
  g_assert_true (ags_stage_run (&ags_refine_stage, &(AgsJob){ context, &frame, analysis }, NULL));

  g_assert_nonnull (analysis->planes[AGS_PLANE_PROBABILITY]);
  g_assert_cmpfloat (overlap (analysis->planes[AGS_PLANE_MASK], truth), >, 0.96);
  FOR_EACH_PIXEL (truth)
    if (sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0) > 0 && ABS (x - 150) > 2)
      g_assert_cmpint (
          sample_at (analysis->planes[AGS_PLANE_INSTANCES], x, y, 0), ==, x < 150 ? 1 : 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/refine/kernels", test_every_kernel_finds_the_true_edge);
  g_test_add_func ("/refine/texture", test_texture_separates_what_colour_cannot);
  g_test_add_func ("/refine/agrees-with-libsvm", test_agrees_with_libsvm);
  g_test_add_func ("/refine/one-class", test_one_class_keeps_the_mask);
  g_test_add_func ("/refine/classes", test_classes_survive);
  g_test_add_func ("/refine/objects", test_objects_keep_their_labels_and_probability);
  return g_test_run ();
}
