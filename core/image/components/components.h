/* Connected components of a U8 plane, held as horizontal runs: the plane is read once, and all
 * further work is per run. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* By default, a component is nonzero samples that share sides or corners. */
typedef enum {
  AGS_CONNECT_8 = 0,
  AGS_CONNECT_4 = 1 << 0, /* corners do not connect */
  AGS_CONNECT_EQUAL = 1 << 1, /* only equal samples connect, so classes stay apart */
  AGS_CONNECT_ZEROS = 1 << 2, /* the components of the background instead */
} AgsConnect;

/* The samples of row @y in [@begin, @end). */
typedef struct {
  gint16 y, begin, end;
  guint8 value; /* its first sample */
  gint32 blob; /* index in AgsComponents.blobs */
} AgsRun;

/* One component. */
typedef struct {
  int area;
  AgsRect box;
  AgsPoint centroid;
  guint8 value; /* its first sample */
  gboolean touches_edge;
} AgsBlob;

typedef struct {
  int width, height;
  int n_runs, n_blobs;
  AgsRun *runs; /* in reading order */
  int *row_starts; /* row y has the runs from row_starts[y] up to row_starts[y + 1] */
  AgsBlob *blobs; /* in the reading order of their first samples */
} AgsComponents;

AgsComponents *ags_components_find (AgsContext *context, const AgsPlane *plane, AgsConnect connect);

/* NULL, after one pass over the plane, if it has more than @max_runs. */
AgsComponents *ags_components_find_limited (
    AgsContext *context, const AgsPlane *plane, AgsConnect connect, int max_runs);

void ags_components_free (AgsComponents *components);

/* Writes the indices of the @limit (1 or more) largest blobs to @ranking, largest first, and
 * returns how many there are. Those with a nonzero @skipped[i] do not count; it may be NULL. */
int ags_components_rank (
    const AgsComponents *components, const guint8 *skipped, int limit, int *ranking);

/* A U8 plane that holds @values[i] in blob i, and 0 elsewhere. */
AgsPlane *ags_components_paint (
    AgsContext *context, const AgsComponents *components, const guint8 *values);

/* Sets to @value, in a U8 plane of the same size, the blobs for which @chosen[i] is not 0. */
void ags_components_fill (
    const AgsComponents *components, const guint8 *chosen, guint8 value, AgsPlane *plane);

/* A copy of @mask with 255 in its holes of up to @max_area samples (G_MAXINT for all). A hole is a
 * 4-connected part of the background that does not touch the edge. */
AgsPlane *ags_mask_fill_holes (AgsContext *context, const AgsPlane *mask, int max_area);

/* A copy of @mask without its 8-connected components of fewer than @min_area samples. */
AgsPlane *ags_mask_drop_small (AgsContext *context, const AgsPlane *mask, int min_area);

/* Hysteresis: the 8-connected components of @mask in which at least @count samples of @strength, a
 * U8 plane of its size, reach @level. */
AgsPlane *ags_mask_keep_strong (
    AgsContext *context, const AgsPlane *mask, const AgsPlane *strength, guint8 level, int count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsComponents, ags_components_free)

G_END_DECLS
