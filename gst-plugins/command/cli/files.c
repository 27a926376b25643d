#include "cli/files.h"

#include "cli/cli.h"
#include "cli/stamps.h"

#include <glib/gstdio.h>

#include <errno.h>
#include <unistd.h>

#define MAX_FILE_BYTES (1 << 30)

GBytes *
read_file (const char *path, GError **error)
{
  GStatBuf status;
  char *contents;
  gsize size;

  if (g_stat (path, &status) != 0 || g_access (path, R_OK) != 0)
    bad_data (error, "%s", g_strerror (errno));
  else if (!S_ISREG (status.st_mode))
    bad_data (error, "Not a regular file");
  else if (status.st_size > MAX_FILE_BYTES)
    bad_data (error, "The file is over the limit of %d MB", MAX_FILE_BYTES >> 20);
  else if (g_file_get_contents (path, &contents, &size, error))
    return g_bytes_new_take (contents, size);
  return NULL;
}

gboolean
is_written_in_place (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_SYMLINK) ||
      (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR));
}

static gboolean
write_bytes (const char *path, gconstpointer data, gsize size, GError **error)
{
  if (!is_written_in_place (path))
    return g_file_set_contents_full (path, data, size,
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);

  FILE *file = fopen (path, "we");
  gboolean written = file && fwrite (data, 1, size, file) == size;

  return (file && fclose (file) == 0 && written) || file_error (error, "write", path);
}

gboolean
prepare_output (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  return stamp_check_replaceable (path, error) &&
      (g_mkdir_with_parents (folder, 0777) == 0 || file_error (error, "create", folder));
}

gboolean
write_file (const char *path, gconstpointer data, gsize size, GError **error)
{
  if (!prepare_output (path, error) || !write_bytes (path, data, size, error))
    return FALSE;
  stamp_file (path, NULL);
  return TRUE;
}
