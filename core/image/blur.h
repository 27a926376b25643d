/* Gaussian blur of F32 or U8 planes of any number of channels. Borders replicate. The cost grows
 * with the radius, so make a very wide blur on a reduced plane. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* The kernel is cut at three times @sigma. A @sigma of 0 returns a new reference to @plane. */
AgsPlane *ags_plane_blur (AgsContext *context, const AgsPlane *plane, double sigma);

/* The kernel has 2 * @radius + 1 taps. */
AgsPlane *ags_plane_blur_within (
    AgsContext *context, const AgsPlane *plane, double sigma, int radius);

G_END_DECLS
