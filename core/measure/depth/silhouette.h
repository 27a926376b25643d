/* A detector's box is only near its object's size, and a leaf in front shortens it. The edges in
 * the colour picture are exact wherever they show, so a round object is measured by those. */
#pragma once

#include <agriseg/frame.h>

typedef struct {
  double width; /* the longest, in pixels, as it would look on the camera's axis */
  double clarity; /* from 0 where no outline shows, to 1 where all of it is sharp */
} AgsSilhouette;

/* The nearly round outline that best fits the edges about @box. @slope is x and y over z of the ray
 * through the box. @frame is any view of the frame, whose whole extent is @whole. */
G_GNUC_INTERNAL AgsSilhouette ags_silhouette_fit (
    AgsContext *context, const AgsFrame *frame, AgsRect whole, AgsRect box, AgsPoint slope);
