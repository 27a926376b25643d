#include "methods/lesion-evidence/holes.h"

#include "image/histogram.h"
#include "image/morphology/morphology.h"
#include "image/pointwise.h"
#include "methods/lesion-evidence/evidence-kernels.h"

/* Of the picture that is backdrop, at least; and of the leaf that is holes, at most. */
#define LEAST_BACKDROP 0.15
#define MOST_HOLES 0.15

enum {
  SPACING = 7, /* of the backdrop's samples */
  DARKEST = 150,
  TOLERANCE = 22, /* levels, in each channel */
  RIM_TOLERANCE = 100, /* the leaf shades the edge of a hole */
  RIM = 3,
};

static gboolean
find_backdrop (const AgsPlane *rgb, const AgsPlane *leaf, guint8 colour[3])
{
  AgsHistogram levels[3] = { { 0, 256 }, { 0, 256 }, { 0, 256 } };

  for (int y = 0; y < rgb->height; y += SPACING)
    for (int x = 0; x < rgb->width; x += SPACING)
      for (int c = 0; c < 3 && !((guint8 *) ags_plane_row (leaf, y))[x]; c++)
        ags_histogram_add (&levels[c], ((guint8 *) ags_plane_channel_row (rgb, y, c))[x], 1);
  if (levels[0].total * SPACING * SPACING < LEAST_BACKDROP * rgb->width * rgb->height)
    return FALSE;
  for (int c = 0; c < 3; c++) {
    colour[c] = (guint8) MIN (ags_histogram_quantile (&levels[c], 0.6), 255);
    if (colour[c] < DARKEST ||
        ags_histogram_quantile (&levels[c], 0.8) - ags_histogram_quantile (&levels[c], 0.35) >
            2 * TOLERANCE)
      return FALSE;
  }
  return TRUE;
}

AgsPlane *
ags_find_holes (AgsContext *context, const AgsPlane *rgb, const AgsPlane *leaf)
{
  guint8 backdrop[3];

  if (!find_backdrop (rgb, leaf, backdrop))
    return NULL;

  g_autoptr (AgsPlane) likeness = ags_plane_new_like (context, leaf);

  AGS_CALL (ags_colour_likeness, likeness, rgb, backdrop);

  g_autoptr (AgsPlane) same = ags_plane_threshold (context, likeness, 255 - TOLERANCE);
  g_autoptr (AgsPlane) solid = ags_plane_open (context, same, 1);
  g_autoptr (AgsPlane) within = ags_plane_minimum (context, solid, leaf);

  /* So much of the backdrop's colour is the leaf's own. */
  if ((double) ags_plane_sum (within) > MOST_HOLES * (double) ags_plane_sum (leaf))
    return NULL;

  g_autoptr (AgsPlane) near = ags_plane_dilate (context, within, RIM);
  g_autoptr (AgsPlane) alike = ags_plane_threshold (context, likeness, 255 - RIM_TOLERANCE);

  return ags_plane_minimum (context, near, alike);
}
