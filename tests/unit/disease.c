/* The disease stage, on drawn leaves with their true leaf plane and mask. */
#include "methods/disease-svm/classifier.h"
#include <agriseg/disease.h>
#include <agriseg/regions.h>

#include "planes.h"

enum {
  WIDTH = 320,
  HEIGHT = 160,
  LEAVES_PER_CLASS = 8,
};

typedef struct {
  double spots; /* how far their colour is from the leaf's to brown, 0 to 1 */
  double yellowing;
  guint32 seed; /* of the leaf's own colour and spots */
  int x, radius;
} Leaf;

static const char *const class_names[] = { "healthy", "spotted", "yellow", NULL };
static AgsContext *context;
static AgsModel *trained;

static Leaf
leaf_of_class (int class_index, guint32 seed)
{
  return (Leaf){ class_index == 1, class_index == 2, seed, 160, 60 };
}

typedef struct {
  AgsPlane *rgb;
  AgsAnalysis *analysis;
} Scene;

static void
scene_clear (Scene *scene)
{
  ags_plane_unref (scene->rgb);
  ags_analysis_unref (scene->analysis);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scene, scene_clear)

static void
draw_leaf (const Scene *scene, Leaf leaf, GRand *noise)
{
  static const double green[3] = { 60, 120, 40 }, yellow[3] = { 170, 160, 40 },
                      brown[3] = { 110, 60, 30 };
  g_autoptr (GRand) own = g_rand_new_with_seed (leaf.seed);
  double light = g_rand_double_range (own, 0.85, 1.15), pitch = g_rand_double_range (own, 9, 14);

  for (int y = 0; y < HEIGHT; y++) {
    for (int x = leaf.x - leaf.radius; x <= leaf.x + leaf.radius; x++) {
      double u = (double) (x - leaf.x) / leaf.radius, v = (y - HEIGHT / 2.0) / leaf.radius;

      if (u * u + 1.5 * v * v > 1)
        continue;

      double spot = sin (pitch * u) * sin (pitch * v) > 0.7 ? leaf.spots : 0;
      double shade = light * (1 + 0.06 * cos (pitch * (2 * v + fabs (u))));

      for (int c = 0; c < 3; c++) {
        double tissue = green[c] + leaf.yellowing * (yellow[c] - green[c]);

        set_sample (scene->rgb, x, y, c,
            shade * (tissue + spot * (brown[c] - tissue)) + g_rand_double_range (noise, -5, 5));
      }
      set_sample (scene->analysis->planes[AGS_PLANE_LEAF], x, y, 0, 255);
      set_sample (scene->analysis->planes[AGS_PLANE_MASK], x, y, 0, spot > 0.5 ? 255 : 0);
    }
  }
}

/* The backdrop is new noise each time. */
static Scene
draw (const Leaf *leaves, int count, guint32 noise_seed)
{
  g_autoptr (GRand) noise = g_rand_new_with_seed (noise_seed);
  Scene scene = { random_plane (context, AGS_U8, WIDTH, HEIGHT, 3),
    ags_analysis_new (WIDTH, HEIGHT) };

  ags_analysis_take_plane (
      scene.analysis, AGS_PLANE_LEAF, ags_plane_new_zeroed (context, AGS_U8, WIDTH, HEIGHT));
  ags_analysis_take_mask (scene.analysis, ags_plane_new_zeroed (context, AGS_U8, WIDTH, HEIGHT),
      (const char *[]){ "lesion" }, 1);
  for (int i = 0; i < count; i++)
    draw_leaf (&scene, leaves[i], noise);
  return scene;
}

static void
run_stage (const AgsStage *stage, const Scene *scene, const AgsModel *model, gpointer state)
{
  AgsFrame frame = ags_frame_from_plane (scene->rgb);

  g_assert_true (ags_stage_run (
      stage, &(AgsJob){ context, &frame, scene->analysis, NULL, state, model }, NULL));
}

static AgsDiagnosis
diagnosis_of (const Scene *scene, guint index)
{
  g_assert_cmpuint (index, <, scene->analysis->findings->leaves->len);
  return g_array_index (scene->analysis->findings->leaves, AgsLeaf, index).disease;
}

static AgsDiagnosis
diagnose (Leaf leaf, guint32 noise_seed, const AgsModel *model, gpointer state)
{
  g_auto (Scene) scene = draw (&leaf, 1, noise_seed);

  run_stage (&ags_disease_stage, &scene, model, state);
  return diagnosis_of (&scene, 0);
}

