#include "eval/evaluation.h"

#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/workers.h"

#include <time.h>

/* Of one picture. */
typedef struct {
  GError *error;
  GArray *scores; /* for each method, the overall score and then those of the classes */
} Outcome;

Evaluation *
evaluation_new (const LabelSet *set, char **methods, const ChainOptions *options, GError **error)
{
  g_autoptr (Evaluation) evaluation = g_new (Evaluation, 1);
  guint n_workers = MIN ((guint) cli_cores (options->jobs), set->paths->len);
  const char *model_method = chain_default_method (options);
  gboolean has_model_method = g_strv_contains ((const char **) methods, model_method);

  *evaluation = (Evaluation){ set, ags_context_new (1), g_new0 (Method, g_strv_length (methods)), 0,
    g_array_new (FALSE, FALSE, sizeof (guint)) };
  for (; *methods; methods++) {
    ChainOptions own = *options;
    Method *method = &evaluation->methods[evaluation->n_methods++];

    *method = (Method){ g_strdup (*methods), NULL, scores_new (),
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };
    for (int c = 0; set->n_classes > 1 && c < set->n_classes; c++)
      g_ptr_array_add (method->class_scores, scores_new ());
    /* Beside the method that needs the model, one with a model of its own keeps that. */
    if (has_model_method && !g_str_equal (*methods, model_method))
      own.model = NULL;
    /* The time is one thread's, whatever --set says. */
    own.pins_threads = TRUE;
    method->feeds = chains_start (method->name, EVALUATION_TAIL, &own, n_workers, 1, error);
    if (!method->feeds)
      return NULL;
  }
  return g_steal_pointer (&evaluation);
}

void
evaluation_free (Evaluation *evaluation)
{
  for (guint i = 0; i < evaluation->n_methods; i++) {
    g_free (evaluation->methods[i].name);
    g_clear_pointer (&evaluation->methods[i].feeds, g_ptr_array_unref);
    g_array_unref (evaluation->methods[i].scores);
    g_ptr_array_unref (evaluation->methods[i].class_scores);
  }
  g_free (evaluation->methods);
  g_array_unref (evaluation->scored);
  ags_context_unref (evaluation->context);
  g_free (evaluation);
}

static double
thread_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void
score_result (const Evaluation *evaluation, const LabelledPicture *truth, const Result *result,
    Score *overall, Score *classes)
{
  const LabelSet *set = evaluation->set;
  g_autoptr (AgsPlane) mask = set->only_boxes ? NULL : result_mask (result, evaluation->context);

  *overall = mask ? score_mask (set, truth, mask)
                  : score_regions (truth->boxes, result->analysis->findings->regions);
  if (classes && mask)
    score_mask_classes (set, truth->labels, result->analysis, mask, classes);
  else if (classes)
    score_region_classes (set, truth->boxes, result->analysis, classes);
}

static gpointer
score_picture (gpointer data, int worker, guint index)
{
  const Evaluation *evaluation = data;
  const LabelSet *set = evaluation->set;
  Outcome *outcome = g_new0 (Outcome, 1);
  g_autoptr (LabelledPicture) truth =
      label_set_load (set, index, evaluation->context, &outcome->error);
  guint n_classes = evaluation->methods[0].class_scores->len;

  outcome->scores = g_array_set_size (scores_new (), evaluation->n_methods * (1 + n_classes));
  for (guint m = 0; truth && m < evaluation->n_methods; m++) {
    const Method *method = &evaluation->methods[m];
    g_auto (Result) result = { 0 };
    double start = thread_milliseconds ();

    if (!analyse_picture (method->feeds->pdata[worker], truth->picture, set->paths->pdata[index],
            &result, &outcome->error))
      break;

    double milliseconds = thread_milliseconds () - start;
    Score *scores = &g_array_index (outcome->scores, Score, (gsize) m * (1 + n_classes));

    score_result (evaluation, truth, &result, scores, n_classes ? scores + 1 : NULL);
    scores->milliseconds = milliseconds;
  }
  return outcome;
}

static void
move_score (Score *score, GArray *scores)
{
  g_array_append_vals (scores, score, 1);
  *score = (Score){ 0 };
}

static void
keep_scores (gpointer data, guint index, gpointer result)
{
  Evaluation *evaluation = data;
  g_autofree Outcome *outcome = result;
  g_autoptr (GError) error = outcome->error;
  g_autoptr (GArray) scores = outcome->scores;
  Score *next = (Score *) scores->data;

  if (error && !work_is_stopping ())
    cli_fail ("%s", error->message);
  if (error && error_is_fatal (error))
    work_stop ();
  if (!error)
    g_array_append_val (evaluation->scored, index);
  for (guint m = 0; !error && m < evaluation->n_methods; m++) {
    Method *method = &evaluation->methods[m];

    move_score (next++, method->scores);
    for (guint c = 0; c < method->class_scores->len; c++)
      move_score (next++, method->class_scores->pdata[c]);
  }
  ags_context_trim (evaluation->context);
  progress_advance (1);
}

gboolean
evaluation_run (Evaluation *evaluation)
{
  guint count = evaluation->set->paths->len;

  progress_begin ("Scoring", count);
  work_in_order (&(Work){ score_picture, keep_scores, evaluation }, 0, count,
      evaluation->methods[0].feeds->len);
  progress_end ();
  return !work_is_stopping () && evaluation->scored->len;
}

const char *
evaluation_picture (const Evaluation *evaluation, guint nth)
{
  return evaluation->set->paths->pdata[g_array_index (evaluation->scored, guint, nth)];
}
