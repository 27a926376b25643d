#include "cli/claims.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "cli/stamps.h"

#include <glib/gstdio.h>

#include <errno.h>
#include <unistd.h>

struct Claims {
  GHashTable *inputs, *outputs, *writable_folders; /* sets of identities */
};

/* Device and inode; for what does not exist yet, those of its folder and its name. */
char *
path_identity (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) == 0)
    return g_strdup_printf ("%" G_GINT64_MODIFIER "x:%" G_GINT64_MODIFIER "x",
        (guint64) status.st_dev, (guint64) status.st_ino);

  g_autofree char *whole = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (whole), *name = g_path_get_basename (whole);
  g_autofree char *outer = path_identity (folder);

  return g_build_filename (outer, name, NULL);
}

Claims *
claims_new (void)
{
  Claims *claims = g_new (Claims, 1);

  claims->inputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  claims->outputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  claims->writable_folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return claims;
}

void
claims_free (Claims *claims)
{
  g_hash_table_unref (claims->inputs);
  g_hash_table_unref (claims->outputs);
  g_hash_table_unref (claims->writable_folders);
  g_free (claims);
}

void
claims_add_input (Claims *claims, const char *path)
{
  if (path)
    g_hash_table_add (claims->inputs, path_identity (path));
}

gboolean
claims_check_unclaimed (const Claims *claims, const char *path, GError **error)
{
  g_autofree char *file = path_identity (path), *name = g_canonicalize_filename (path, NULL);

  if (g_hash_table_contains (claims->inputs, file))
    return bad_data (
        error, "%s is an input, and would be overwritten: choose another output", path);
  if (g_hash_table_contains (claims->outputs, file) ||
      g_hash_table_contains (claims->outputs, name))
    return bad_data (error, "two outputs would both be written to %s", path);
  return TRUE;
}

/* It tries, since access () tells root that it may write anywhere, even in /proc. */
gboolean
claims_check_folder (Claims *claims, const char *folder, GError **error)
{
  g_autofree char *outer = g_path_get_dirname (folder);
  g_autofree char *trial = g_build_filename (folder, ".agriseg-XXXXXX", NULL);
  GStatBuf status;

  if (g_lstat (folder, &status) != 0 && errno == ENOENT && !g_str_equal (outer, folder))
    return claims_check_folder (claims, outer, error);
  if (!g_hash_table_add (claims->writable_folders, path_identity (folder)))
    return TRUE;

  int fd = g_mkstemp (trial);

  if (fd < 0)
    return file_error (error, "write in", folder);
  close (fd);
  g_unlink (trial);
  return TRUE;
}

static gboolean
check_writable (Claims *claims, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  GStatBuf status;
  gboolean exists = g_stat (path, &status) == 0;

  if (exists ? S_ISDIR (status.st_mode) : g_str_has_suffix (path, "/"))
    errno = EISDIR;
  else if (exists ? g_access (path, W_OK) == 0 : errno == ENOENT && *path)
    return (exists && is_written_in_place (path)) || claims_check_folder (claims, folder, error);
  return file_error (error, "write", path);
}

gboolean
claims_add_output (Claims *claims, const char *path, GError **error)
{
  gboolean is_standard = g_str_equal (path, "-");

  if (is_standard)
    path = "/dev/stdout";
  if (!claims_check_unclaimed (claims, path, error))
    return FALSE;
  if (!is_standard &&
      (!stamp_check_replaceable (path, error) || !check_writable (claims, path, error)))
    return FALSE;
  /* Its identity changes when it is written, and its name does not. */
  g_hash_table_add (claims->outputs, path_identity (path));
  g_hash_table_add (claims->outputs, g_canonicalize_filename (path, NULL));
  return TRUE;
}

int
claims_refuse (const GError *error)
{
  return error->domain == G_FILE_ERROR ? cli_fail ("%s", error->message)
                                       : cli_usage_error ("%s", error->message);
}
