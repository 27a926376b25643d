/* The errors of libagriseg. Messages name the cause and, where there is one, the cure. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define AGS_ERROR (ags_error_quark ())

typedef enum {
  AGS_ERROR_MISSING_INPUT, /* a stage ran before the one that it reads from */
  AGS_ERROR_NEEDS_COLOUR,
  AGS_ERROR_LIMIT, /* larger than a stated limit */
  AGS_ERROR_BAD_MODEL,
  AGS_ERROR_BAD_DATA, /* pictures or labels that cannot be used */
  AGS_ERROR_UNKNOWN_METHOD,
} AgsError;

GQuark ags_error_quark (void);

G_END_DECLS
