/* Finds an object's surface among depth samples that also hold leaves and background. */
#pragma once

#include <glib.h>

typedef struct {
  double u, v; /* -1 to 1 across the region's box */
  double z;
} AgsDepthSample;

typedef struct {
  double z; /* at the box's centre */
  double bulge; /* how much farther the rim is: the radius for a ball, 0 for a flat thing */
} AgsSurface;

/* @angle is the object's radius over its distance. Of the layers that hold @min_share of the
 * samples, the object is the farthest. Reorders @samples, of which there is at least one. */
G_GNUC_INTERNAL AgsSurface ags_fit_surface (
    AgsDepthSample *samples, int count, double angle, double min_share);
