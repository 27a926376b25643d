#include "disease/leaf-set.h"

#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/workers.h"
#include "pictures/listing.h"
#include "pictures/picture.h"
#include "pipeline/result.h"

#include "methods/disease-svm/classifier.h"
#include <agriseg/disease.h>

#define TAIL "seg-regions"

static gboolean
is_class_folder (const char *path)
{
  /* What archivers, file servers and Windows leave beside the user's folders. */
  static const char *const litter[] = { "__MACOSX", "@eaDir", "$RECYCLE.BIN",
    "System Volume Information", "lost+found", NULL };
  g_autofree char *name = g_path_get_basename (path);

  return path_is_folder (path) && !g_strv_contains (litter, name);
}

GPtrArray *
list_class_folders (const char *folder, GError **error)
{
  return list_folder (folder, is_class_folder, error);
}

char *
class_of_folder (const char *folder)
{
  g_autofree char *whole = g_canonicalize_filename (folder, NULL);
  g_autofree char *name = g_path_get_basename (whole);
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  return g_utf8_normalize (valid, -1, G_NORMALIZE_NFC);
}

int
find_class (char *const *classes, const char *name)
{
  for (int c = 0; classes[c]; c++)
    if (g_str_equal (classes[c], name))
      return c;
  return -1;
}

const char *
method_for_recipe (const AgsLeafRecipe *recipe)
{
  return recipe->reads_lesions ? "exg-otsu @preset=published" : DEFAULT_METHOD;
}

gboolean
leaf_set_list (LeafSet *set, const char *folder, GError **error)
{
  g_autoptr (GPtrArray) folders = list_class_folders (folder, error);

  if (!folders)
    return FALSE;
  if (folders->len == 0)
    g_ptr_array_add (folders, g_strdup (folder));
  *set = (LeafSet){ g_new0 (char *, folders->len + 1), g_ptr_array_new_with_free_func (g_free),
    g_array_new (FALSE, FALSE, sizeof (int)), g_array_new (FALSE, FALSE, sizeof (float)) };

  for (int c = 0; c < (int) folders->len; c++) {
    g_autoptr (GPtrArray) paths = list_pictures (folders->pdata[c], error);

    set->classes[c] = class_of_folder (folders->pdata[c]);
    if (!paths)
      return FALSE;
    if (find_class (set->classes, set->classes[c]) != c)
      return bad_data (error, "Two folders in %s have names that read as \"%s\": rename one",
          folder, set->classes[c]);
    for (guint i = 0; i < paths->len; i++)
      g_array_append_val (set->labels, c);
    g_ptr_array_extend_and_steal (set->paths, g_steal_pointer (&paths));
  }
  return TRUE;
}

typedef struct {
  LeafSet *set;
  const AgsLeafRecipe *recipe;
  GPtrArray *feeds;
  AgsContext *context;
  GArray *failed; /* indices, ascending */
} Reading;

static float *
row_of (const Reading *reading, guint index)
{
  return &g_array_index (
      reading->set->features, float, (gsize) index * reading->recipe->n_features);
}

/* Returns the error, if any. */
static gpointer
describe_picture (gpointer data, int worker, guint index)
{
  const Reading *reading = data;
  const char *path = reading->set->paths->pdata[index];
  GError *error = NULL;
  g_autoptr (GdkPixbuf) picture = picture_load (path, &error);
  g_auto (Result) result = { 0 };

  if (!picture || !analyse_picture (reading->feeds->pdata[worker], picture, path, &result, &error))
    return error;

  AgsFrame frame = picture_frame (picture);

  if (!result.analysis->planes[AGS_PLANE_LEAF] ||
      !ags_describe_leaf (
          reading->context, &frame, result.analysis, reading->recipe, 1, row_of (reading, index)))
    bad_data (&error, "%s: no leaf is in view", path);
  return error;
}

static void
note_outcome (gpointer data, guint index, gpointer result)
{
  Reading *reading = data;
  g_autoptr (GError) error = result;

  if (error && !work_is_stopping ()) {
    cli_fail ("%s", error->message);
    g_array_append_val (reading->failed, index);
    if (error_is_fatal (error))
      work_stop ();
  }
  ags_context_trim (reading->context);
  progress_advance (1);
}

int
leaf_set_describe (
    LeafSet *set, const AgsLeafRecipe *recipe, const char *method, const ChainOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (GArray) failed = g_array_new (FALSE, FALSE, sizeof (guint));

  method = method ? method : method_for_recipe (recipe);
  if (!chain_init (&error))
    return cli_fail ("%s", error->message);
  if (!chain_check_usage ((const char *[]){ method, NULL }, TAIL, options))
    return EXIT_USAGE;

  g_autoptr (GPtrArray) feeds =
      chains_start (method, TAIL, options, cli_cores (options->jobs), 1, &error);

  if (!feeds)
    return cli_fail ("%s", error->message);

  g_array_set_size (set->features, set->paths->len * recipe->n_features);
  progress_begin ("Pictures", set->paths->len);
  work_in_order (
      &(Work){ describe_picture, note_outcome, &(Reading){ set, recipe, feeds, context, failed } },
      0, set->paths->len, (int) feeds->len);
  progress_end ();

  for (guint i = failed->len; i-- > 0;) {
    guint index = g_array_index (failed, guint, i);

    g_ptr_array_remove_index (set->paths, index);
    g_array_remove_index (set->labels, index);
    g_array_remove_range (set->features, index * recipe->n_features, recipe->n_features);
  }
  return work_is_stopping () ? EXIT_FAILED : EXIT_DONE;
}

void
leaf_set_clear (LeafSet *set)
{
  g_strfreev (set->classes);
  g_clear_pointer (&set->paths, g_ptr_array_unref);
  g_clear_pointer (&set->labels, g_array_unref);
  g_clear_pointer (&set->features, g_array_unref);
}
