#pragma once

#include <agriseg/frame.h>

/* A copy of @levels, which are inside a target from 128 up. Along sharp outlines, each pixel's
 * level becomes the share of it that the target covers, going by its colour in @rgb. */
G_GNUC_INTERNAL AgsPlane *ags_unmix_edges (
    AgsContext *context, const AgsPlane *levels, const AgsPlane *rgb);
