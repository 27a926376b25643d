/* The rule for every output: it replaces a file only if agriseg wrote that file and nobody has
 * changed it since, or with --overwrite. To tell, each output is stamped with its checksum. All of
 * it is safe from any thread. */
#pragma once

#include <glib.h>

#define STAMP_CHECKSUM G_CHECKSUM_SHA1

/* --overwrite, which every command takes. */
extern const GOptionEntry stamp_option_entries[];

/* Fails, naming --overwrite, if writing to @path would lose something. */
gboolean stamp_check_replaceable (const char *path, GError **error);

/* Whether agriseg wrote @path, changed since or not. */
gboolean stamp_exists (const char *path);

/* Stamps a file that has just been written. Without the @checksum of its bytes, it reads them. */
void stamp_file (const char *path, const GChecksum *checksum);
