/* A text file that an option names, where "-" is standard output. */
#pragma once

#include "cli/claims.h"

typedef struct TextOutput TextOutput;

/* As claims_add_output (), and fails for what looks like a picture given in the option's place.
 * @path may be NULL. */
gboolean text_output_claim (Claims *claims, const char *path, GError **error);

/* A file is created or replaced only at the first write, so a run that produces nothing replaces
 * nothing. */
TextOutput *text_output_open (const char *path, GError **error);

/* Nothing is buffered, and a file keeps all of @text or none of it. */
gboolean text_output_write (TextOutput *output, const GString *text, GError **error);

void text_output_free (TextOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextOutput, text_output_free)
