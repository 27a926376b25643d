/* The folders under a folder. */
#pragma once

#include <glib.h>

/* Their paths from @top, sorted, starting with "" for @top itself. Each comes once, however many
 * links lead to it, and no link back to @top or above is followed. Hidden folders are left out, and
 * so are those among the @n_skipped paths of @skipped, of which any may be NULL. */
GPtrArray *list_tree (const char *top, const char *const *skipped, guint n_skipped);

/* Whether @path is the same file as one of them. */
gboolean path_is_among (const char *path, const char *const *others, guint n_others);
