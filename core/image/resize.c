#include "image/resize-kernels.h"

#include "image/resize.h"

#include <math.h>
#include <string.h>

void
ags_fit_size (int longest_side, int *width, int *height)
{
  int longest = MAX (*width, *height);

  if (longest_side > 0 && longest > longest_side) {
    *width = MAX (((gint64) *width * longest_side + longest / 2) / longest, 1);
    *height = MAX (((gint64) *height * longest_side + longest / 2) / longest, 1);
  }
}

static int
whole_blocks (double side, int limit)
{
  int rounded = side < 64 ? MAX ((int) lround (side), 1) : (int) (side / 32 + 0.55) * 32;

  return MIN (rounded, limit);
}

void
ags_coarse_size (int longest_side, int *width, int *height)
{
  double scale = MIN (
      longest_side / sqrt (2.0 * *width * *height), (double) longest_side / MAX (*width, *height));

  if (longest_side > 0 && scale < 1) {
    *width = whole_blocks (*width * scale, MIN (*width, longest_side));
    *height = whole_blocks (*height * scale, MIN (*height, longest_side));
  }
}

AgsRect
ags_rect_scale (AgsRect rect, double x_scale, double y_scale)
{
  int right = MAX (lround ((rect.x + rect.width) * x_scale), 1);
  int bottom = MAX (lround ((rect.y + rect.height) * y_scale), 1);
  int x = MIN (lround (rect.x * x_scale), right - 1);
  int y = MIN (lround (rect.y * y_scale), bottom - 1);

  return (AgsRect){ x, y, right - x, bottom - y };
}

/* One direction of a resize. */
typedef struct {
  AgsContext *context;
  const AgsPlane *in;
  AgsPlane *out;
  const AgsTaps *taps;
} Pass;

static void
mix_rows (gpointer data, int begin, int end)
{
  const Pass *pass = data;
  const AgsPlane *in = pass->in;
  ptrdiff_t stride = in->stride * in->channels;
  g_autoptr (AgsPlane) scratch = ags_plane_new (pass->context, AGS_F32, in->width, 2);
  guint16 *fixed_point = ags_plane_row (scratch, 1);

  for (int y = begin; y < end; y++) {
    for (int c = 0; c < in->channels; c++) {
      const guint8 *rows = ags_plane_channel_row (in, 0, c);
      gpointer out = ags_plane_channel_row (pass->out, y, c);
      float *mixed = pass->out->type == AGS_F32 ? out : ags_plane_row (scratch, 0);

      if (in->type == AGS_U8) {
        AGS_CALL (ags_mix_rows_u8, fixed_point, rows, stride, pass->taps, y, in->width);
        AGS_CALL (ags_unpack_mixed_row, mixed, fixed_point, 1, in->width);
      } else {
        AGS_CALL (ags_mix_rows_f32, mixed, rows, stride, pass->taps, y, in->width);
      }
      if (pass->out->type == AGS_U8)
        AGS_CALL (ags_row_to_u8, out, mixed, in->width);
    }
  }
}

static void
mix_columns (gpointer data, int begin, int end)
{
  const Pass *pass = data;
  const AgsPlane *in = pass->in;
  ags_autofree float *padded = ags_new0 (pass->context, float, in->width + pass->taps->span);
  g_autoptr (AgsPlane) scratch = ags_plane_new (pass->context, AGS_F32, pass->out->width, 1);

  for (int y = begin; y < end; y++) {
    for (int c = 0; c < in->channels; c++) {
      const guint8 *row = ags_plane_channel_row (in, y, c);
      gpointer out = ags_plane_channel_row (pass->out, y, c);
      float *mixed = pass->out->type == AGS_F32 ? out : ags_plane_row (scratch, 0);

      if (in->type == AGS_U8)
        for (int x = 0, width = in->width; x < width; x++)
          padded[x] = row[x];
      else
        memcpy (padded, row, in->width * sizeof (float));
      AGS_CALL (ags_mix_columns, mixed, padded, pass->taps);
      if (pass->out->type == AGS_U8)
        AGS_CALL (ags_row_to_u8, out, mixed, pass->out->width);
    }
  }
}

static AgsPlane *
run_pass (AgsContext *context, const AgsPlane *in, AgsSampleType type, gboolean vertical, int size)
{
  ags_autofree AgsTaps *taps = ags_taps_new (context, 0, vertical ? in->height : in->width, size);
  AgsPlane *out = ags_plane_new_channels (
      context, type, vertical ? in->width : size, vertical ? size : in->height, in->channels);

  ags_parallel_for (context, out->height, ags_row_grain (out->width),
      vertical ? mix_rows : mix_columns, &(Pass){ context, in, out, taps });
  return out;
}

AgsPlane *
ags_plane_resize (AgsContext *context, const AgsPlane *plane, int width, int height)
{
  g_assert (plane->type == AGS_U8 || plane->type == AGS_F32);

  if (width == plane->width && height == plane->height)
    return ags_plane_ref (plane);

  /* Mixing columns is the dearer pass, so it gets the fewer rows. */
  gboolean shrinking = height < plane->height;
  g_autoptr (AgsPlane) half =
      run_pass (context, plane, AGS_F32, shrinking, shrinking ? height : width);

  return run_pass (context, half, plane->type, !shrinking, shrinking ? width : height);
}

static int
nearest (int index, int from_size, int to_size)
{
  return (int) ((2 * (gint64) index + 1) * from_size / (2 * to_size));
}

AgsPlane *
ags_plane_resize_nearest (AgsContext *context, const AgsPlane *plane, int width, int height)
{
  if (width == plane->width && height == plane->height)
    return ags_plane_ref (plane);

  AgsPlane *resized = ags_plane_new_channels (context, plane->type, width, height, plane->channels);
  ags_autofree int *columns = ags_new (context, int, width);
  int size = ags_sample_size (plane->type);

  for (int x = 0; x < width; x++)
    columns[x] = nearest (x, plane->width, width);
  for (int y = 0, previous = -1; y < height; y++) {
    int from_y = nearest (y, plane->height, height);

    for (int c = 0; c < plane->channels; c++) {
      const guint8 *in = ags_plane_channel_row (plane, from_y, c);
      guint8 *out = ags_plane_channel_row (resized, y, c);

      if (from_y == previous)
        memcpy (out, ags_plane_channel_row (resized, y - 1, c), (gsize) width * size);
      else
        /* Four bytes suit every type: the excess lands on the next sample or the padding. */
        for (int x = 0; x < width; x++)
          memcpy (out + x * size, in + columns[x] * size, 4);
    }
    previous = from_y;
  }
  resized->n_labels = plane->n_labels;
  return resized;
}

AgsPlane *
ags_plane_crop (AgsContext *context, const AgsPlane *plane, AgsRect area)
{
  if (area.width == plane->width && area.height == plane->height)
    return ags_plane_ref (plane);

  AgsPlane *part =
      ags_plane_new_channels (context, plane->type, area.width, area.height, plane->channels);
  gsize size = ags_sample_size (plane->type);

  for (int y = 0; y < area.height; y++)
    for (int c = 0; c < plane->channels; c++)
      memcpy (ags_plane_channel_row (part, y, c),
          (guint8 *) ags_plane_channel_row (plane, area.y + y, c) + area.x * size,
          area.width * size);
  part->n_labels = plane->n_labels;
  return part;
}
