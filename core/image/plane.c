#include <agriseg/frame.h>

#include <string.h>

enum {
  MARGIN = 64,
};

G_STATIC_ASSERT (sizeof (AgsPlane) <= MARGIN);

static gsize
data_size (const AgsPlane *plane)
{
  return (gsize) plane->stride * plane->channels * plane->height;
}

AgsPlane *
ags_plane_new_channels (
    AgsContext *context, AgsSampleType type, int width, int height, int channels)
{
  g_assert (width > 0 && height > 0 && channels > 0);

  ptrdiff_t stride = (ptrdiff_t) (width + 63) / 64 * 64 * ags_sample_size (type) + 2 * MARGIN;
  AgsPlane shape = { type, width, height, channels, stride };
  AgsPlane *plane = ags_alloc (context, MARGIN + data_size (&shape));

  *plane = shape;
  plane->data = (guint8 *) plane + 2 * MARGIN;
  g_atomic_ref_count_init (&plane->references);
  return plane;
}

AgsPlane *
ags_plane_new (AgsContext *context, AgsSampleType type, int width, int height)
{
  return ags_plane_new_channels (context, type, width, height, 1);
}

AgsPlane *
ags_plane_new_zeroed (AgsContext *context, AgsSampleType type, int width, int height)
{
  AgsPlane *plane = ags_plane_new (context, type, width, height);

  memset (plane->data - MARGIN, 0, data_size (plane));
  return plane;
}

AgsPlane *
ags_plane_new_like (AgsContext *context, const AgsPlane *plane)
{
  return ags_plane_new_channels (
      context, plane->type, plane->width, plane->height, plane->channels);
}

AgsPlane *
ags_plane_copy (AgsContext *context, const AgsPlane *plane)
{
  AgsPlane *copy = ags_plane_new_like (context, plane);

  memcpy (copy->data - MARGIN, plane->data - MARGIN, data_size (plane));
  copy->n_labels = plane->n_labels;
  return copy;
}

AgsPlane *
ags_plane_ref (const AgsPlane *plane)
{
  AgsPlane *shared = (AgsPlane *) plane;

  g_atomic_ref_count_inc (&shared->references);
  return shared;
}

void
ags_plane_unref (AgsPlane *plane)
{
  if (g_atomic_ref_count_dec (&plane->references))
    ags_free (plane);
}

AgsRect
ags_rect_intersect (AgsRect a, AgsRect b)
{
  int x = MAX (a.x, b.x), y = MAX (a.y, b.y);
  int width = MIN (a.x + a.width, b.x + b.width) - x;
  int height = MIN (a.y + a.height, b.y + b.height) - y;

  return width > 0 && height > 0 ? (AgsRect){ x, y, width, height } : (AgsRect){ 0 };
}

static double
rect_area (AgsRect rect)
{
  return (double) rect.width * rect.height;
}

double
ags_rect_overlap (AgsRect a, AgsRect b)
{
  return rect_area (ags_rect_intersect (a, b)) / MAX (rect_area (a), rect_area (b));
}
