/* Finds the files in a folder. */
#pragma once

#include <glib.h>

typedef gboolean (*PathFilter) (const char *path);

/* By the extension, in any case. */
gboolean path_is_picture (const char *path);
gboolean path_is_video (const char *path);
gboolean path_has_extension (const char *path, const char *extension);

gboolean path_is_folder (const char *path);
/* Named as a picture or a video, and no folder. It need not exist. */
gboolean path_is_media_file (const char *path);

/* The file's name without its folder and extension. */
char *path_stem (const char *path);

/* For g_ptr_array_sort (): as people count (2 before 10), and alike in every locale. */
int compare_names (gconstpointer a, gconstpointer b);

/* The paths in @folder that pass @filter, sorted.
 * Hidden files are left out, and subfolders are not entered. */
GPtrArray *list_folder (const char *folder, PathFilter filter, GError **error);

/* What to add to a message that @folder holds no pictures. */
const char *folder_hint (const char *folder);

/* Fails if there are none. */
GPtrArray *list_pictures (const char *folder, GError **error);
