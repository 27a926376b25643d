#include "cli/claims.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/stamps.h"
#include "commands.h"
#include "disease/leaf-set.h"

#include "methods/disease-svm/classifier.h"
#include <agriseg/disease.h>

/* The first three are the model's, and the others need pictures. */
static const char *const outputs[] = { "model", "range", "classes", "features", "pictures" };
#define N_MODEL_OUTPUTS 3

static gboolean
claim_outputs (const char *folder, const char *model, gboolean has_pictures, GError **error)
{
  g_autoptr (Claims) claims = claims_new ();

  claims_add_input (claims, model);
  for (gsize i = 0; i < (has_pictures ? G_N_ELEMENTS (outputs) : N_MODEL_OUTPUTS); i++) {
    g_autofree char *path = g_build_filename (folder, outputs[i], NULL);

    if (!claims_add_output (claims, path, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
write_model (const char *folder, const AgsModel *model, GError **error)
{
  g_autofree char *first = g_build_filename (folder, outputs[0], NULL);

  if (!prepare_output (first, error) || !ags_classifier_export (model, folder, error))
    return FALSE;
  for (gsize i = 0; i < N_MODEL_OUTPUTS; i++) {
    g_autofree char *path = g_build_filename (folder, outputs[i], NULL);

    stamp_file (path, NULL);
  }
  return TRUE;
}

static gboolean
write_features (const char *folder, const AgsModel *model, const LeafSet *set, GError **error)
{
  gsize n_features = ags_classifier_info (model)->recipe->n_features;
  g_autoptr (GString) features = g_string_new (NULL), pictures = g_string_new (NULL);
  g_autofree char *features_path = g_build_filename (folder, "features", NULL);
  g_autofree char *pictures_path = g_build_filename (folder, "pictures", NULL);

  for (guint i = 0; i < set->paths->len; i++) {
    g_autofree char *line = g_strdelimit (g_strdup (set->paths->pdata[i]), "\r\n", ' ');

    ags_classifier_export_features (model,
        find_class (model->classes, set->classes[g_array_index (set->labels, int, i)]),
        &g_array_index (set->features, float, i *n_features), features);
    g_string_append_printf (pictures, "%s\n", line);
  }
  return write_file (features_path, features->str, features->len, error) &&
      write_file (pictures_path, pictures->str, pictures->len, error);
}

int
command_export_libsvm (int argc, char **argv)
{
  g_autofree char *output = NULL, *model_path = NULL, *method = NULL;
  g_auto (GStrv) folders = NULL;
  g_auto (ChainOptions) chain = { 0 };
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The folder to write to", "DIR" },
    { "model", 0, 0, G_OPTION_ARG_FILENAME, &model_path,
        "A model from train-disease (default: citrus)", "FILE" },
    LEAF_SET_OPTION_ENTRIES (method, chain),
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &folders },
    { 0 },
  };
  const Usage usage = {
    "[PICTURES] -o DIR",
    "Writes a disease model and its scaling in libsvm's formats, and the features of a folder of "
    "pictures or of classes.",
    "  agriseg export-libsvm --model millet.model millet-test -o svm\n"
    "  svm-scale -r svm/range svm/features > svm/scaled\n"
    "  svm-predict svm/scaled svm/model svm/labels\n",
    { entries },
  };
  g_autoptr (GError) error = NULL;
  g_auto (LeafSet) set = { 0 };

  if (!cli_parse (&usage, argc, argv))
    return EXIT_USAGE;
  if (!output || (folders && folders[1]))
    return cli_usage_error ("give -o DIR, and at most one folder of pictures");

  g_autoptr (AgsModel) model = ags_stage_load_model (&ags_disease_stage, model_path, &error);

  if (!model || (folders && !leaf_set_list (&set, folders[0], &error)))
    return cli_fail ("%s", error->message);
  if (!claim_outputs (output, model_path, folders != NULL, &error))
    return claims_refuse (error);
  if (!write_model (output, model, &error))
    return cli_fail ("%s", error->message);
  if (model->credit[0] || model->licence[0])
    cli_say ("Training pictures: %s (%s)", model->credit, model->licence);
  if (!folders)
    return EXIT_DONE;

  int status = leaf_set_describe (&set, ags_classifier_info (model)->recipe, method, &chain);

  if (status != EXIT_DONE)
    return status;
  return write_features (output, model, &set, &error) ? (int) cli_status ()
                                                      : cli_fail ("%s", error->message);
}
