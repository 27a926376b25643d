/* Text as users save it. Errors do not name the file. */
#pragma once

#include <glib.h>

/* A text file's contents without the byte-order mark, and with lines that end in \n. */
char *text_decode (GBytes *file, GError **error);
char *text_load (const char *path, GError **error);
/* The path of the first of @names that is a file in @folder, or NULL. */
char *find_in_folder (const char *folder, const char *const *names);
/* Reads all of @text as a finite number. */
gboolean number_parse (const char *text, double *number);
