/* Sample-by-sample operations on one-channel U8 planes of one size. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* 255 where the sample is @level or more, else 0. */
AgsPlane *ags_plane_threshold (AgsContext *context, const AgsPlane *plane, int level);

AgsPlane *ags_plane_invert (AgsContext *context, const AgsPlane *plane);

/* On masks, the intersection and the union. */
AgsPlane *ags_plane_minimum (AgsContext *context, const AgsPlane *a, const AgsPlane *b);
AgsPlane *ags_plane_maximum (AgsContext *context, const AgsPlane *a, const AgsPlane *b);

/* The mean, rounded up, and the absolute difference. */
AgsPlane *ags_plane_average (AgsContext *context, const AgsPlane *a, const AgsPlane *b);
AgsPlane *ags_plane_difference (AgsContext *context, const AgsPlane *a, const AgsPlane *b);

/* @a moved toward @b by @share, from 0 to 1, of the way. */
AgsPlane *ags_plane_mix (AgsContext *context, const AgsPlane *a, const AgsPlane *b, double share);

guint64 ags_plane_sum (const AgsPlane *plane);

G_END_DECLS
