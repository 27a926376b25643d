/* Which passes a cascade has, and their training, one after the other. */
#include "learn/forest/pool.h"
#include "learn/forest/views.h"
#include "methods/forest/samples.h"

/* A pass, with the trees of one member. A plan ends with { 0 }. */
typedef struct {
  int level;
  int low, high; /* the log-odds beyond which a pixel is settled */
  int n_features, n_views;
  int n_trees[AGS_HEAD_FIRST_CLASS + 1]; /* per head; the last is for every class */
} Step;

/* The first pass takes the wide view, mostly from the network, for the others to read. */
static const Step for_spots[] = {
  { 3, -8, 8, 448, 500, { [AGS_HEAD_CENTRE] = 120 } },
  { 1, -8, 8, 512, 500, { 160 } },
  { 1, -4, 8, 448, 500, { 180 } },
  { 0, -3, 3, 128, 300, { 60 } },
  { 0 },
};

/* From this thickness at level 0, a target's inside cannot be told without its outline. */
#define BODY_THICKNESS 16

static const Step for_bodies[] = {
  { 3, -8, 8, 448, 600, { [AGS_HEAD_CENTRE] = 200 } },
  { 2, -8, 8, 576, 600, { 240 } },
  { 1, -5, 6, 512, 400, { 200 } },
  { 0, -3, 3, 128, 300, { 60 } },
  { 0 },
};

#define OBJECT_LEVEL (-1) /* the one that suits the objects */

static const Step for_objects[] = {
  { 2, -8, 8, 768, 500, { 400 } },
  { OBJECT_LEVEL, -5, 8, 640, 500, { 300, 400 } },
  { OBJECT_LEVEL, -4, 8, 512, 500, { 0, 400, 120 } },
  { 0 },
};

static const Step for_classes = { 1, -6, 8, 384, 200, { [AGS_HEAD_FIRST_CLASS] = 48 } };
static const Step for_leaf = { 1, -8, 8, 384, 200, { [AGS_HEAD_LEAF] = 100 } };

/* Every head keeps goals for each view, so with many classes memory limits the views. */
#define MAX_HEAD_VIEWS 4000
#define MANY_TREES 300 /* these can afford smaller steps */

/* The steps suit this many members. A small set has more, which share as many trees, and needs
 * fewer views. */
#define USUAL_MEMBERS 2

static void
grow_trees (const AgsTraining *training, AgsCascade *cascade, const Step *step)
{
  const AgsPass *pass = cascade->passes->pdata[cascade->passes->len - 1];
  double share = MIN ((double) USUAL_MEMBERS / cascade->n_members, 1);
  int n_views = ceil (
      MIN (step->n_views * training->effort * share, MAX_HEAD_VIEWS / (double) pass->heads->len));
  g_autoptr (AgsPassSamples) samples =
      ags_pass_samples_new (training, cascade, MAX (n_views, cascade->n_members));

  for (guint h = 0; h < pass->heads->len; h++) {
    const AgsHeadTrees *head = &g_array_index (pass->heads, AgsHeadTrees, h);
    int n_trees = step->n_trees[MIN (head->head, AGS_HEAD_FIRST_CLASS)] * share;
    AgsBoosting boosting = { ags_training_count_trees (training, n_trees),
      n_trees < MANY_TREES ? 0.17 : 0.12, training->effort };

    for (int member = 0; member < cascade->n_members; member++) {
      g_autofree float *weights = ags_pass_samples_weights (samples, h, member);
      AgsGoals goals = { samples->heads[h].values, samples->heads[h].priors, weights };

      ags_boost (
          training->context, &samples->features, &goals, boosting, training->random, head->trees);
    }
  }
}

static void
train_pass (const AgsTraining *training, AgsCascade *cascade, const Step *step)
{
  AgsPass *pass = ags_cascade_add_pass (
      cascade, step->level == OBJECT_LEVEL ? cascade->objects.level : step->level);

  pass->low = AGS_SCORE_EVEN + step->low * AGS_SCORE_PER_LOGIT;
  pass->high = MIN (AGS_SCORE_EVEN + step->high * AGS_SCORE_PER_LOGIT, 255);
  ags_pass_draw_features (
      pass, step->n_features, &cascade->backbone, step->level == 0, training->random);
  for (int head = 0; head < cascade->n_heads; head++)
    if (step->n_trees[MIN (head, AGS_HEAD_FIRST_CLASS)])
      ags_pass_add_head (pass, head);
  grow_trees (training, cascade, step);
  ags_pass_prune (pass);
}

void
ags_cascade_train (const AgsTraining *given, AgsCascade *cascade, double thickness)
{
  g_autoptr (GArray) examples = g_array_new (FALSE, FALSE, sizeof (AgsExample));
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  AgsTraining training = *given;
  const Step *plan = thickness < BODY_THICKNESS ? for_spots : for_bodies;

  for (const Step *step = given->examples[0].boxes ? for_objects : plan; step->n_views; step++)
    g_array_append_vals (steps, step, 1);
  if (given->n_classes > 1)
    g_array_append_vals (steps, &for_classes, 1);
  if (ags_cascade_has_leaf (cascade))
    g_array_append_vals (steps, &for_leaf, 1);

  g_array_set_clear_func (examples, (GDestroyNotify) ags_example_for_views_clear);
  for (int i = 0; i < given->n_examples; i++) {
    AgsExample example =
        ags_example_for_views (given->context, &given->examples[i], given->working_size);

    g_array_append_val (examples, example);
  }
  training.examples = (AgsExample *) examples->data;

  for (guint i = 0; i < steps->len; i++) {
    train_pass (&training, cascade, &g_array_index (steps, Step, i));
    ags_context_trim (training.context);
    ags_training_progress (&training, (i + 1.0) / steps->len);
  }
}
