#define _GNU_SOURCE

#include "pictures/listing.h"

#include "cli/cli.h"

#include <string.h>

static const char *const picture_extensions[] = { "avif", "bmp", "gif", "heic", "heif", "jfif",
  "jpe", "jpeg", "jpg", "jxl", "pbm", "pgm", "png", "pnm", "ppm", "tga", "tif", "tiff", "webp",
  NULL };
static const char *const video_extensions[] = { "3gp", "avi", "flv", "h264", "m2ts", "m4v", "mkv",
  "mov", "mp4", "mpeg", "mpg", "mts", "ogv", "ts", "webm", "wmv", "y4m", NULL };

gboolean
path_has_extension (const char *path, const char *extension)
{
  const char *dot = strrchr (path, '.');

  return dot && g_ascii_strcasecmp (dot + 1, extension) == 0;
}

static gboolean
has_one_of (const char *path, const char *const *extensions)
{
  while (*extensions && !path_has_extension (path, *extensions))
    extensions++;
  return *extensions != NULL;
}

gboolean
path_is_picture (const char *path)
{
  return has_one_of (path, picture_extensions);
}

gboolean
path_is_video (const char *path)
{
  return has_one_of (path, video_extensions);
}

gboolean
path_is_folder (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR);
}

gboolean
path_is_media_file (const char *path)
{
  return (path_is_picture (path) || path_is_video (path)) && !path_is_folder (path);
}

char *
path_stem (const char *path)
{
  char *name = g_path_get_basename (path);
  char *dot = strrchr (name, '.');

  if (dot && dot != name)
    *dot = '\0';
  return name;
}

int
compare_names (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(const char *const *) a, *(const char *const *) b);
}

GPtrArray *
list_folder (const char *folder, PathFilter filter, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);

  if (!dir)
    return NULL;

  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; (name = g_dir_read_name (dir));) {
    g_autofree char *path = g_build_filename (folder, name, NULL);

    if (name[0] != '.' && filter (path))
      g_ptr_array_add (paths, g_steal_pointer (&path));
  }
  g_ptr_array_sort (paths, compare_names);
  return paths;
}

const char *
folder_hint (const char *folder)
{
  g_autoptr (GPtrArray) inner = list_folder (folder, path_is_folder, NULL);

  return inner && inner->len ? "; --recursive takes those in its sub-folders" : "";
}

GPtrArray *
list_pictures (const char *folder, GError **error)
{
  g_autoptr (GPtrArray) paths = list_folder (folder, path_is_picture, error);

  if (paths && paths->len == 0) {
    bad_data (error, "%s holds no pictures%s", folder, folder_hint (folder));
    return NULL;
  }
  return g_steal_pointer (&paths);
}
