#include "cli/claims.h"
#include "cli/cli.h"
#include "cli/model-output.h"
#include "cli/progress.h"
#include "cli/workers.h"
#include "commands.h"
#include "labels/labels.h"
#include "pictures/listing.h"

#include <agriseg/forest.h>

#include <unistd.h>

typedef struct {
  LabelOptions labels;
  ModelOutput output;
  char *preset, *features;
  int seed, effort, jobs;
} Options;

static void
options_clear (Options *options)
{
  label_options_clear (&options->labels);
  model_output_clear (&options->output);
  g_free (options->preset);
  g_free (options->features);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
parse_recipe (const Options *options, AgsRecipe *recipe)
{
  AgsPreset preset;

  if (!cli_parse_preset (options->preset, &preset))
    return FALSE;
  if (!options->features)
    *recipe = preset == AGS_PRESET_PUBLISHED ? AGS_RECIPE_PUBLISHED : AGS_RECIPE_CONTEXT;
  else if (preset != AGS_PRESET_PUBLISHED)
    return !cli_usage_error ("--features needs --preset published");
  else if (g_str_equal (options->features, "colour"))
    *recipe = AGS_RECIPE_PUBLISHED_COLOUR;
  else if (g_str_equal (options->features, "texture"))
    *recipe = AGS_RECIPE_PUBLISHED_TEXTURE;
  else
    return !cli_usage_error ("--features is colour or texture, not \"%s\"", options->features);
  return TRUE;
}

static gboolean
parse_options (Options *options, AgsRecipe *recipe, int argc, char **argv)
{
  const GOptionEntry entries[] = {
    LABEL_OPTION_ENTRIES (options->labels),
    MODEL_OUTPUT_ENTRIES (options->output),
    { "preset", 0, 0, G_OPTION_ARG_FILENAME, &options->preset,
        "published: the paper's eight features and 200 trees", "NAME" },
    { "features", 0, 0, G_OPTION_ARG_FILENAME, &options->features,
        "With that preset, only its colour or only its texture features", "KIND" },
    { "effort", 0, 0, G_OPTION_ARG_INT, &options->effort,
        "How long to train, as a share of the usual (default: 100)", "PERCENT" },
    { "seed", 0, 0, G_OPTION_ARG_INT, &options->seed, "Seed of the random numbers", "N" },
    JOBS_OPTION_ENTRY (options->jobs),
    { 0 },
  };
  const Usage usage = {
    "--images DIR (--masks PATH | --boxes PATH) -o MODEL",
    "Trains a model for pixel-rf and greenapple-rf on labelled pictures.",
    "  agriseg train --images photos --masks masks --classes lesion -o blight.model\n"
    "  agriseg train --images orchard --boxes orchard.coco.json -o pears.model\n",
    { entries },
  };

  if (!cli_parse (&usage, argc, argv) || !label_options_check (&options->labels) ||
      !parse_recipe (options, recipe) || !model_output_settle (&options->output))
    return FALSE;
  if (options->effort < 1 || options->effort > 100 * AGS_MAX_EFFORT)
    return !cli_usage_error ("--effort is from 1 to %d", 100 * AGS_MAX_EFFORT);
  return cli_check_jobs (options->jobs);
}

static gboolean
check_output (const char *output, const LabelSet *labels, GError **error)
{
  g_autoptr (Claims) claims = claims_new ();

  label_set_claim_inputs (labels, claims);
  return claims_add_output (claims, output, error);
}

typedef struct {
  const LabelSet *labels;
  AgsTrainingSet *set;
} Loading;

/* Returns the error, if any. */
static gpointer
load_picture (gpointer data, int worker, guint index)
{
  const Loading *loading = data;
  GError *error = NULL;
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (LabelledPicture) picture = label_set_load (loading->labels, index, context, &error);

  if (picture && loading->labels->only_boxes)
    ags_training_set_put_boxes (loading->set, index, &picture->frame,
        (const AgsBox *) picture->boxes->data, picture->boxes->len);
  else if (picture)
    ags_training_set_put_labels (loading->set, index, &picture->frame, picture->labels);
  return error;
}

static void
count_picture (gpointer data, guint index, gpointer result)
{
  g_autoptr (GError) error = result;

  if (error)
    cli_fail ("%s", error->message);
  progress_advance (1);
}

/* A log that is no terminal gets a line for each quarter. */
static void
show_progress (double share, gpointer data)
{
  int *quarters = data;

  progress_set ("Training", share);
  if ((int) (4 * share) > *quarters && !isatty (STDERR_FILENO))
    cli_say ("Training: %d%%", (int) (100 * share));
  *quarters = 4 * share;
}

static void
print_comparison (const AgsTrainingReport *report)
{
  gboolean boxes = !isnan (report->detection_f1);
  const char *method = boxes ? "fruit-segment" : "lesion-segment";

  cli_say ("Untrained, %s scores %s %.3f on the same pictures", method,
      boxes ? "detection F1" : "mean IoU", report->defaults_score);
  if (report->uses_defaults)
    cli_say ("Training has not clearly helped, so the model gives the results of %s. "
             "Label more pictures, above all those that it gets wrong",
        method);
  else if (!report->helped)
    cli_say ("Training has not clearly helped. Label more pictures");
}

static void
print_report (const AgsTrainingReport *report)
{
  if (report->n_held_out == 0)
    cli_say ("Too few pictures show a target to hold any out, so there is no score");
  else if (isnan (report->detection_f1))
    cli_say ("Held-out pictures: %d, mean IoU %.3f, pixel F1 %.3f, at threshold %.2f",
        report->n_held_out, report->mean_iou, report->pixel_f1, report->threshold);
  else
    cli_say ("Held-out pictures: %d, detection F1 %.3f by %s, at threshold %.2f",
        report->n_held_out, report->detection_f1, report->by_centroid ? "centroid" : "overlap",
        report->threshold);
  if (!isnan (report->defaults_score))
    print_comparison (report);
}

static int
train (const Options *options, AgsRecipe recipe, const LabelSet *labels)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsContext) context = ags_context_new (cli_cores (options->jobs));
  g_autoptr (AgsTrainingSet) set =
      ags_training_set_new ((const char *const *) labels->classes, labels->paths->len);
  g_autofree char *classes = g_strjoinv (", ", labels->classes);
  AgsTrainingOptions training = { recipe, options->seed, options->effort / 100.0,
    options->output.credit, options->output.licence, show_progress, &(int){ 0 } };
  AgsTrainingReport report;

  if (labels->n_classes > 0)
    cli_say ("Learning %s from %u pictures", classes, labels->paths->len);
  progress_begin ("Reading", labels->paths->len);
  work_in_order (&(Work){ load_picture, count_picture, &(Loading){ labels, set } }, 0,
      labels->paths->len, ags_context_get_threads (context));

  g_autoptr (AgsModel) model = ags_forest_train (context, set, &training, &report, &error);

  progress_end ();
  if (!model)
    return cli_fail ("%s: %s", label_options_path (&options->labels), error->message);
  if (!model_output_save (&options->output, model, &error))
    return cli_fail ("%s", error->message);
  print_report (&report);
  cli_say ("Saved %s", options->output.path);
  return cli_status ();
}

int
command_train (int argc, char **argv)
{
  g_auto (Options) options = { .labels.use = LABELS_TO_TRAIN, .effort = 100 };
  g_autoptr (GError) error = NULL;
  AgsRecipe recipe = AGS_RECIPE_CONTEXT;

  if (!parse_options (&options, &recipe, argc, argv))
    return EXIT_USAGE;

  g_autoptr (LabelSet) labels = label_set_open (&options.labels, &error);

  if (!labels)
    return cli_fail ("%s", error->message);
  if (!check_output (options.output.path, labels, &error))
    return claims_refuse (error);
  return train (&options, recipe, labels);
}
