/* Checks a training set, holds some of it out, and settles the size at which to work. */
#include "learn/forest/instances.h"
#include "methods/forest/training.h"

/* Targets are analysed at about this thickness in pixels, within these sizes of picture. */
#define USUAL_THICKNESS 6.0
#define LEAST_WORKING_SIZE 256
#define MOST_WORKING_SIZE 1024

/* Two members learn labels better than one, and between them they see every picture. Finding
 * objects takes all the trees that there is time for, so those go to one. */
#define N_LABEL_MEMBERS 2
#define N_FOLDS(n_members) ((n_members) > 1 ? 5 : 10)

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
check_examples (const AgsTrainingSet *set, const GArray *examples, GError **error)
{
  gboolean has_background = FALSE, has_class[AGS_MAX_CLASSES] = { 0 };

  for (guint i = 0; i < examples->len; i++) {
    const AgsExample *example = &g_array_index (examples, AgsExample, i);

    has_background |= example->has_background;
    for (int c = 0; c < set->n_classes; c++)
      has_class[c] |= example->has_class[c];
  }
  if (set->n_classes == 0) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
        "the labels are all empty, so there is no target to learn");
    return FALSE;
  }
  for (int c = 0; c < set->n_classes; c++) {
    if (!has_class[c]) {
      g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
          "the class \"%s\" is empty: no usable picture shows it", set->classes[c]);
      return FALSE;
    }
  }
  if (!has_background)
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_DATA,
        "no pixel is labelled as background, so there is nothing to tell the targets from");
  return has_background;
}

/* Whether every kind of label in an example is also in one that is not held out. */
static gboolean
can_spare (const AgsTraining *training, const int *held_out_of, int index)
{
  const AgsExample *spared = &training->examples[index];

  for (int c = -1; c < training->n_classes; c++) {
    gboolean covered = c < 0 ? !spared->has_background : !spared->has_class[c];

    for (int i = 0; i < training->n_examples && !covered; i++) {
      const AgsExample *other = &training->examples[i];

      covered =
          i != index && held_out_of[i] < 0 && (c < 0 ? other->has_background : other->has_class[c]);
    }
    if (!covered)
      return FALSE;
  }
  return TRUE;
}

/* Deals the pictures with targets, and then those without, to the folds in turn. Each member is
 * denied one fold. Returns how many are held out. */
static int
hold_out (const AgsTraining *training, int *held_out_of)
{
  int n_with_targets = 0, count = 0, dealt = 0;

  for (int i = 0; i < training->n_examples; i++) {
    held_out_of[i] = -1;
    n_with_targets += training->examples[i].thickness > 0;
  }
  if (n_with_targets < FEWEST_TO_HOLD_OUT)
    return 0;

  for (int empty = 0; empty < 2; empty++) {
    for (int i = 0; i < training->n_examples; i++) {
      if ((training->examples[i].thickness == 0) != empty)
        continue;

      int fold = dealt++ % N_FOLDS (training->n_members);

      if (fold < training->n_members && can_spare (training, held_out_of, i)) {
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

/* Returns the thickness of the targets at the working size. */
static double
choose_working_size (const AgsTraining *training, AgsForest *forest)
{
  g_autoptr (GArray) thicknesses = g_array_new (FALSE, FALSE, sizeof (double));

  for (int i = 0; i < training->n_examples; i++)
    if (training->examples[i].thickness > 0)
      g_array_append_val (thicknesses, training->examples[i].thickness);

  double size = median_size (training, FALSE), thickness = ags_median (thicknesses);

  if (training->options->recipe != AGS_RECIPE_CONTEXT)
    forest->working_size = size < median_size (training, TRUE) ? size : 0;
  else if (forest->finds_objects)
    forest->working_size = MIN (AGS_USUAL_SIZE / thickness, size * AGS_MAX_ENLARGEMENT);
  else
    forest->working_size =
        MIN (CLAMP (USUAL_THICKNESS / thickness, LEAST_WORKING_SIZE, MOST_WORKING_SIZE), size);
  forest->working_size = MIN (forest->working_size, AGS_MAX_WORKING_SIZE);
  return thickness * forest->working_size;
}

AgsModel *
ags_forest_train (AgsContext *context, const AgsTrainingSet *set, const AgsTrainingOptions *options,
    AgsTrainingReport *report, GError **error)
{
  g_autoptr (GArray) examples = g_array_new (FALSE, FALSE, sizeof (AgsExample));

  for (int i = 0; i < set->n_pictures; i++)
    if (set->examples[i].rgb && (set->examples[i].has_background || set->examples[i].thickness > 0))
      g_array_append_val (examples, set->examples[i]);
  if (!check_examples (set, examples, error))
    return NULL;

  gboolean published = options->recipe != AGS_RECIPE_CONTEXT;
  gboolean boxes = g_array_index (examples, AgsExample, 0).boxes != NULL;
  g_autoptr (GRand) random = g_rand_new_with_seed (options->seed);
  g_autofree int *held_out_of = g_new (int, examples->len);
  AgsTraining training = { context, options, random, set->n_classes, examples->len,
    (AgsExample *) examples->data, published || boxes ? 1 : N_LABEL_MEMBERS, held_out_of,
    options->effort > 0 ? MIN (options->effort, AGS_MAX_EFFORT) : 1 };
  g_autoptr (AgsForest) forest = g_new (AgsForest, 1);

  *forest = (AgsForest){
    .n_classes = set->n_classes, .finds_objects = !published && boxes, .thresholds = { 0.5, 0.5 }
  };
  *report = (AgsTrainingReport){ hold_out (&training, held_out_of), 0.5, NAN, NAN, NAN };

  double thickness = choose_working_size (&training, forest);

  if (published)
    forest->bagging = ags_bagging_train (&training);
  else
    forest->cascade = ags_cascade_train (&training, forest->working_size, thickness);

  /* The held-out pictures are judged as they are kept, and users' pictures as they were given. */
  forest->trained_size = median_size (&training, FALSE);
  if (report->n_held_out)
    ags_forest_calibrate (&training, forest, report);
  forest->trained_size = median_size (&training, TRUE);

  return ags_model_new (&ags_forest_kind, (const char *const *) set->classes, options->credit,
      options->licence, ags_forest_to_variant (forest), error);
}
