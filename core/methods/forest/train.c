/* Checks a training set, holds some of it out, and settles the size at which to work. */
#include "learn/forest/instances.h"
#include "methods/forest/training.h"

#include <agriseg/evidence.h>
#include <agriseg/segmenters.h>

/* Targets are analysed at about this thickness in pixels, within these sizes of picture. */
#define USUAL_THICKNESS 6.0
#define LEAST_WORKING_SIZE 256
#define MOST_WORKING_SIZE 1024

/* Beyond this size of picture, the lesion network sees it halved, nearer the size that it knows. */
#define MOST_NETWORK_SIZE 400

/* A typical box is analysed at this size at level 2, or at half of it for each level below. */
#define USUAL_BOX_SIZE 56.0
#define LEAST_BOX_SIZE 12 /* at level 0, boxes from this size are not enlarged */
#define SPECK_SIZE 16 /* pixels */

/* Below this score, the defaults seek something else than the labels show. */
#define LEAST_DEFAULTS_SCORE 0.1

/* From this one, labels that are too few to score the trees have nothing to teach. */
#define FITTING_DEFAULTS_SCORE 0.9
#define LEAST_LOSS 0.01

/* Two members learn labels better than one, and between them they see every picture. Finding
 * objects takes all the trees that there is time for, so those go to one. A small set has a member
 * for each fold, so that every picture counts towards the score. */
#define N_LABEL_MEMBERS 2
#define N_FOLDS(n_members) ((n_members) > 1 ? 5 : 10)
#define SMALL_SET 20 /* pictures that show a target */

/* With fewer pictures that show a target, none can be spared. */
#define FEWEST_TO_HOLD_OUT 4

#define FEWEST_TREES 8

int
ags_training_count_trees (const AgsTraining *training, int usual)
{
  return MAX (usual * MIN (training->effort, 1), FEWEST_TREES);
}

void
ags_training_progress (const AgsTraining *training, double share)
{
  if (training->options->progress)
    training->options->progress (share, training->options->progress_data);
}

static gboolean
fail_empty_class (const char *name, GError **error)
{
  g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
      "the class \"%s\" is empty: no usable picture shows it", name);
  return FALSE;
}

static gboolean
check_examples (
    const GArray *examples, const GPtrArray *classes, gboolean with_leaf, GError **error)
{
  gboolean has_background = FALSE, has_leaf = FALSE, has_class[AGS_MAX_CLASSES] = { 0 };

  for (guint i = 0; i < examples->len; i++) {
    const AgsExample *example = &g_array_index (examples, AgsExample, i);

    has_background |= example->has_background;
    has_leaf |= example->has_leaf;
    for (guint c = 0; c < classes->len; c++)
      has_class[c] |= example->has_class[c];
  }
  if (classes->len == 0) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
        "the labels are all empty, so there is no target to learn");
    return FALSE;
  }
  for (guint c = 0; c < classes->len; c++)
    if (!has_class[c])
      return fail_empty_class (classes->pdata[c], error);
  if (with_leaf && !has_leaf)
    return fail_empty_class (AGS_LEAF_CLASS, error);
  if (!has_background)
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
        "no pixel is labelled as background, so there is nothing to tell the targets from");
  return has_background;
}

/* Whether every kind of label in an example is also in one outside the @fold. */
static gboolean
can_spare (const AgsTraining *training, const int *held_out_of, int index, int fold)
{
  const AgsExample *spared = &training->examples[index];

  for (int c = -1; c < training->n_classes; c++) {
    gboolean covered = c < 0 ? !spared->has_background : !spared->has_class[c];

    for (int i = 0; i < training->n_examples && !covered; i++) {
      const AgsExample *other = &training->examples[i];

      covered = i != index && held_out_of[i] != fold &&
          (c < 0 ? other->has_background : other->has_class[c]);
    }
    if (!covered)
      return FALSE;
  }
  return TRUE;
}

static int
count_with_targets (const AgsTraining *training)
{
  int count = 0;

  for (int i = 0; i < training->n_examples; i++)
    count += training->examples[i].thickness > 0;
  return count;
}

