#include "learn/forest/texture-kernels.h"

AgsPlane *
ags_window_features (AgsContext *context, const AgsPlane *rgb, int first, int count)
{
  int width = rgb->width, margin = WINDOW / 2;
  g_autoptr (AgsPlane) levels =
      ags_plane_new_zeroed (context, AGS_U8, width + 2 * margin, count + 2 * margin);
  AgsPlane *features =
      ags_plane_new_channels (context, AGS_F32, width, count, AGS_N_PAPER_FEATURES);

  for (int y = 0; y < levels->height; y++) {
    const guint8 *r = ags_plane_row (rgb, CLAMP (first + y - margin, 0, rgb->height - 1));
    const guint8 *g = r + rgb->stride, *b = g + rgb->stride;
    guint8 *level = (guint8 *) ags_plane_row (levels, y) + margin;

    for (int x = 0; x < width; x++)
      level[x] = (299u * r[x] + 587u * g[x] + 114u * b[x] + 500) / 16000;
    for (int x = 1; x <= margin; x++) {
      level[-x] = level[0];
      level[width - 1 + x] = level[width - 1];
    }
  }
  AGS_CALL (ags_window_rows, features, levels, rgb, first);
  return features;
}
