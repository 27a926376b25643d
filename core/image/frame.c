#include "image/frame-kernels.h"

#include <agriseg/context.h>

#include <stdlib.h>

AgsFrame
ags_frame_from_rgb (const guint8 *data, int width, int height, ptrdiff_t stride, int step)
{
  AgsFrame frame = { AGS_FRAME_RGB, width, height };

  for (int c = 0; c < 3; c++)
    frame.components[c] = (AgsComponent){ data + c, stride, step };
  return frame;
}

AgsFrame
ags_frame_from_plane (const AgsPlane *plane)
{
  g_assert (plane->type == AGS_U8 && (plane->channels == 1 || plane->channels == 3));

  AgsFrame frame = { plane->channels == 3 ? AGS_FRAME_RGB : AGS_FRAME_GREY, plane->width,
    plane->height };

  for (int c = 0; c < plane->channels; c++)
    frame.components[c] =
        (AgsComponent){ ags_plane_channel_row (plane, 0, c), plane->stride * plane->channels, 1 };
  return frame;
}

AgsFrame
ags_frame_view (const AgsFrame *frame, AgsRect area)
{
  AgsFrame view = *frame;

  view.left = area.x;
  view.top = area.y;
  view.width = area.width;
  view.height = area.height;
  return view;
}

gboolean
ags_frame_check_size (int width, int height, GError **error)
{
  if (MAX (width, height) <= AGS_MAX_FRAME_SIDE && (gint64) width * height <= AGS_MAX_FRAME_PIXELS)
    return TRUE;
  g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
      "A picture of %dx%d is too large: the limit is %d megapixels and %d pixels a side", width,
      height, AGS_MAX_FRAME_PIXELS / 1000000, AGS_MAX_FRAME_SIDE);
  return FALSE;
}

AgsColourMatrix
ags_frame_colour_matrix (const AgsFrame *frame)
{
  if (frame->model != AGS_FRAME_YUV)
    return (AgsColourMatrix){ { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } } };

  double kr = frame->kr, kb = frame->kb, kg = 1 - kr - kb;
  double black = frame->limited_range ? 16 : 0;
  double luma = frame->limited_range ? 255.0 / 219 : 1;
  double chroma = frame->limited_range ? 255.0 / 224 : 1;
  double from_u[3] = { 0, -2 * (1 - kb) * kb / kg, 2 * (1 - kb) };
  double from_v[3] = { 2 * (1 - kr), -2 * (1 - kr) * kr / kg, 0 };
  AgsColourMatrix matrix;

  for (int c = 0; c < 3; c++) {
    matrix.weight[c][0] = luma;
    matrix.weight[c][1] = from_u[c] * chroma;
    matrix.weight[c][2] = from_v[c] * chroma;
    matrix.weight[c][3] = -black * luma - 128 * chroma * (from_u[c] + from_v[c]);
  }
  return matrix;
}

void
ags_frame_read_rgb (const AgsFrame *frame, int x, int y, int count, guint8 *const rgb[3])
{
  for (int c = 0; c < 3; c++) {
    const AgsComponent *from = &frame->components[frame->model == AGS_FRAME_GREY ? 0 : c];
    const guint8 *row = from->data + ((frame->top + y) >> from->y_shift) * from->stride;

    AGS_CALL (ags_unpack_row, rgb[c], row, from->step, from->x_shift, frame->left + x, count);
  }
  if (frame->model == AGS_FRAME_YUV) {
    AgsColourMatrix matrix = ags_frame_colour_matrix (frame);

    AGS_CALL (ags_matrix_row_u8, rgb, &matrix, count);
  }
}

gboolean
ags_frame_is_monochrome (const AgsFrame *frame)
{
  enum {
    ROWS = 64,
    SPAN = 256,
    ROUNDING_CHROMA = 4,
    BLANK_CONTRAST = 64,
  };
  guint8 red[SPAN], green[SPAN], blue[SPAN];
  int darkest = 255, brightest = 0;

  for (int y = 0; y < frame->height; y += MAX (frame->height / ROWS, 1)) {
    for (int x = 0; x < frame->width; x += SPAN) {
      int count = MIN (SPAN, frame->width - x);

      ags_frame_read_rgb (frame, x, y, count, (guint8 *[]){ red, green, blue });
      for (int i = 0; i < count; i++) {
        if (MAX (abs (red[i] - green[i]), abs (blue[i] - green[i])) > ROUNDING_CHROMA)
          return FALSE;
        darkest = MIN (darkest, green[i]);
        brightest = MAX (brightest, green[i]);
      }
    }
  }
  return brightest - darkest > BLANK_CONTRAST;
}
