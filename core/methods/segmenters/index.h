#pragma once

#include <agriseg/segmenters.h>

#define AGS_DULLEST_PLANT ((const guint8[]){ 92, 124, 80 })

/* The sample that ags_colour_index () gives one colour, which is not near black. */
G_GNUC_INTERNAL int ags_index_level (AgsColourIndex index, const guint8 rgb[3]);
