#pragma once

#include <agriseg/segmenters.h>

/* The sample that ags_colour_index () gives one colour, which is not near black. */
G_GNUC_INTERNAL int ags_index_level (AgsColourIndex index, const guint8 rgb[3]);
