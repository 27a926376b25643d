#include "planes.h"

#include "image/pointwise.h"
#include <agriseg/forest.h>

static AgsContext *context;
static const char *const class_names[] = { "rust", "mildew", NULL };

typedef struct {
  AgsPlane *rgb, *labels;
  AgsBox boxes[2];
} Scene;

static void
scene_clear (Scene *scene)
{
  ags_plane_unref (scene->rgb);
  ags_plane_unref (scene->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scene, scene_clear)

/* A brown disc on the left and a pale one on the right, on noisy green. */
static Scene
draw_scene (int seed, int width, int height)
{
  static const int colours[3][3] = { { 50, 110, 40 }, { 140, 80, 30 }, { 190, 200, 180 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Scene scene = { ags_plane_new_channels (context, AGS_U8, width, height, 3),
    ags_plane_new_zeroed (context, AGS_U8, width, height) };

  for (int label = 1; label <= 2; label++) {
    int cx = width * (label * 50 - 35 + g_rand_int_range (random, 0, 20)) / 100;
    int cy = height * g_rand_int_range (random, 30, 70) / 100, r = height / 5;

    scene.boxes[label - 1] = (AgsBox){ cx - r, cy - r, cx + r + 1, cy + r + 1, label };
    FOR_EACH_PIXEL (scene.labels)
      if ((x - cx) * (x - cx) + (y - cy) * (y - cy) <= r * r)
        set_sample (scene.labels, x, y, 0, label);
  }
  FOR_EACH_PIXEL (scene.rgb)
    for (int c = 0; c < 3; c++)
      set_sample (scene.rgb, x, y, c,
          colours[(int) sample_at (scene.labels, x, y, 0)][c] + g_rand_int_range (random, 0, 24));
  return scene;
}

static AgsModel *
train (AgsRecipe recipe, gboolean boxes, int n_threads, AgsTrainingReport *report)
{
  enum {
    N_PICTURES = 6
  };
  g_autoptr (AgsContext) own = ags_context_new (n_threads);
  g_autoptr (AgsTrainingSet) set = ags_training_set_new (class_names, N_PICTURES);
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < N_PICTURES; i++) {
    g_auto (Scene) scene = draw_scene (i, 96, 64);
    AgsFrame frame = ags_frame_from_plane (scene.rgb);

    if (boxes)
      ags_training_set_put_boxes (set, i, &frame, scene.boxes, 2);
    else
      ags_training_set_put_labels (set, i, &frame, scene.labels);
  }

  AgsModel *model =
      ags_forest_train (own, set, &(AgsTrainingOptions){ recipe, .effort = 0.04 }, report, &error);

  g_assert_no_error (error);
  return model;
}

static AgsAnalysis *
analyse (const AgsModel *model, const Scene *scene)
{
  AgsFrame frame = ags_frame_from_plane (scene->rgb);
  AgsAnalysis *analysis = ags_analysis_new (frame.width, frame.height);

  g_assert_true (ags_stage_run (
      &ags_pixel_rf_stage, &(AgsJob){ context, &frame, analysis, .model = model }, NULL));
  return analysis;
}

/* A pixel of the wrong class counts as missed. */
static double
iou_on_new_scene (const AgsModel *model, int width, int height)
{
  g_auto (Scene) scene = draw_scene (100, width, height);
  g_autoptr (AgsAnalysis) analysis = analyse (model, &scene);
  double both = 0, either = 0;

  FOR_EACH_PIXEL (scene.labels) {
    double found = sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0);
    double wanted = sample_at (scene.labels, x, y, 0);

    both += wanted > 0 && found == wanted;
    either += wanted > 0 || found > 0;
  }
  return both / either;
}

static void
test_learns_classes_from_labels (void)
{
  AgsTrainingReport report;
  g_autoptr (AgsModel) model = train (AGS_RECIPE_CONTEXT, FALSE, 1, &report);
  g_autoptr (AgsModel) threaded = train (AGS_RECIPE_CONTEXT, FALSE, 4, &report);

  g_assert_true (g_bytes_equal (model->bytes, threaded->bytes));
  g_assert_cmpint (report.n_held_out, >, 0);
  g_assert_cmpfloat (report.mean_iou, >, 0.9);
  g_assert_cmpfloat (iou_on_new_scene (model, 96, 64), >, 0.9);
  g_assert_cmpfloat (iou_on_new_scene (model, 289, 193), >, 0.85);
}

static void
test_learns_objects_from_boxes (void)
{
  AgsTrainingReport report;
  g_autoptr (AgsModel) model = train (AGS_RECIPE_CONTEXT, TRUE, 2, &report);
  g_auto (Scene) scene = draw_scene (100, 96, 64);
  g_autoptr (AgsAnalysis) analysis = analyse (model, &scene);

  g_assert_cmpfloat (report.detection_f1, ==, 1);
  g_assert_cmpint (analysis->planes[AGS_PLANE_INSTANCES]->n_labels, ==, 3);
  g_assert_cmpfloat (iou_on_new_scene (model, 96, 64), >, 0.6);
}

static void
test_published (void)
{
  AgsTrainingReport report;
  g_autoptr (AgsModel) model = train (AGS_RECIPE_PUBLISHED, FALSE, 1, &report);
  g_autoptr (AgsModel) threaded = train (AGS_RECIPE_PUBLISHED, FALSE, 4, &report);

  g_assert_true (g_bytes_equal (model->bytes, threaded->bytes));
  g_assert_cmpfloat (report.mean_iou, >, 0.95);
  g_assert_cmpfloat (iou_on_new_scene (model, 96, 64), >, 0.85);
}

/* The same on a band of leaf, before a blue backdrop. */
static Scene
draw_leaf (int seed)
{
  Scene scene = draw_scene (seed, 96, 64);

  FOR_EACH_PIXEL (scene.labels) {
    int label = sample_at (scene.labels, x, y, 0);
    gboolean on_leaf = y >= 6 + seed % 3 && y < 58;

    /* The leaf is the second class of three. */
    set_sample (scene.labels, x, y, 0, label == 2 ? 3 : label ? 1 : 2 * on_leaf);
    if (!label && !on_leaf)
      set_sample (scene.rgb, x, y, 2, 220);
  }
  return scene;
}

static void
test_leaf_class_is_the_leaf_plane (void)
{
  g_autoptr (AgsTrainingSet) set =
      ags_training_set_new ((const char *[]){ "rust", "leaf", "mildew", NULL }, 3);
  AgsTrainingReport report;

  for (int i = 0; i < 3; i++) {
    g_auto (Scene) scene = draw_leaf (i);
    AgsFrame frame = ags_frame_from_plane (scene.rgb);

    ags_training_set_put_labels (set, i, &frame, scene.labels);
  }

  g_autoptr (AgsModel) model =
      ags_forest_train (context, set, &(AgsTrainingOptions){ .effort = 0.15 }, &report, NULL);
  g_auto (Scene) scene = draw_leaf (100);
  g_autoptr (AgsAnalysis) analysis = analyse (model, &scene);
  int leaf_errors = 0, mask_errors = 0;

  g_assert_true (g_strv_equal ((const char *const *) model->classes, class_names));
  FOR_EACH_PIXEL (scene.labels) {
    int label = sample_at (scene.labels, x, y, 0);

    leaf_errors += (sample_at (analysis->planes[AGS_PLANE_LEAF], x, y, 0) > 0) != (label > 0);
    mask_errors +=
        sample_at (analysis->planes[AGS_PLANE_MASK], x, y, 0) != (label == 2 ? 0 : MIN (label, 2));
  }
  g_assert_cmpint (leaf_errors, <, 96 * 64 / 30);
  g_assert_cmpint (mask_errors, <, 96 * 64 / 50);
}

static const struct {
  const char *file;
  guint64 mask_sum, probability_sum;
} stored[] = {
  { "context-1-labels.model", 1323, 238298 },
  { "context-1-boxes.model", 1294, 881531 },
  { "network-1.model", 1323, 230902 }, /* it holds a small network of its own */
  { "published-1.model", 1302, 235372 },
};

static AgsModel *
load_stored (int index)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "stored", stored[index].file, NULL);

  return ags_model_load (&ags_forest_kind, path, NULL);
}