static int
count_members (const AgsTraining *training)
{
  int n_with_targets = count_with_targets (training);

  if (training->options->recipe != AGS_RECIPE_CONTEXT)
    return 1;
  if (n_with_targets >= FEWEST_TO_HOLD_OUT && n_with_targets < SMALL_SET)
    return N_FOLDS (N_LABEL_MEMBERS);
  return training->examples[0].boxes ? 1 : N_LABEL_MEMBERS;
}

/* Deals the pictures with targets, and then those without, to the folds in turn. Each member is
 * denied one fold. Returns how many are held out. */
static int
hold_out (const AgsTraining *training, int *held_out_of)
{
  int count = 0, dealt = 0;

  for (int i = 0; i < training->n_examples; i++)
    held_out_of[i] = -1;
  if (count_with_targets (training) < FEWEST_TO_HOLD_OUT)
    return 0;

  for (int empty = 0; empty < 2; empty++) {
    for (int i = 0; i < training->n_examples; i++) {
      if ((training->examples[i].thickness == 0) != empty)
        continue;

      int fold = dealt++ % N_FOLDS (training->n_members);

      if (fold < training->n_members && can_spare (training, held_out_of, i, fold)) {
        held_out_of[i] = fold;
        count++;
      }
    }
  }
  return count;
}

/* Of the pictures as they were given, or as they are kept. */
static double
median_size (const AgsTraining *training, gboolean given)
{
  g_autoptr (GArray) sizes = g_array_new (FALSE, FALSE, sizeof (double));

  for (int i = 0; i < training->n_examples; i++) {
    const AgsExample *example = &training->examples[i];
    double size = sqrt (
        given ? example->width * example->height : example->rgb->width * example->rgb->height);

    g_array_append_val (sizes, size);
  }
  return ags_median (sizes);
}

static double
median_thickness (const AgsTraining *training)
{
  g_autoptr (GArray) thicknesses = g_array_new (FALSE, FALSE, sizeof (double));

  for (int i = 0; i < training->n_examples; i++)
    if (training->examples[i].thickness > 0)
      g_array_append_val (thicknesses, training->examples[i].thickness);
  return ags_median (thicknesses);
}

/* Small boxes are scored at a finer level, since enlarging them adds time and no detail. */
static void
scale_for_boxes (AgsTraining *training, AgsCascade *cascade)
{
  double size = median_size (training, FALSE), thickness = median_thickness (training);
  AgsObjectScale scale = { 2, USUAL_BOX_SIZE };

  while (scale.level > 0 && scale.usual_size > AGS_MAX_ENLARGEMENT * thickness * size)
    scale = (AgsObjectScale){ scale.level - 1, scale.usual_size / 2 };
  if (scale.level == 0)
    scale.usual_size = MAX (thickness * size, LEAST_BOX_SIZE);
  cascade->objects = scale;
  cascade->backbone.level = MAX (scale.level - 1, 0);
  training->working_size =
      MIN (MIN (scale.usual_size / thickness, size * AGS_MAX_ENLARGEMENT), AGS_MAX_WORKING_SIZE);
  training->has_specks = thickness * median_size (training, TRUE) < SPECK_SIZE;
}

static void
scale_for_labels (AgsTraining *training, AgsCascade *cascade)
{
  double suited = USUAL_THICKNESS / median_thickness (training);

  training->working_size =
      MIN (CLAMP (suited, LEAST_WORKING_SIZE, MOST_WORKING_SIZE), median_size (training, FALSE));
  cascade->backbone.level = training->working_size > MOST_NETWORK_SIZE;
}

static gboolean
train_cascade (AgsTraining *training, AgsForest *forest, gboolean with_leaf, AgsBaseline *baseline,
    GError **error)
{
  AgsModel *network = forest->finds_objects
      ? ags_model_load_bundled (&ags_fruit_backbone_kind, ags_fruit_stage.bundled_model, error)
      : ags_model_load_bundled (&ags_lesion_backbone_kind, ags_evidence_stage.bundled_model, error);

  if (!network)
    return FALSE;

  AgsCascade *cascade = forest->cascade =
      ags_cascade_new (ags_count_heads (forest->n_classes), training->n_members);

  cascade->backbone =
      (AgsBackbone){ network, 0, AGS_NO_MAP, with_leaf ? AGS_MAP_LEAF : AGS_NO_MAP };
  training->network = network;
  (forest->finds_objects ? scale_for_boxes : scale_for_labels) (training, cascade);
  *baseline = ags_score_defaults (training);
  if (!forest->finds_objects && baseline->score >= LEAST_DEFAULTS_SCORE)
    cascade->backbone.target_prior =
        baseline->defaults == AGS_DEFAULTS_PEST ? AGS_MAP_PEST : AGS_MAP_LESION;
  ags_cascade_train (training, cascade, median_thickness (training) * training->working_size);
  return TRUE;
}