static AgsModel *
train (const AgsLeafRecipe *recipe)
{
  enum {
    COUNT = 3 * LEAVES_PER_CLASS
  };
  float features[COUNT * AGS_MAX_LEAF_FEATURES];
  int classes[COUNT], held_out[COUNT];
  AgsClassifierParams params;

  for (int i = 0; i < COUNT; i++) {
    Leaf leaf = leaf_of_class (classes[i] = i % 3, i);
    g_auto (Scene) scene = draw (&leaf, 1, i);
    AgsFrame frame = ags_frame_from_plane (scene.rgb);

    g_assert_true (ags_describe_leaf (
        context, &frame, scene.analysis, recipe, 1, features + (gsize) i * recipe->n_features));
  }
  ags_params_init (ags_classifier_params, &params, AGS_PRESET_DEFAULT);
  return ags_classifier_train (
      &(AgsClassifierJob){ context, &params, recipe,
          &(AgsSamples){ COUNT, recipe->n_features, 3, features, classes }, class_names },
      held_out, NULL);
}

static void
test_each_leaf_gets_its_own_label (void)
{
  const Leaf leaves[] = { { 1, 0, 100, 70, 62 }, { 0, 1, 101, 200, 56 }, { 0, 0, 102, 290, 2 } };
  g_auto (Scene) scene = draw (leaves, 2, 1);
  g_auto (Scene) speck = draw (leaves + 2, 1, 1);
  g_auto (Scene) empty = draw (leaves, 0, 1);

  run_stage (&ags_regions_stage, &scene, NULL, NULL);

  g_autoptr (AgsFindings) shared = ags_findings_ref (scene.analysis->findings);

  run_stage (&ags_disease_stage, &scene, trained, NULL);
  g_assert_null (g_array_index (shared->leaves, AgsLeaf, 0).disease.label);
  run_stage (&ags_regions_stage, &scene, NULL, NULL);
  g_assert_cmpstr (diagnosis_of (&scene, 0).label, ==, "spotted");
  g_assert_cmpstr (diagnosis_of (&scene, 1).label, ==, "yellow");
  g_assert_cmpfloat (diagnosis_of (&scene, 0).confidence, >, 0.8);

  run_stage (&ags_disease_stage, &speck, trained, NULL);
  g_assert_cmpstr (diagnosis_of (&speck, 0).label, ==, "unknown");
  run_stage (&ags_disease_stage, &empty, trained, NULL);
  g_assert_cmpuint (empty.analysis->findings->leaves->len, ==, 0);
}

static void
test_leaves_that_touch_get_their_own_labels (void)
{
  const Leaf leaves[] = { { 1, 0, 100, 100, 62 }, { 0, 1, 101, 216, 56 } };
  g_auto (Scene) scene = draw (leaves, 2, 1);

  run_stage (&ags_disease_stage, &scene, trained, NULL);
  g_assert_cmpstr (diagnosis_of (&scene, 0).label, ==, "spotted");
  g_assert_cmpstr (diagnosis_of (&scene, 1).label, ==, "yellow");
}

static void
test_backdrop_and_region_of_interest_change_nothing (void)
{
  Leaf leaf = { 0.5, 0, 100, 160, 60 };
  g_auto (Scene) scene = draw (&leaf, 1, 1);

  ags_analysis_restrict (context, scene.analysis, (AgsRect){ 71, 13, 201, 140 });
  run_stage (&ags_disease_stage, &scene, trained, NULL);
  g_assert_cmpfloat (
      diagnosis_of (&scene, 0).confidence, ==, diagnose (leaf, 1, trained, NULL).confidence);
}

static void
test_a_stranger_is_unknown (void)
{
  g_auto (Scene) scene = draw (&(Leaf){ 0, 0, 100, 160, 60 }, 1, 1);

  ags_plane_unref (scene.rgb);
  scene.rgb = random_plane (context, AGS_U8, WIDTH, HEIGHT, 3);
  run_stage (&ags_disease_stage, &scene, trained, NULL);
  g_assert_cmpstr (diagnosis_of (&scene, 0).label, ==, "unknown");
  g_assert_cmpfloat (diagnosis_of (&scene, 0).confidence, >, 0.9);
}

static void
test_a_likeness_that_is_no_leaf_is_unknown (void)
{
  const AgsLeafRecipe *recipe = ags_classifier_info (trained)->recipe;
  Leaf leaf = leaf_of_class (0, 100);
  g_auto (Scene) scene = draw (&leaf, 1, 1);
  AgsFrame frame = ags_frame_from_plane (scene.rgb);
  float features[AGS_MAX_LEAF_FEATURES];
  AgsLeafPrediction prediction;

  g_assert_true (ags_describe_leaf (context, &frame, scene.analysis, recipe, 1, features));
  features[recipe->n_features - 1] += 8;
  ags_classifier_predict (trained, features, &prediction);
  g_assert_cmpfloat (prediction.novelty, <, 1);
  features[recipe->n_features - 1] -= 16;
  ags_classifier_predict (trained, features, &prediction);
  g_assert_cmpfloat (prediction.novelty, >, 1);
}

