/* Whole files. */
#pragma once

#include <glib.h>

/* The bytes of a regular file. Errors do not name the file. */
GBytes *read_file (const char *path, GError **error);

/* Whether @path is a device or a link, such as /dev/stdout, which a rename would replace. */
gboolean is_written_in_place (const char *path);

/* Comes just before any file is opened for writing. It checks the rule of stamps.h again, since a
 * user may correct a file during a long run, and creates the file's folder. */
gboolean prepare_output (const char *path, GError **error);

/* Prepares, writes and stamps @path. It is never seen half written. */
gboolean write_file (const char *path, gconstpointer data, gsize size, GError **error);
