/* Planes at other sizes. Each call returns a new reference: to its input, if nothing changes. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* Shrinks *@width and *@height, in proportion, until neither is over @longest_side (0: no limit).
 */
void ags_fit_size (int longest_side, int *width, int *height);

/* As ags_fit_size (), and to at most half @longest_side squared pixels, so that every shape of
 * frame costs the same. Reduced sides are multiples of 32, which a network needs no padding for. */
void ags_coarse_size (int longest_side, int *width, int *height);

/* The nearest rectangle of at least one pixel. It stays within the scaled frame. */
AgsRect ags_rect_scale (AgsRect rect, double x_scale, double y_scale);

/* For U8 and F32 planes: area-averages to shrink, interpolates linearly to enlarge. */
AgsPlane *ags_plane_resize (AgsContext *context, const AgsPlane *plane, int width, int height);

/* For labels and masks: takes the nearest sample. */
AgsPlane *ags_plane_resize_nearest (
    AgsContext *context, const AgsPlane *plane, int width, int height);

/* @area must lie within the plane. */
AgsPlane *ags_plane_crop (AgsContext *context, const AgsPlane *plane, AgsRect area);

G_END_DECLS
