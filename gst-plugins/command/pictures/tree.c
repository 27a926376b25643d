#include "pictures/tree.h"

#include "cli/claims.h"
#include "cli/cli.h"
#include "pictures/listing.h"

gboolean
path_is_among (const char *path, const char *const *others, guint n_others)
{
  g_autofree char *identity = path_identity (path);

  for (guint i = 0; i < n_others; i++) {
    g_autofree char *other = others[i] ? path_identity (others[i]) : NULL;

    if (!g_strcmp0 (identity, other))
      return TRUE;
  }
  return FALSE;
}

/* A set of the identities of the folders above @top. */
static GHashTable *
list_ancestors (const char *top)
{
  GHashTable *identities = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *real = realpath (top, NULL);

  for (char *slash; real && real[1] && (slash = strrchr (real, '/'));) {
    slash[slash == real] = '\0';
    g_hash_table_add (identities, path_identity (real));
  }
  return identities;
}

GPtrArray *
list_tree (const char *top, const char *const *skipped, guint n_skipped)
{
  g_autoptr (GHashTable) seen = list_ancestors (top);
  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);
  GQueue waiting = G_QUEUE_INIT;

  g_queue_push_head (&waiting, g_strdup (""));
  while (waiting.length) {
    g_autofree char *relative = g_queue_pop_head (&waiting);
    g_autofree char *folder = g_build_filename (top, relative, NULL);

    if (!g_hash_table_add (seen, path_identity (folder)))
      continue;
    if (*relative && path_is_among (folder, skipped, n_skipped)) {
      cli_say ("%s is named by an option, so it is not searched for pictures", folder);
      continue;
    }

    g_autoptr (GPtrArray) inner = list_folder (folder, path_is_folder, NULL);

    /* Links wait until the end, so that a folder is known by its own name. */
    for (guint i = 0; inner && i < inner->len; i++) {
      g_autofree char *name = g_path_get_basename (inner->pdata[i]);

      (g_file_test (inner->pdata[i], G_FILE_TEST_IS_SYMLINK)
              ? g_queue_push_tail
              : g_queue_push_head) (&waiting, g_build_filename (relative, name, NULL));
    }
    g_ptr_array_add (found, g_steal_pointer (&relative));
  }
  g_ptr_array_sort (found, compare_names);
  return found;
}
