/* The exact Euclidean distance transform. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* An F32 plane of each sample's distance to the nearest zero of the U8 @mask. If @edge_is_zero,
 * zeros surround the mask; otherwise, in a mask without any, distances are 32767 or more. */
AgsPlane *ags_mask_distance (AgsContext *context, const AgsPlane *mask, gboolean edge_is_zero);

G_END_DECLS
