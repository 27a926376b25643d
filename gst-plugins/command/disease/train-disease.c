#include "cli/claims.h"
#include "cli/cli.h"
#include "cli/model-output.h"
#include "cli/progress.h"
#include "commands.h"
#include "disease/confusion.h"
#include "disease/leaf-set.h"
#include "pictures/listing.h"

typedef struct {
  char **folders;
  ModelOutput output;
  char *preset, *search, *method;
  int seed;
  ChainOptions chain;
} Options;

static void
options_clear (Options *options)
{
  g_strfreev (options->folders);
  model_output_clear (&options->output);
  g_free (options->preset);
  g_free (options->search);
  g_free (options->method);
  chain_options_clear (&options->chain);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
parse_search (const char *name, AgsSearchMethod *method)
{
  for (const GEnumValue *choice = ags_search_choices.values; name && choice->value_nick; choice++) {
    if (g_str_equal (name, choice->value_nick)) {
      *method = choice->value;
      return TRUE;
    }
  }
  return !name || !cli_usage_error ("--search is cuckoo, grid or bee, not \"%s\"", name);
}

static void
show_progress (gpointer data, int done, int total)
{
  if (done < total - 1)
    cli_say ("Selecting, tuning and training without fold %d of %d", done + 1, total - 1);
  else if (done < total)
    cli_say ("Selecting, tuning and training on all the leaves");
  progress_set ("Training", (double) done / total);
}

static void
print_choices (const AgsClassifierInfo *info)
{
  g_autoptr (GString) groups = g_string_new (NULL);
  g_autofree char *last = NULL;

  for (int i = 0; i < info->n_chosen; i++) {
    char *group = ags_leaf_recipe_group (info->recipe, (int) info->chosen[i]);

    if (g_strcmp0 (group, last) != 0)
      g_string_append_printf (groups, "%s%s", last ? ", " : "", group);
    g_free (last);
    last = group;
  }
  cli_say ("Chosen features, %d of %d: %s\nC = %.4g, gamma = %.4g", info->n_chosen,
      info->recipe->n_features, groups->str, info->cost, info->gamma);
}

static int
train (const Options *options, const AgsClassifierParams *params, const AgsLeafRecipe *recipe,
    const LeafSet *set)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsContext) context = ags_context_new (cli_cores (options->chain.jobs));
  AgsSamples samples = { (int) set->paths->len, recipe->n_features,
    (int) g_strv_length (set->classes), (float *) set->features->data, (int *) set->labels->data };
  g_autofree int *held_out = g_new0 (int, samples.count);
  AgsClassifierJob job = { context, params, recipe, &samples, (const char *const *) set->classes,
    options->output.credit, options->output.licence, show_progress };
  g_autoptr (AgsModel) model = ags_classifier_train (&job, held_out, &error);
  g_auto (Confusion) confusion = { 0 };

  progress_end ();
  if (!model || !model_output_save (&options->output, model, &error))
    return cli_fail ("%s", error->message);

  print_choices (ags_classifier_info (model));
  confusion_init (&confusion, set->classes);
  for (int i = 0; i < samples.count; i++)
    confusion_add (&confusion, set->classes[samples.classes[i]], held_out[i]);
  confusion_print (&confusion, "Cross-validated accuracy");
  cli_say ("Saved %s", options->output.path);
  return cli_status ();
}

int
command_train_disease (int argc, char **argv)
{
  g_auto (Options) options = { 0 };
  const GOptionEntry entries[] = {
    MODEL_OUTPUT_ENTRIES (options.output),
    { "preset", 0, 0, G_OPTION_ARG_FILENAME, &options.preset,
        "published: the paper's segmenter, features and constants", "NAME" },
    { "search", 0, 0, G_OPTION_ARG_FILENAME, &options.search,
        "How to tune C and gamma: cuckoo (the default), grid or bee", "NAME" },
    { "seed", 0, 0, G_OPTION_ARG_INT, &options.seed, "Seed of the folds and searches", "N" },
    LEAF_SET_OPTION_ENTRIES (options.method, options.chain),
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.folders },
    { 0 },
  };
  const Usage usage = {
    "DIR -o MODEL",
    "Trains a model that names diseases. DIR holds a folder for each class, with pictures of one "
    "leaf each.",
    "  agriseg train-disease millet -o millet.model\n"
    "  agriseg train-disease millet --preset published --search grid -o paper.model\n",
    { entries },
  };
  AgsPreset preset;
  AgsClassifierParams params;
  g_auto (LeafSet) set = { 0 };
  g_autoptr (GError) error = NULL;

  if (!cli_parse (&usage, argc, argv) || !cli_parse_preset (options.preset, &preset))
    return EXIT_USAGE;
  ags_params_init (ags_classifier_params, &params, preset);
  params.seed = options.seed;
  if (!parse_search (options.search, &params.tuning.search))
    return EXIT_USAGE;
  if (!options.folders || options.folders[1])
    return cli_usage_error ("give one folder, which holds a folder for each class");
  if (!model_output_settle (&options.output))
    return EXIT_USAGE;
  if (!leaf_set_list (&set, options.folders[0], &error))
    return cli_fail ("%s", error->message);

  g_autoptr (Claims) claims = claims_new ();

  if (!claims_add_output (claims, options.output.path, &error))
    return claims_refuse (error);

  cli_say ("Describing the leaves in %u pictures", set.paths->len);

  int status = leaf_set_describe (&set, ags_leaf_recipe (preset), options.method, &options.chain);

  return status == EXIT_DONE ? train (&options, &params, ags_leaf_recipe (preset), &set) : status;
}
