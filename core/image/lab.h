/* sRGB to CIE Lab (D65): L in 0..100, a and b within about ±110. Within 0.05 of the definition. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* A U8 plane of R, G and B as an F32 plane of L, a and b. */
AgsPlane *ags_plane_to_lab (AgsContext *context, const AgsPlane *rgb);

/* In place, on a three-channel F32 plane of R, G and B in 0..255. */
void ags_plane_convert_to_lab (AgsPlane *colours);

G_END_DECLS