/* A leaf so faintly spotted that noise decides what a single frame calls it. */
static Leaf
borderline_leaf (void)
{
  Leaf leaf = leaf_of_class (0, 100);

  for (int halving = 1; halving <= 10; halving++) {
    gboolean healthy = g_str_equal (diagnose (leaf, 0, trained, NULL).label, "healthy");

    leaf.spots += ldexp (healthy ? 1 : -1, -halving);
  }
  return leaf;
}

static void
test_the_label_is_steady_and_follows_a_change (void)
{
  g_autofree gpointer state = g_malloc0 (ags_disease_stage.state_size);
  Leaf leaf = borderline_leaf ();
  const char *steady = diagnose (leaf, 0, trained, state).label;
  int flickers = 0, frames = 0;

  for (int frame = 1; frame < 200; frame++) {
    leaf.x = 140 + frame / 5;
    g_assert_cmpstr (diagnose (leaf, frame, trained, state).label, ==, steady);
    flickers += frame < 30 && diagnose (leaf, frame, trained, NULL).label != steady;
  }
  g_assert_cmpint (flickers, >, 0);

  /* A glitch in outline and colour changes nothing; lasting new symptoms do. */
  g_assert_cmpstr (diagnose ((Leaf){ 0, 1, 100, leaf.x, 52 }, 0, trained, state).label, ==, steady);
  leaf = (Leaf){ 0, 1, 100, leaf.x, leaf.radius };
  while (!g_str_equal (diagnose (leaf, frames, trained, state).label, "yellow"))
    g_assert_cmpint (++frames, <, 15);
  ags_stage_reset_state (&ags_disease_stage, state);
}

static void
test_a_series_of_photographs_is_not_blended (void)
{
  g_autofree gpointer state = g_malloc0 (ags_disease_stage.state_size);

  for (int i = 0; i < 6; i++) {
    Leaf leaf = leaf_of_class (i % 3, 100 + i);

    leaf.radius -= 4 * (i % 2);
    g_assert_cmpstr (diagnose (leaf, i, trained, state).label, ==, class_names[i % 3]);
  }
  ags_stage_reset_state (&ags_disease_stage, state);
}

/* These files must load, and give these answers, in every later version. */
static void
test_stored_models (void)
{
  const struct {
    const char *file;
    double confidences[3];
  } stored[] = {
    { "leaf-217.model", { 0.9600, 0.9593, 0.9673 } },
    { "leaf-602.model", { 0.9709, 0.9665, 0.9781 } },
    { "lesion-19.model", { 0.9646, 0.9688, 0.9878 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (stored); i++) {
    g_autofree char *path = g_test_build_filename (G_TEST_DIST, "stored", stored[i].file, NULL);
    g_autoptr (AgsModel) model = ags_model_load (&ags_classifier_kind, path, NULL);

    for (int c = 0; c < 3; c++) {
      AgsDiagnosis diagnosis = diagnose (leaf_of_class (c, 100 + c), 0, model, NULL);

      g_assert_cmpstr (diagnosis.label, ==, class_names[c]);
      g_assert_cmpfloat_with_epsilon (diagnosis.confidence, stored[i].confidences[c], 0.002);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  context = ags_context_new (2);
  trained = train (ags_leaf_recipe (AGS_PRESET_DEFAULT));
  g_test_add_func ("/disease/each-leaf", test_each_leaf_gets_its_own_label);
  g_test_add_func ("/disease/touching", test_leaves_that_touch_get_their_own_labels);
  g_test_add_func ("/disease/backdrop", test_backdrop_and_region_of_interest_change_nothing);
  g_test_add_func ("/disease/stranger", test_a_stranger_is_unknown);
  g_test_add_func ("/disease/no-leaf", test_a_likeness_that_is_no_leaf_is_unknown);
  g_test_add_func ("/disease/steady", test_the_label_is_steady_and_follows_a_change);
  g_test_add_func ("/disease/photographs", test_a_series_of_photographs_is_not_blended);
  g_test_add_func ("/disease/stored-models", test_stored_models);

  int status = g_test_run ();

  ags_model_unref (trained);
  ags_context_unref (context);
  return status;
}
