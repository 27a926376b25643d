#include "batch/inputs.h"

#include "cli/cli.h"
#include "cli/stamps.h"
#include "pictures/listing.h"
#include "pictures/tree.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <gst/gst.h>

#include <errno.h>

static void
input_clear (gpointer data)
{
  Input *input = data;

  if (input->path != input->source)
    g_free (input->path);
  g_free (input->source);
  g_free (input->uri);
  g_free (input->subfolder);
  g_free (input->folder);
  g_free (input->columns);
}

static GArray *
inputs_new (void)
{
  GArray *inputs = g_array_new (FALSE, FALSE, sizeof (Input));

  g_array_set_clear_func (inputs, input_clear);
  return inputs;
}

static Input *
add_input (GArray *inputs, InputKind kind, const char *source, const char *path)
{
  Input input = { kind, path ? g_strdup (source) : ags_source_without_login (source) };

  input.path = path == source ? input.source : g_strdup (path);
  input.uri = path ? NULL : g_strdup (source);
  g_array_append_val (inputs, input);
  return &g_array_index (inputs, Input, inputs->len - 1);
}

static void
name_folder (Input *input)
{
  input->folder = g_utf8_make_valid (input->subfolder ? input->subfolder : ".", -1);
}

/* Returns the number of agriseg's own outputs that it passed over. */
static guint
add_files (GArray *inputs, const char *folder, const char *subfolder, const Search *search)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) paths = list_folder (folder, path_is_media_file, &error);
  gboolean may_hold_outputs =
      search->recursive || path_is_among (folder, search->outputs, G_N_ELEMENTS (search->outputs));
  guint n_outputs = 0;

  if (!paths)
    cli_fail ("%s", error->message);
  for (guint i = 0; paths && i < paths->len; i++) {
    const char *path = paths->pdata[i];

    if (may_hold_outputs && stamp_exists (path))
      n_outputs++;
    else
      add_input (inputs, path_is_video (path) ? INPUT_VIDEO : INPUT_PICTURE, path, path)
          ->subfolder = *subfolder ? g_strdup (subfolder) : NULL;
  }
  return n_outputs;
}

/* One of several arguments keeps its own name in the outputs, so that their sub-folders stay apart.
 */
static void
add_folder (GArray *inputs, const char *top, const Search *search, gboolean is_alone)
{
  g_autoptr (GPtrArray) tree =
      search->recursive ? list_tree (top, search->outputs, G_N_ELEMENTS (search->outputs)) : NULL;
  g_autofree char *whole = g_canonicalize_filename (top, NULL);
  const char *prefix = is_alone ? "" : strrchr (whole, '/') + 1;
  guint n_before = inputs->len, n_outputs = tree ? 0 : add_files (inputs, top, "", search);

  for (guint i = 0; tree && i < tree->len; i++) {
    g_autofree char *folder = g_build_filename (top, tree->pdata[i], NULL);
    g_autofree char *subfolder = g_build_filename (prefix, tree->pdata[i], NULL);

    n_outputs += add_files (inputs, folder, subfolder, search);
  }
  if (n_outputs)
    cli_say ("Files in %s that agriseg wrote, and does not read: %u", top, n_outputs);
  if (inputs->len == n_before)
    cli_fail ("%s holds no pictures or videos%s", top, tree ? "" : folder_hint (top));
}

static void
add_path (
    GArray *inputs, const char *source, const char *path, const Search *search, gboolean is_alone)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    cli_fail ("%s: %s", source, g_strerror (errno));
  else if (S_ISDIR (status.st_mode))
    add_folder (inputs, path, search, is_alone);
  else if (path_is_picture (path) ||
      (S_ISREG (status.st_mode) && !path_is_video (path) &&
          gdk_pixbuf_get_file_info (path, NULL, NULL)))
    add_input (inputs, INPUT_PICTURE, source, path);
  else
    add_input (inputs, INPUT_VIDEO, source, path);
}

