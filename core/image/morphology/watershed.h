/* The watershed from the regional minima, 8-connected and without dividing lines. */
#pragma once

#include <agriseg/frame.h>

G_BEGIN_DECLS

/* An I32 plane with a label per regional minimum of a U8 plane, from 0 in reading order. A pixel
 * has the label of its lowest neighbour or, on a plateau, of the nearest way down. */
AgsPlane *ags_watershed (AgsContext *context, const AgsPlane *relief);

G_END_DECLS
