#include "learn/network/layer.h"

#include <string.h>

/* The bytes follow it in the same allocation. */
typedef struct {
  AgsTensor tensor;
  gatomicrefcount references;
} __attribute__ ((aligned (64))) CountedTensor;

static int
divide_up (int a, int b)
{
  return (a + b - 1) / b;
}

static void
fill_border (AgsTensor *tensor, int border)
{
  guint8 *top = ags_tensor_pixel (tensor, -border, -border);

  for (ptrdiff_t i = 0; i < tensor->stride; i += tensor->channels)
    memcpy (top + i, tensor->zeros, tensor->channels);
  for (int y = 1 - border; y < tensor->height + border; y++) {
    if (y < 0 || y >= tensor->height) {
      memcpy (ags_tensor_pixel (tensor, -border, y), top, tensor->stride);
    } else {
      memcpy (ags_tensor_pixel (tensor, -border, y), top, border * tensor->channels);
      memcpy (ags_tensor_pixel (tensor, tensor->width, y), top, border * tensor->channels);
    }
  }
}

AgsTensor *
ags_tensor_new (AgsContext *context, const AgsLayer *layer, const AgsPlane *rgb, int multiple)
{
  int width = divide_up (rgb->width, multiple) * multiple / layer->reduction;
  int height = divide_up (rgb->height, multiple) * multiple / layer->reduction;
  ptrdiff_t stride = (ptrdiff_t) (width + 2 * layer->border) * layer->channels;
  /* ARM loads a whole group of bytes for the 12 that it needs of the picture. */
  CountedTensor *counted = ags_alloc (
      context, sizeof *counted + stride * (height + 2 * layer->border) + AGS_WEIGHT_GROUP);

  counted->tensor = (AgsTensor){ width, height, layer->channels, layer->reduction, rgb->width,
    rgb->height, stride, (guint8 *) (counted + 1) + layer->border * (stride + layer->channels),
    layer->scales, layer->zeros };
  g_atomic_ref_count_init (&counted->references);
  if (layer->border)
    fill_border (&counted->tensor, layer->border);
  return &counted->tensor;
}

AgsTensor *
ags_tensor_ref (AgsTensor *tensor)
{
  g_atomic_ref_count_inc (&((CountedTensor *) tensor)->references);
  return tensor;
}

void
ags_tensor_free (AgsTensor *tensor)
{
  if (tensor && g_atomic_ref_count_dec (&((CountedTensor *) tensor)->references))
    ags_free (tensor);
}

static AgsPlane *
new_plane (AgsContext *context, const AgsTensor *tensor, int zoom)
{
  return ags_plane_new (context, AGS_U8,
      divide_up (zoom * tensor->picture_width, tensor->reduction),
      divide_up (zoom * tensor->picture_height, tensor->reduction));
}

AgsPlane *
ags_tensor_channel (AgsContext *context, const AgsTensor *tensor, int channel)
{
  AgsPlane *plane = new_plane (context, tensor, 1);
  ptrdiff_t step = tensor->channels, width = plane->width;

  g_assert (channel < tensor->channels);
  for (int y = 0; y < plane->height; y++) {
    const guint8 *from = ags_tensor_pixel (tensor, 0, y) + channel;
    guint8 *to = ags_plane_row (plane, y);

    for (ptrdiff_t x = 0; x < width; x++)
      to[x] = from[x * step];
  }
  return plane;
}

AgsPlane *
ags_tensor_unshuffle (AgsContext *context, const AgsTensor *tensor, int index)
{
  AgsPlane *plane = new_plane (context, tensor, 2);
  ptrdiff_t step = tensor->channels / 2, pairs = divide_up (plane->width, 2);

  g_assert (4 * index < tensor->channels);
  for (int y = 0; y < plane->height; y++) {
    const guint16 *from = (const guint16 *) ags_tensor_pixel (tensor, 0, y / 2) + 2 * index + y % 2;
    guint16 *to = ags_plane_row (plane, y);

    for (ptrdiff_t x = 0; x < pairs; x++)
      to[x] = from[x * step];
  }
  return plane;
}
