#include "naive-morphology.h"

#include "planes.h"

#include "image/blur.h"

#include <math.h>

static double
extreme_around (const AgsPlane *in, int x, int y, AgsOctagon shape, gboolean dilating)
{
  int radius = shape.square + shape.diamond;
  double extreme = sample_at (in, x, y, 0);

  for (int v = MAX (y - radius, 0); v <= MIN (y + radius, in->height - 1); v++)
    for (int u = MAX (x - radius, 0); u <= MIN (x + radius, in->width - 1); u++)
      if (ABS (u - x) + ABS (v - y) <= radius + shape.square)
        extreme = (dilating ? fmax : fmin) (extreme, sample_at (in, u, v, 0));
  return extreme;
}

AgsPlane *
naive_spread (AgsContext *context, const AgsPlane *in, AgsOctagon shape, gboolean dilating)
{
  AgsPlane *out = ags_plane_new_like (context, in);

  for (int y = 0; y < in->height; y++)
    for (int x = 0; x < in->width; x++)
      set_sample (out, x, y, 0, extreme_around (in, x, y, shape, dilating));
  return out;
}

AgsPlane *
naive_reconstruct (
    AgsContext *context, const AgsPlane *marker, const AgsPlane *mask, gboolean dilating)
{
  AgsPlane *out = ags_plane_new_like (context, marker);
  int width = out->width, count = width * out->height;
  double (*limit) (double, double) = dilating ? fmin : fmax;

  for (int y = 0; y < out->height; y++)
    for (int x = 0; x < width; x++)
      set_sample (out, x, y, 0, limit (sample_at (marker, x, y, 0), sample_at (mask, x, y, 0)));
  for (int round = 0, changed = TRUE; changed; round++) {
    changed = FALSE;
    for (int i = 0; i < count; i++) {
      int at = round % 2 ? count - 1 - i : i, x = at % width, y = at / width;
      double value = limit (
          extreme_around (out, x, y, (AgsOctagon){ 1, 0 }, dilating), sample_at (mask, x, y, 0));

      changed |= value != sample_at (out, x, y, 0);
      set_sample (out, x, y, 0, value);
    }
  }
  return out;
}

AgsPlane *
random_relief (AgsContext *context, int width, int height, double sigma, int step)
{
  g_autoptr (AgsPlane) noise = random_plane (context, AGS_F32, width, height, 1);
  g_autoptr (AgsPlane) smooth = ags_plane_blur (context, noise, sigma);
  AgsPlane *relief = random_plane (context, AGS_U8, width, height, 1);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      double level = 128 + (sample_at (smooth, x, y, 0) - 0.5) * (256 + 600 * sigma);

      set_sample (relief, x, y, 0, round (level / step) * step);
    }
  }
  return relief;
}
