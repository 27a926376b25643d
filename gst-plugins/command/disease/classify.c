#include "batch/batch.h"
#include "cli/cli.h"
#include "commands.h"
#include "disease/confusion.h"
#include "disease/leaf-set.h"
#include "pictures/listing.h"

#include "methods/disease-svm/classifier.h"
#include <agriseg/disease.h>

typedef struct {
  GHashTable *folders; /* whose names are true classes, as whole paths */
  Confusion confusion;
} Marking;

static void
describe (const AgsFindings *findings, GString *line)
{
  if (findings->leaves->len == 0)
    g_string_append (line, "no leaf");
  for (guint i = 0; i < findings->leaves->len; i++) {
    AgsDiagnosis disease = g_array_index (findings->leaves, AgsLeaf, i).disease;

    if (disease.label)
      g_string_append_printf (line, "%s%s %.2f", i ? ", " : "", disease.label, disease.confidence);
  }
}

static void
mark_picture (gpointer data, const char *path, const AgsFindings *findings)
{
  Marking *marking = data;
  g_autofree char *whole = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (whole), *truth = class_of_folder (folder);
  const char *label =
      findings->leaves->len ? g_array_index (findings->leaves, AgsLeaf, 0).disease.label : NULL;
  int answer = label ? find_class (marking->confusion.classes, label) : -1;

  if (g_hash_table_contains (marking->folders, folder))
    confusion_add (&marking->confusion, truth, answer < 0 ? marking->confusion.n_classes : answer);
}

static gboolean
names_a_class (const char *folder, const AgsModel *model)
{
  g_autofree char *name = class_of_folder (folder);

  return find_class (model->classes, name) >= 0;
}

/* A folder's subfolders are read if one is named after a class, or if it has nothing else. */
static void
add_input (GStrvBuilder *inputs, const char *path, gboolean recursive, const AgsModel *model,
    GHashTable *class_folders)
{
  g_autoptr (GPtrArray) folders = list_class_folders (path, NULL);
  g_autoptr (GPtrArray) files = list_folder (path, path_is_media_file, NULL);
  gboolean opens = folders && files && folders->len > 0 && files->len == 0;

  if (!opens || recursive)
    g_strv_builder_add (inputs, path);
  if (!folders)
    return;
  if (names_a_class (path, model))
    g_hash_table_add (class_folders, g_canonicalize_filename (path, NULL));
  for (guint i = 0; i < folders->len; i++)
    opens |= names_a_class (folders->pdata[i], model);
  for (guint i = 0; opens && i < folders->len; i++) {
    if (!recursive)
      g_strv_builder_add (inputs, folders->pdata[i]);
    g_hash_table_add (class_folders, g_canonicalize_filename (folders->pdata[i], NULL));
  }
}

static int
classify (BatchOptions *options, const char *method, const AgsModel *model)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) inputs = g_strv_builder_new ();
  g_auto (GStrv) given = g_steal_pointer (&options->inputs);
  Marking marking = { folders };

  for (char **path = given; path && *path; path++)
    add_input (inputs, *path, options->recursive, model, folders);
  options->inputs = given ? g_strv_builder_end (inputs) : NULL;
  options->watch = mark_picture;
  options->watch_data = &marking;
  confusion_init (&marking.confusion, model->classes);

  int status = batch_run (options, method, "seg-regions ! disease-svm", describe);

  confusion_print (&marking.confusion, "Accuracy");
  confusion_clear (&marking.confusion);
  return status;
}

int
command_classify (int argc, char **argv)
{
  g_auto (BatchOptions) options = { 0 };
  g_autofree char *method = NULL;
  const GOptionEntry entries[] = {
    METHOD_OPTION_ENTRY (method),
    BATCH_OPTION_ENTRIES (options),
    { 0 },
  };
  const Usage usage = {
    "INPUT...",
    "Names each leaf's disease; without --model, of citrus. An INPUT is a picture, a folder, a "
    "video, a URI or a camera. For a folder with a folder for each class, it prints the accuracy.",
    "  agriseg classify leaf.jpg\n"
    "  agriseg classify --model millet.model --csv diseases.csv --annotated checked photos\n"
    "  agriseg classify --model millet.model millet-test\n",
    { entries },
  };
  g_autoptr (GError) error = NULL;

  if (!cli_parse (&usage, argc, argv))
    return EXIT_USAGE;

  g_autoptr (AgsModel) model =
      ags_stage_load_model (&ags_disease_stage, options.chain.model, &error);

  if (!model)
    return cli_fail ("%s", error->message);
  return classify (
      &options, method ? method : method_for_recipe (ags_classifier_info (model)->recipe), model);
}
