/* What every call runs on: a number of threads, memory that is recycled from frame to frame, and
 * the library's errors.
 *
 * Keep one context for a whole video. It costs nothing until it is used, and then holds about as
 * much memory as the last few frames needed. Any thread may allocate from it or run on it, but
 * only set its threads while it is idle. Results do not depend on their number.
 *
 * Throughout the library, what a function named _new, _copy or _ref returns is the caller's, and
 * g_autoptr () frees it. A function that can fail returns NULL or FALSE and sets a GError, whose
 * message names the cause. */
#pragma once

#include <glib.h>

/* The shared library exports what is declared between these, and nothing else. */
#define AGS_BEGIN_DECLS \
  G_BEGIN_DECLS \
  _Pragma ("GCC visibility push (default)")
#define AGS_END_DECLS _Pragma ("GCC visibility pop") G_END_DECLS

AGS_BEGIN_DECLS

typedef struct _AgsContext AgsContext;

/* @n_threads: 0 for all cores. The threads themselves are shared by the whole process. */
AgsContext *ags_context_new (int n_threads);
void ags_context_unref (AgsContext *context);

void ags_context_set_threads (AgsContext *context, int n_threads);
int ags_context_get_threads (const AgsContext *context);

/* Call once a frame: returns to the system the memory that the last few frames did not use. */
void ags_context_trim (AgsContext *context);

/* Uninitialised memory, aligned to 64 bytes, that may outlive its context. */
gpointer ags_alloc (AgsContext *context, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE (2);
gpointer ags_alloc0 (AgsContext *context, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE (2);
void ags_free (gpointer memory);

#define ags_new(context, Type, count) ((Type *) ags_alloc (context, sizeof (Type) * (count)))
#define ags_new0(context, Type, count) ((Type *) ags_alloc0 (context, sizeof (Type) * (count)))

static inline void
ags_free_indirect (gpointer location)
{
  ags_free (*(gpointer *) location);
}

/* As g_autofree, for memory from ags_alloc (). */
#define ags_autofree __attribute__ ((cleanup (ags_free_indirect)))

typedef void (*AgsRangeFunc) (gpointer data, int begin, int end);

/* Calls @func on [0, @count) in pieces of @grain items, and returns when all are done. The pieces
 * are the same for any number of threads, so a sum kept per piece (begin / grain) is too. */
void ags_parallel_for (AgsContext *context, int count, int grain, AgsRangeFunc func, gpointer data);

/* A grain for rows of @width pixels that makes a piece worth handing to another thread. */
static inline int
ags_row_grain (int width)
{
  return MAX (8192 / width, 8);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsContext, ags_context_unref)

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

AGS_END_DECLS
