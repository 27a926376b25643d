#pragma once

#include "methods/fruit-segment/boxes.h"

/* The pixels of @box that show fruit number @index, as 0 or 255. @box is its own, in whole pixels
 * within the area. */
G_GNUC_INTERNAL AgsPlane *ags_outline_fruit (
    AgsContext *context, const GArray *fruit, guint index, AgsRect box);
