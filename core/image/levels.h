/* The grey levels of U8 planes: their histogram, Otsu's threshold, tables and the median. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* Adds to @counts the samples of a one-channel U8, U16 or I32 plane where @within, a mask that may
 * be NULL, is 255. @counts has an entry for every value of the plane. */
void ags_plane_count_levels (const AgsPlane *plane, const AgsPlane *within, int *counts);

/* The first level of the upper class, in the split of the levels from @begin up to @end that has
 * the largest variance between its classes; the middle of a gap; @end if nothing can be split. */
int ags_otsu (const int *counts, int begin, int end);

/* A U8 plane of the entries of @table at the samples of a one-channel U8, U16 or I32 plane. */
AgsPlane *ags_plane_look_up (AgsContext *context, const AgsPlane *plane, const guint8 *table);

/* The median of 3×3, in each channel. Borders replicate. */
AgsPlane *ags_plane_median (AgsContext *context, const AgsPlane *plane);

G_END_DECLS
