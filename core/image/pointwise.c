#include "image/pointwise-orc.h"

#include "image/pointwise.h"

/* On first use instead, ORC 0.4.33 would publish each program to other threads without a barrier.
 */
static void __attribute__ ((constructor)) compile_programs (void)
{
  ags_orc_init ();
}

AgsPlane *
ags_plane_threshold (AgsContext *context, const AgsPlane *plane, int level)
{
  AgsPlane *out = ags_plane_new_like (context, plane);

  ags_orc_threshold (
      out->data, out->stride, plane->data, plane->stride, level, out->width, out->height);
  return out;
}

AgsPlane *
ags_plane_invert (AgsContext *context, const AgsPlane *plane)
{
  AgsPlane *out = ags_plane_new_like (context, plane);

  ags_orc_invert (out->data, out->stride, plane->data, plane->stride, out->width, out->height);
  return out;
}

static AgsPlane *
combine (AgsContext *context, const AgsPlane *a, const AgsPlane *b,
    __typeof__ (ags_orc_minimum) *operation)
{
  g_assert (a->width == b->width && a->height == b->height);

  AgsPlane *out = ags_plane_new_like (context, a);

  operation (out->data, out->stride, a->data, a->stride, b->data, b->stride, a->width, a->height);
  return out;
}

AgsPlane *
ags_plane_minimum (AgsContext *context, const AgsPlane *a, const AgsPlane *b)
{
  return combine (context, a, b, ags_orc_minimum);
}

AgsPlane *
ags_plane_maximum (AgsContext *context, const AgsPlane *a, const AgsPlane *b)
{
  return combine (context, a, b, ags_orc_maximum);
}

AgsPlane *
ags_plane_average (AgsContext *context, const AgsPlane *a, const AgsPlane *b)
{
  return combine (context, a, b, ags_orc_average);
}

AgsPlane *
ags_plane_difference (AgsContext *context, const AgsPlane *a, const AgsPlane *b)
{
  return combine (context, a, b, ags_orc_difference);
}

AgsPlane *
ags_plane_mix (AgsContext *context, const AgsPlane *a, const AgsPlane *b, double share)
{
  g_assert (a->width == b->width && a->height == b->height);

  AgsPlane *out = ags_plane_new_like (context, a);
  int weight = (int) (share * 256 + 0.5);

  ags_orc_mix (out->data, out->stride, a->data, a->stride, b->data, b->stride, 256 - weight, weight,
      a->width, a->height);
  return out;
}

guint64
ags_plane_sum (const AgsPlane *plane)
{
  guint64 total = 0;

  for (int y = 0; y < plane->height; y++) {
    guint32 row_total;

    ags_orc_sum (&row_total, ags_plane_row (plane, y), plane->width);
    total += row_total;
  }
  return total;
}
