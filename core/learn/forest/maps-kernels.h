#pragma once

#include "base/kernel.h"
#include "learn/forest/maps.h"

/* One filter over some rows. The comments below give its inputs, outputs and argument. */
typedef struct {
  const AgsPlane *in[4];
  AgsPlane *out[2 * AGS_N_DIRECTIONS];
  int argument;
} AgsMapFilter;

#define AGS_DECLARE_MAP_FILTER(name) \
  AGS_DECLARE_KERNEL (void, name, gpointer filter, int begin, int end)

AGS_DECLARE_MAP_FILTER (ags_map_colours); /* RGB; the colour channels */
AGS_DECLARE_MAP_FILTER (ags_map_strengths); /* three colours; the first three textures */
AGS_DECLARE_MAP_FILTER (ags_map_directions); /* lightness; the oriented channels and slopes */
AGS_DECLARE_MAP_FILTER (ags_map_coherence); /* the oriented channels */
AGS_DECLARE_MAP_FILTER (ags_map_halve); /* any number of channels, with or without a border */
AGS_DECLARE_MAP_FILTER (ags_map_double);
AGS_DECLARE_MAP_FILTER (ags_map_blur); /* the distance between taps */
AGS_DECLARE_MAP_FILTER (ags_map_guided_blur); /* three colours and a score; as above */
AGS_DECLARE_MAP_FILTER (ags_map_add); /* the amount, which saturates */
AGS_DECLARE_MAP_FILTER (ags_map_probability);