GArray *
inputs_expand (char **arguments, const Search *search)
{
  GArray *inputs = inputs_new ();
  gboolean is_alone = g_strv_length (arguments) == 1;

  for (; *arguments; arguments++) {
    const char *source = *arguments;
    gboolean is_uri = strstr (source, "://") && gst_uri_is_valid (source);
    g_autofree char *file = is_uri ? g_filename_from_uri (source, NULL, NULL) : NULL;

    if (is_uri && !file)
      add_input (inputs, INPUT_VIDEO, source, NULL);
    else
      add_path (inputs, source, file ? file : source, search, is_alone);
  }
  for (guint i = 0; search->recursive && i < inputs->len; i++)
    name_folder (&g_array_index (inputs, Input, i));
  return inputs;
}

GArray *
inputs_of_pictures (const GPtrArray *paths, const char *top)
{
  GArray *inputs = inputs_new ();
  g_autoptr (GFile) top_folder = top ? g_file_new_for_path (top) : NULL;

  for (guint i = 0; i < paths->len; i++) {
    Input *input = add_input (inputs, INPUT_PICTURE, paths->pdata[i], paths->pdata[i]);
    g_autoptr (GFile) file = g_file_new_for_path (input->path), folder = g_file_get_parent (file);

    if (top) {
      input->subfolder = g_file_get_relative_path (top_folder, folder);
      name_folder (input);
    }
  }
  return inputs;
}

gboolean
inputs_include_video (const GArray *inputs)
{
  for (guint i = 0; i < inputs->len; i++)
    if (g_array_index (inputs, Input, i).kind == INPUT_VIDEO)
      return TRUE;
  return FALSE;
}

char *
input_uri (const Input *input)
{
  GStatBuf status;

  if (!input->path)
    return g_strdup (input->uri);

  g_autofree char *path = g_canonicalize_filename (input->path, NULL);

  if (g_stat (path, &status) == 0 && S_ISCHR (status.st_mode))
    return g_strconcat ("v4l2://", path, NULL);
  return gst_filename_to_uri (path, NULL);
}

char *
input_stem (const Input *input)
{
  g_autoptr (GstUri) uri = input->path ? NULL : gst_uri_from_string (input->source);
  g_autofree char *path = uri ? gst_uri_get_path (uri) : g_strdup (input->path);
  g_autofree char *stem = path_stem (path ? path : "");

  if (uri && strspn (stem, "./") == strlen (stem)) {
    g_free (stem);
    stem = g_strdup ("stream");
  }
  return input->copy > 1 ? g_strdup_printf ("%s-%d", stem, input->copy) : g_steal_pointer (&stem);
}

static char *
folded_stem (const Input *input)
{
  g_autofree char *stem = input_stem (input);
  g_autofree char *path = g_build_filename (input->subfolder ? input->subfolder : "", stem, NULL);

  return g_ascii_strdown (path, -1);
}

static gboolean
take_stem (GHashTable *taken, const Input *input)
{
  g_autofree char *stem = folded_stem (input);

  return !g_hash_table_contains (taken, stem) &&
      g_hash_table_insert (taken, g_steal_pointer (&stem), NULL);
}

void
inputs_tell_apart (GArray *inputs)
{
  /* From each stem to the last copy number that it has given out. */
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < inputs->len; i++)
    g_hash_table_insert (taken, folded_stem (&g_array_index (inputs, Input, i)), NULL);
  for (guint i = 0; i < inputs->len; i++) {
    Input *input = &g_array_index (inputs, Input, i);
    char *own = folded_stem (input);

    input->copy = GPOINTER_TO_INT (g_hash_table_lookup (taken, own)) + 1;
    while (input->copy > 1 && !take_stem (taken, input))
      input->copy++;
    g_hash_table_insert (taken, own, GINT_TO_POINTER (input->copy));
    if (input->copy > 1) {
      g_autofree char *stem = input_stem (input);

      cli_say (
          "%s has the name of an earlier input, so its outputs are called %s", input->source, stem);
    }
  }
}
