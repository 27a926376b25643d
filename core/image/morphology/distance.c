/* Distances within columns first, then the lower envelope of their parabolas along each row
 * (Felzenszwalb and Huttenlocher). No parabola reaches past a zero, so each run stands alone. */
#include "image/morphology/distance-kernels.h"

#include "image/morphology/distance.h"

#include <math.h>

typedef struct {
  AgsContext *context;
  AgsPlane *vertical, *distance;
  gboolean edge_is_zero;
} Transform;

/* Without the x^2 that all share, a parabola is the line offset - 2 * apex * x. */
typedef struct {
  gint64 apex, offset;
} Parabola;

static inline gboolean
is_hidden (Parabola left, Parabola middle, Parabola right)
{
  return (middle.offset - left.offset) * (right.apex - middle.apex) >=
      (right.offset - middle.offset) * (middle.apex - left.apex);
}

static inline gint64
height_at (Parabola parabola, gint64 x)
{
  return parabola.offset + x * (x - 2 * parabola.apex);
}

static void
transform_run (float *out, const guint16 *vertical, int begin, int end, Parabola *envelope)
{
  int count = 0;

  for (gint64 x = begin; x < end; x++) {
    Parabola next = { x, x * x + (gint64) vertical[x] * vertical[x] };

    while (count > 1 && is_hidden (envelope[count - 2], envelope[count - 1], next))
      count--;
    envelope[count++] = next;
  }
  for (int x = begin, i = 0; x < end; x++) {
    while (i + 1 < count && height_at (envelope[i + 1], x) <= height_at (envelope[i], x))
      i++;
    out[x] = sqrtf ((float) height_at (envelope[i], x));
  }
}

static void
transform_rows (gpointer data, int begin, int end)
{
  const Transform *job = data;
  int width = job->distance->width;
  ags_autofree Parabola *envelope = ags_new (job->context, Parabola, width + 2);

  for (int y = begin; y < end; y++) {
    guint16 *vertical = ags_plane_row (job->vertical, y);

    /* The rows' margins stand for the outside. */
    vertical[-1] = vertical[width] = job->edge_is_zero ? 0 : G_MAXINT16;
    for (int x = 0; x < width; x++) {
      int first = x;

      while (x < width && vertical[x])
        x++;
      if (x > first)
        transform_run (ags_plane_row (job->distance, y), vertical, first - 1, x + 1, envelope);
    }
  }
}

AgsPlane *
ags_mask_distance (AgsContext *context, const AgsPlane *mask, gboolean edge_is_zero)
{
  g_autoptr (AgsPlane) vertical = ags_plane_new (context, AGS_U16, mask->width, mask->height);
  Transform job = { context, vertical,
    ags_plane_new_zeroed (context, AGS_F32, mask->width, mask->height), edge_is_zero };

  AGS_CALL (ags_column_distances, vertical, mask, edge_is_zero ? 0 : G_MAXINT16);
  ags_parallel_for (context, mask->height, ags_row_grain (mask->width), transform_rows, &job);
  return job.distance;
}
