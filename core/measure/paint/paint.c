#include "measure/paint/paint-kernels.h"

#include <math.h>

AgsInk
ags_ink_new (const AgsFrame *frame, guint32 rgb)
{
  guint8 red = rgb >> 16, green = rgb >> 8, blue = rgb;

  if (frame->model == AGS_FRAME_GREY)
    return (AgsInk){ { 255 } };
  if (frame->model == AGS_FRAME_RGB)
    return (AgsInk){ { red, green, blue } };

  double luma = frame->kr * red + (1 - frame->kr - frame->kb) * green + frame->kb * blue;
  double black = frame->limited_range ? 16 : 0;
  double luma_scale = frame->limited_range ? 219.0 / 255 : 1;
  double chroma_scale = (frame->limited_range ? 224.0 : 254.0) / 255;

  return (AgsInk){
    { lround (black + luma_scale * luma),
        lround (128 + chroma_scale * (blue - luma) / (2 - 2 * frame->kb)),
        lround (128 + chroma_scale * (red - luma) / (2 - 2 * frame->kr)) },
    { black, 128, 128 },
  };
}

void
ags_paint_stamp (const AgsFrame *frame, const AgsStamp *stamp, AgsInk ink)
{
  g_assert (stamp->rect.x % 2 == 0 && stamp->rect.y % 2 == 0);

  if (stamp->rect.width > 0)
    AGS_CALL (ags_blend_stamp, frame, stamp, ink);
}

/* How many of the pixels that share sample @i lie in [@begin, @end). */
static int
overlap (int i, int shift, int begin, int end)
{
  return MIN ((i + 1) << shift, end) - MAX (i << shift, begin);
}

/* The samples of @rect, which is in a component's own coordinates. */
static void
blend_samples (const AgsComponent *to, AgsRect rect, guint8 colour, guint8 cover)
{
  ptrdiff_t stride = to->stride, step = to->step;
  guint8 *row = (guint8 *) to->data + rect.y * stride + rect.x * step;

  for (int y = 0; y < rect.height; y++, row += stride)
    for (int x = 0; x < rect.width; x++)
      row[x * step] = ags_blend (row[x * step], cover, cover, colour, 0);
}

/* The end of the run of samples from @i that [@begin, @end) covers alike. */
static int
end_of_run (int i, int shift, int begin, int end)
{
  return overlap (i, shift, begin, end) == 1 << shift ? end >> shift : i + 1;
}

void
ags_paint_rectangle (const AgsFrame *frame, AgsRect rect, AgsInk ink, int opacity)
{
  rect = ags_rect_intersect (rect, (AgsRect){ 0, 0, frame->width, frame->height });

  int right = rect.x + rect.width, bottom = rect.y + rect.height;

  for (int c = 0; c < (frame->model == AGS_FRAME_GREY ? 1 : 3); c++) {
    const AgsComponent *to = &frame->components[c];
    int across = to->x_shift, down = to->y_shift;

    for (int y = rect.y >> down, next_y; y << down < bottom; y = next_y) {
      next_y = end_of_run (y, down, rect.y, bottom);
      for (int x = rect.x >> across, next_x; x << across < right; x = next_x) {
        int pixels = overlap (x, across, rect.x, right) * overlap (y, down, rect.y, bottom);

        next_x = end_of_run (x, across, rect.x, right);
        blend_samples (to, (AgsRect){ x, y, next_x - x, next_y - y }, ink.colour[c],
            opacity * pixels >> (across + down));
      }
    }
  }
}

void
ags_paint_box (const AgsFrame *frame, AgsRect rect, int width, AgsInk ink, int opacity)
{
  const AgsRect sides[] = {
    { rect.x - width, rect.y - width, rect.width + 2 * width, width },
    { rect.x - width, rect.y + rect.height, rect.width + 2 * width, width },
    { rect.x - width, rect.y, width, rect.height },
    { rect.x + rect.width, rect.y, width, rect.height },
  };

  for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
    ags_paint_rectangle (frame, sides[i], ink, opacity);
}
