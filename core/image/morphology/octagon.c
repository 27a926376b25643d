/* A shape is built from sparse steps: each lays copies of the shape so far side by side. */
#include "image/morphology/octagon-kernels.h"

#include "image/morphology/morphology.h"

enum {
  PIXELS_PER_PIECE = 1 << 18,
};

AgsOctagon
ags_octagon (int radius)
{
  int square = radius > 2 ? (int) (radius * (G_SQRT2 - 1) + 0.5) : 0;

  return (AgsOctagon){ square, radius - square };
}

static void
step_rows (gpointer step, int begin, int end)
{
  AGS_CALL (ags_octagon_step_rows, step, begin, end);
}

/* Releases @plane. */
static AgsPlane *
take_step (AgsContext *context, AgsPlane *plane, int reach, gboolean corners, gboolean dilating)
{
  AgsOctagonStep step = { plane, ags_plane_new_like (context, plane), reach, corners, dilating };

  ags_parallel_for (context, plane->height, PIXELS_PER_PIECE / plane->width + 1, step_rows, &step);
  ags_plane_unref (plane);
  return step.out;
}

static AgsPlane *
spread (AgsContext *context, const AgsPlane *plane, AgsOctagon shape, gboolean dilating)
{
  g_assert (plane->type == AGS_U8 && plane->channels == 1);

  AgsPlane *result = take_step (context, ags_plane_ref (plane), 0, FALSE, dilating);

  /* Squares may just touch, but diamonds must overlap to leave no notch. */
  for (int done = 0, reach; done < shape.square; done += reach) {
    reach = MIN (MIN (2 * done + 1, shape.square - done), AGS_MAX_REACH);
    result = take_step (context, result, reach, TRUE, dilating);
  }
  for (int done = 0, reach; done < shape.diamond; done += reach) {
    reach = MIN (MIN (MAX (done, 1), shape.diamond - done), AGS_MAX_REACH);
    result = take_step (context, result, reach, FALSE, dilating);
  }
  return result;
}

AgsPlane *
ags_plane_erode_by (AgsContext *context, const AgsPlane *plane, AgsOctagon shape)
{
  return spread (context, plane, shape, FALSE);
}

AgsPlane *
ags_plane_dilate_by (AgsContext *context, const AgsPlane *plane, AgsOctagon shape)
{
  return spread (context, plane, shape, TRUE);
}

AgsPlane *
ags_plane_erode (AgsContext *context, const AgsPlane *plane, int radius)
{
  return ags_plane_erode_by (context, plane, ags_octagon (radius));
}

AgsPlane *
ags_plane_dilate (AgsContext *context, const AgsPlane *plane, int radius)
{
  return ags_plane_dilate_by (context, plane, ags_octagon (radius));
}

AgsPlane *
ags_plane_open (AgsContext *context, const AgsPlane *plane, int radius)
{
  g_autoptr (AgsPlane) eroded = ags_plane_erode (context, plane, radius);

  return ags_plane_dilate (context, eroded, radius);
}

AgsPlane *
ags_plane_close (AgsContext *context, const AgsPlane *plane, int radius)
{
  g_autoptr (AgsPlane) dilated = ags_plane_dilate (context, plane, radius);

  return ags_plane_erode (context, dilated, radius);
}
