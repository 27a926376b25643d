/* Which passes a cascade has, and their training, one after the other. */
#include "learn/forest/pool.h"
#include "learn/forest/views.h"
#include "methods/forest/harvest.h"

/* A pass, for one member. A plan ends with { 0 }. */
typedef struct {
  int level;
  int low, high; /* the log-odds beyond which a pixel is settled */
  int n_features, n_views;
  int n_trees[AGS_HEAD_FIRST_CLASS + 1]; /* per head; the last is for every class */
} Step;

/* Detail comes first: passes that begin with the wide view learn the pictures by heart. */
static const Step for_spots[] = {
  { 1, -8, 8, 512, 400, { 140 } },
  { 1, -5, 8, 512, 400, { 180 } },
  { 3, -8, 8, 384, 400, { [AGS_HEAD_CENTRE] = 100 } },
  { 1, -4, 8, 384, 400, { 180 } },
  { 0, -3, 3, 128, 250, { 60 } },
  { 0 },
};

/* From this thickness at level 0, a target's inside cannot be told without its outline. */
#define BODY_THICKNESS 16

static const Step for_bodies[] = {
  { 2, -8, 8, 512, 500, { 200 } },
  { 3, -8, 8, 512, 500, { 120 } },
  { 2, -6, 8, 512, 500, { 200 } },
  { 1, -5, 6, 384, 400, { 200 } },
  { 0, -3, 3, 128, 250, { 60 } },
  { 0 },
};

static const Step for_objects[] = {
  { 2, -8, 8, 768, 600, { 800 } },
  { 2, -5, 8, 768, 600, { 800 } },
  { 2, -4, 8, 768, 600, { 300, 600 } },
  { 2, -3, 8, 512, 600, { 0, 400, 60 } },
  { 0 },
};

static const Step for_classes = { 1, -6, 8, 256, 200, { [AGS_HEAD_FIRST_CLASS] = 48 } };

/* Every head keeps lessons for each view, so with many classes memory limits the views. */
#define MAX_HEAD_VIEWS 4000
#define MANY_TREES 300 /* these can afford smaller steps */

typedef struct {
  const AgsTraining *training;
  AgsCascade *cascade;
  double working_size;
  AgsChannel end_channel; /* of those that the passes so far have made */
  int steps_done, n_steps;
} Course;

static void
train_member (const Course *course, const Step *step, const AgsPass *pass, int member)
{
  const AgsTraining *training = course->training;
  int n_views =
      ceil (MIN (step->n_views * training->effort, MAX_HEAD_VIEWS / (double) pass->heads->len));
  g_autoptr (AgsHarvest) harvest =
      ags_harvest_new (training, course->cascade, member, course->working_size, n_views);

  for (guint h = 0; h < pass->heads->len; h++) {
    const AgsHeadTrees *head = &g_array_index (pass->heads, AgsHeadTrees, h);
    int n_trees = step->n_trees[MIN (head->head, AGS_HEAD_FIRST_CLASS)];
    AgsBoosting boosting = { ags_training_count_trees (training, n_trees),
      n_trees < MANY_TREES ? 0.17 : 0.12, training->effort };

    ags_boost (training->context, &harvest->samples, &harvest->lessons[h], boosting,
        training->random, head->trees);
  }
}

static void
train_pass (Course *course, const Step *step)
{
  AgsCascade *cascade = course->cascade;
  AgsPass *pass = ags_cascade_add_pass (cascade, step->level);

  pass->low = AGS_SCORE_EVEN + step->low * AGS_SCORE_PER_LOGIT;
  pass->high = MIN (AGS_SCORE_EVEN + step->high * AGS_SCORE_PER_LOGIT, 255);
  ags_pass_draw_features (pass, step->n_features, course->end_channel, course->training->random);
  for (int head = 0; head < cascade->n_heads; head++)
    if (step->n_trees[MIN (head, AGS_HEAD_FIRST_CLASS)])
      ags_pass_add_head (pass, head);
  for (int member = 0; member < cascade->n_members; member++) {
    train_member (course, step, pass, member);
    ags_context_trim (course->training->context);
    ags_training_progress (course->training,
        (course->steps_done + (member + 1.0) / cascade->n_members) / course->n_steps);
  }
  ags_pass_prune (pass);
  course->end_channel = MAX (
      course->end_channel, step->n_trees[AGS_HEAD_CENTRE] ? AGS_N_CHANNELS : AGS_CHANNEL_CENTRE);
  course->steps_done++;
}

AgsCascade *
ags_cascade_train (const AgsTraining *given, double working_size, double thickness)
{
  g_autofree AgsExample *examples = g_new (AgsExample, given->n_examples);
  AgsTraining training = *given;
  Course course = { &training,
    ags_cascade_new (ags_count_heads (given->n_classes), given->n_members), working_size,
    AGS_CHANNEL_SCORE, .n_steps = given->n_classes > 1 };
  const Step *plan = thickness < BODY_THICKNESS ? for_spots : for_bodies;

  if (given->examples[0].boxes)
    plan = for_objects;
  for (const Step *step = plan; step->n_views; step++)
    course.n_steps++;
  for (int i = 0; i < given->n_examples; i++)
    examples[i] = ags_example_for_views (given->context, &given->examples[i], working_size);
  training.examples = examples;

  for (const Step *step = plan; step->n_views; step++)
    train_pass (&course, step);
  if (given->n_classes > 1)
    train_pass (&course, &for_classes);

  for (int i = 0; i < given->n_examples; i++) {
    ags_plane_unref (examples[i].rgb);
    g_clear_pointer (&examples[i].labels, ags_plane_unref);
  }
  return course.cascade;
}
