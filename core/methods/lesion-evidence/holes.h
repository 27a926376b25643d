/* A hole in a leaf is known by showing the backdrop, which may lie too far off for the network to
 * compare. */
#pragma once

#include <agriseg/frame.h>

/* 255 in the holes of @leaf, or NULL if the picture has no plain, light backdrop. On a dark one, a
 * hole cannot be told from dead tissue. */
AgsPlane *ags_find_holes (AgsContext *context, const AgsPlane *rgb, const AgsPlane *leaf);
