#include "cli/stamps.h"

#include "cli/cli.h"

#include <glib/gstdio.h>

#include <sys/xattr.h>

#define ATTRIBUTE "user.agriseg.sha1"
#define STAMP_LENGTH 40

static gboolean overwrite;

const GOptionEntry stamp_option_entries[] = {
  { "overwrite", 0, 0, G_OPTION_ARG_NONE, &overwrite,
      "Let outputs replace files that agriseg did not write, or that have changed since" },
  { 0 },
};

/* Memory cards and many network shares have no extended attributes. Stamps of their files are kept
 * in the user's cache, and losing one costs only a refusal. */
static char *
cached_stamp_path (const char *path)
{
  g_autofree char *real = realpath (path, NULL);
  g_autofree char *name = g_compute_checksum_for_string (STAMP_CHECKSUM, real ? real : path, -1);

  return g_build_filename (g_get_user_cache_dir (), "agriseg", "stamps", name, NULL);
}

static char *
read_stamp (const char *path)
{
  char stamp[STAMP_LENGTH], *cached = NULL;

  if (getxattr (path, ATTRIBUTE, stamp, sizeof stamp) == sizeof stamp)
    return g_strndup (stamp, sizeof stamp);

  g_autofree char *file = cached_stamp_path (path);

  g_file_get_contents (file, &cached, NULL, NULL);
  return cached;
}

static GChecksum *
checksum_of_file (const char *path)
{
  GChecksum *checksum = g_checksum_new (STAMP_CHECKSUM);
  FILE *file = fopen (path, "re");
  guchar block[1 << 16];

  for (gsize count; file && (count = fread (block, 1, sizeof block, file)) > 0;)
    g_checksum_update (checksum, block, (gssize) count);
  if (file)
    fclose (file);
  return checksum;
}

static gboolean
has_contents (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size > 0;
}

gboolean
stamp_check_replaceable (const char *path, GError **error)
{
  if (overwrite || !has_contents (path))
    return TRUE;

  g_autofree char *stamp = read_stamp (path);
  g_autoptr (GChecksum) now = stamp ? checksum_of_file (path) : NULL;

  if (stamp && g_str_equal (stamp, g_checksum_get_string (now)))
    return TRUE;
  return bad_data (error, "%s %s, so it is kept: choose another output, or give --overwrite", path,
      stamp ? "has changed since agriseg wrote it" : "exists and is not as agriseg wrote it");
}

gboolean
stamp_exists (const char *path)
{
  g_autofree char *stamp = read_stamp (path);

  return stamp != NULL;
}

void
stamp_file (const char *path, const GChecksum *checksum)
{
  if (!has_contents (path))
    return;

  /* Reading a checksum closes it, and the caller may have more to add. */
  g_autoptr (GChecksum) closed = checksum ? g_checksum_copy (checksum) : checksum_of_file (path);
  const char *stamp = g_checksum_get_string (closed);

  if (setxattr (path, ATTRIBUTE, stamp, STAMP_LENGTH, 0) == 0)
    return;

  g_autofree char *file = cached_stamp_path (path), *folder = g_path_get_dirname (file);

  g_mkdir_with_parents (folder, 0700);
  g_file_set_contents_full (file, stamp, STAMP_LENGTH, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}