static void
train_published (AgsTraining *training, AgsForest *forest)
{
  double size = median_size (training, FALSE);

  training->working_size =
      size < median_size (training, TRUE) ? MIN (size, AGS_MAX_WORKING_SIZE) : 0;
  forest->bagging = ags_bagging_train (training);
}

/* A large set speaks for its crop, so there the trees need only not lose. */
static gboolean
prefers_defaults (const AgsTraining *training, const AgsTrainingReport *report)
{
  double score = isnan (report->detection_f1) ? report->mean_iou : report->detection_f1;

  return !report->helped && report->defaults_score >= LEAST_DEFAULTS_SCORE &&
      (count_with_targets (training) < SMALL_SET || score < report->defaults_score - LEAST_LOSS);
}

AgsModel *
ags_forest_train (AgsContext *context, const AgsTrainingSet *set, const AgsTrainingOptions *options,
    AgsTrainingReport *report, GError **error)
{
  g_autoptr (GArray) examples = g_array_new (FALSE, FALSE, sizeof (AgsExample));
  g_autoptr (GPtrArray) classes = g_ptr_array_new ();

  for (int i = 0; i < set->n_pictures; i++)
    if (set->examples[i].rgb && (set->examples[i].has_background || set->examples[i].thickness > 0))
      g_array_append_val (examples, set->examples[i]);

  gboolean boxes = examples->len && g_array_index (examples, AgsExample, 0).boxes;
  gboolean published = options->recipe != AGS_RECIPE_CONTEXT, with_leaf = set->leaf_label && !boxes;

  for (int c = 0; c < set->n_classes; c++)
    if (!with_leaf || c + 1 != set->leaf_label)
      g_ptr_array_add (classes, set->classes[c]);
  if (!check_examples (examples, classes, with_leaf, error))
    return NULL;

  g_autoptr (GRand) random = g_rand_new_with_seed (options->seed);
  g_autofree int *held_out_of = g_new (int, examples->len);
  AgsTraining training = { context, options, random, classes->len, examples->len,
    (AgsExample *) examples->data, .held_out_of = held_out_of,
    .effort = options->effort > 0 ? MIN (options->effort, AGS_MAX_EFFORT) : 1 };
  g_autoptr (AgsForest) forest = g_new (AgsForest, 1);
  g_auto (AgsBaseline) baseline = { 0 };

  *forest = (AgsForest){
    .n_classes = classes->len, .finds_objects = !published && boxes, .thresholds = { 0.5, 0.5 }
  };
  training.n_members = count_members (&training);
  training.n_held_out = hold_out (&training, held_out_of);
  *report = (AgsTrainingReport){ training.n_held_out, 0.5, NAN, NAN, NAN, .defaults_score = NAN };

  if (published)
    train_published (&training, forest);
  else if (!train_cascade (&training, forest, with_leaf, &baseline, error))
    return NULL;
  forest->working_size = training.working_size;

  /* The held-out pictures are scored as they are kept, and users' pictures as they were given. */
  forest->trained_size = median_size (&training, FALSE);
  if (report->n_held_out)
    ags_forest_calibrate (&training, &baseline, forest, report);
  forest->trained_size = median_size (&training, TRUE);

  if (!report->n_held_out && baseline.score >= FITTING_DEFAULTS_SCORE)
    report->defaults_score = baseline.score;

  /* The defaults cannot tell classes apart, nor follow the user's leaves. */
  report->uses_defaults = set->n_classes == 1 && prefers_defaults (&training, report);
  forest->defaults = report->uses_defaults ? baseline.defaults : AGS_DEFAULTS_NONE;

  g_ptr_array_add (classes, NULL);
  return ags_model_new (&ags_forest_kind, (const char *const *) classes->pdata, options->credit,
      options->licence, ags_forest_to_variant (forest), error);
}
