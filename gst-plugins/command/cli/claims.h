/* Checks a command's outputs before any work. None may be an input, be written twice, replace a
 * file that stamps.h protects, or lie where it cannot be written. Checking creates nothing. */
#pragma once

#include <glib.h>

typedef struct Claims Claims;

Claims *claims_new (void);
void claims_free (Claims *claims);

/* Files are known by identity, so links and other spellings of a path count too. @path may be
 * NULL. */
void claims_add_input (Claims *claims, const char *path);

/* Fails if @path is an input or has been claimed. It makes none of the other checks. */
gboolean claims_check_unclaimed (const Claims *claims, const char *path, GError **error);

/* Makes every check on @path, and claims it. "-" is standard output. */
gboolean claims_add_output (Claims *claims, const char *path, GError **error);

/* Fails if no file can be created in @folder, which need not exist yet. */
gboolean claims_check_folder (Claims *claims, const char *folder, GError **error);

/* Reports such a failure, and returns the exit status: a refusal is bad usage. */
int claims_refuse (const GError *error);

/* The same text for every path that leads to one file, even to one that does not exist yet. */
char *path_identity (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Claims, claims_free)