/* These files must load, and give these answers, in every later version and on every CPU. */
static void
test_stored_models (void)
{
  g_auto (Scene) scene = draw_scene (100, 96, 64);

  for (gsize i = 0; i < G_N_ELEMENTS (stored); i++) {
    g_autoptr (AgsModel) model = load_stored (i);
    g_autoptr (AgsAnalysis) analysis = analyse (model, &scene);

    g_assert_cmpuint (ags_plane_sum (analysis->planes[AGS_PLANE_MASK]), ==, stored[i].mask_sum);
    g_assert_cmpuint (
        ags_plane_sum (analysis->planes[AGS_PLANE_PROBABILITY]), ==, stored[i].probability_sum);
  }
}

static void
test_odd_frames (void)
{
  const int sizes[][2] = { { 1, 1 }, { 5, 5 }, { 2, 1000 }, { 9000, 1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (stored) * G_N_ELEMENTS (sizes); i++) {
    const int *size = sizes[i % G_N_ELEMENTS (sizes)];
    g_autoptr (AgsModel) model = load_stored (i / G_N_ELEMENTS (sizes));
    g_auto (Scene) scene = draw_scene (0, size[0], size[1]);
    g_autoptr (AgsAnalysis) analysis = analyse (model, &scene);

    g_assert_cmpint (analysis->planes[AGS_PLANE_MASK]->width, ==, size[0]);
    g_assert_cmpint (analysis->planes[AGS_PLANE_MASK]->height, ==, size[1]);
  }
}

/* The checksum is made anew, so only the forest's own checks stand between the damage and a run. */
static void
test_damaged_payloads (void)
{
  g_auto (Scene) scene = draw_scene (0, 24, 16);
  int refused = 0;

  for (int round = 0; round < 600; round++) {
    g_autoptr (AgsModel) model = load_stored (round % G_N_ELEMENTS (stored));
    g_autoptr (GError) error = NULL;
    gsize size = g_variant_get_size (model->payload);
    guint8 *bytes = g_memdup2 (g_variant_get_data (model->payload), size);

    bytes[g_test_rand_int_range (0, round % 2 ? size : 200)] = g_test_rand_int ();

    g_autoptr (AgsModel) damaged = ags_model_new (&ags_forest_kind, class_names, NULL, NULL,
        g_variant_new_from_data (
            g_variant_get_type (model->payload), bytes, size, FALSE, g_free, bytes),
        &error);

    if (damaged)
      ags_analysis_unref (analyse (damaged, &scene));
    else
      g_assert_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL);
    refused += !damaged;
  }
  g_assert_cmpint (refused, >, 30);
}

static void
test_unknown_recipe (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ags_model_new (&ags_forest_kind, class_names, NULL, NULL,
      g_variant_new_parsed ("('context-99', false, 1., 1., .5, .5, <0>)"), &error));
  g_assert_nonnull (strstr (error->message, "upgrade agriseg"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  g_test_add_func ("/forest/labels", test_learns_classes_from_labels);
  g_test_add_func ("/forest/boxes", test_learns_objects_from_boxes);
  g_test_add_func ("/forest/leaf-class", test_leaf_class_is_the_leaf_plane);
  g_test_add_func ("/forest/published", test_published);
  g_test_add_func ("/forest/stored-models", test_stored_models);
  g_test_add_func ("/forest/odd-frames", test_odd_frames);
  g_test_add_func ("/forest/damaged-payloads", test_damaged_payloads);
  g_test_add_func ("/forest/unknown-recipe", test_unknown_recipe);

  int status = g_test_run ();

  ags_context_unref (context);
  return status;
}
