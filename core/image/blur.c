#include "image/blur-kernels.h"

#include "image/blur.h"

#include <math.h>

static void
blur_rows (gpointer blur, int begin, int end)
{
  AGS_CALL (ags_blur_rows, blur, begin, end);
}

AgsPlane *
ags_plane_blur_within (AgsContext *context, const AgsPlane *plane, double sigma, int radius)
{
  g_assert (plane->type == AGS_F32 || plane->type == AGS_U8);

  if (sigma <= 0 || radius <= 0)
    return ags_plane_ref (plane);

  ags_autofree float *weights = ags_new (context, float, radius + 1);
  AgsBlur blur = { context, plane, ags_plane_new_like (context, plane), weights, radius };
  double total = 0;

  for (int k = 0; k <= radius; k++) {
    weights[k] = k ? exp (-0.5 * (k / sigma) * (k / sigma)) : 0.5;
    total += 2 * weights[k];
  }
  for (int k = 0; k <= radius; k++)
    weights[k] /= total;
  ags_parallel_for (context, plane->height, ags_row_grain (plane->width), blur_rows, &blur);
  return blur.out;
}

AgsPlane *
ags_plane_blur (AgsContext *context, const AgsPlane *plane, double sigma)
{
  return ags_plane_blur_within (context, plane, sigma, (int) ceil (3 * sigma));
}
