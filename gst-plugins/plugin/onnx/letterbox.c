/* The scaling is bilinear without smoothing, in the fixed point of OpenCV's resize, since that is
 * what Ultralytics feeds a model. With other pixels, marginal objects would come and go. */
#include "onnx/letterbox.h"

#include <math.h>

#define BORDER (114 / 255.0f)

enum {
  ONE = 2048,
  ROWS_PER_PIECE = 32,
};

typedef struct {
  int first, second, weight; /* the second's, of ONE */
} Tap;

typedef struct {
  AgsContext *context;
  const Letterbox *letterbox;
  const AgsFrame *frame;
  const Tap *columns;
  float *planes;
} Filling;

Letterbox
letterbox_fit (const Yolo *yolo, const AgsFrame *frame)
{
  double scale = MIN ((double) yolo->width / frame->width, (double) yolo->height / frame->height);
  int width = MAX ((int) lrint (frame->width * scale), 1);
  int height = MAX ((int) lrint (frame->height * scale), 1);
  int x_border = yolo->width - width, y_border = yolo->height - height;

  if (yolo->stride) {
    x_border %= yolo->stride;
    y_border %= yolo->stride;
  }
  return (Letterbox){ width + x_border, height + y_border,
    { x_border / 2, y_border / 2, width, height }, (double) width / frame->width,
    (double) height / frame->height };
}

static Tap
tap_at (int index, int size, int source_size)
{
  float place = (float) ((index + 0.5) * source_size / size - 0.5);
  int first = (int) floorf (place);

  return (Tap){ CLAMP (first, 0, source_size - 1), CLAMP (first + 1, 0, source_size - 1),
    (int) lrintf ((place - (float) first) * ONE) };
}

static inline int
blend_across (const guint8 *row, Tap tap)
{
  return (row[tap.first] * (ONE - tap.weight) + row[tap.second] * tap.weight) >> 4;
}

static void
read_row (const AgsFrame *frame, int y, const AgsPlane *rows, int slot)
{
  guint8 *const rgb[3] = { ags_plane_channel_row (rows, slot, 0),
    ags_plane_channel_row (rows, slot, 1), ags_plane_channel_row (rows, slot, 2) };

  ags_frame_read_rgb (frame, 0, y, frame->width, rgb);
}

static void
fill_rows (gpointer data, int begin, int end)
{
  const Filling *filling = data;
  const Letterbox *letterbox = filling->letterbox;
  AgsRect picture = letterbox->picture;
  g_autoptr (AgsPlane) rows =
      ags_plane_new_channels (filling->context, AGS_U8, filling->frame->width, 2, 3);

  for (int y = begin; y < end; y++) {
    gboolean has_picture = y >= picture.y && y < picture.y + picture.height;
    Tap down = tap_at (y - picture.y, picture.height, filling->frame->height);

    if (has_picture) {
      read_row (filling->frame, down.first, rows, 0);
      read_row (filling->frame, down.second, rows, 1);
    }
    for (int c = 0; c < 3; c++) {
      float *out = filling->planes + ((gsize) c * letterbox->height + y) * letterbox->width;
      const guint8 *upper = ags_plane_channel_row (rows, 0, c);
      const guint8 *lower = ags_plane_channel_row (rows, 1, c);

      for (int x = 0; x < letterbox->width; x++)
        out[x] = BORDER;
      for (int x = 0; has_picture && x < picture.width; x++) {
        int sum = ((ONE - down.weight) * blend_across (upper, filling->columns[x]) >> 16) +
            (down.weight * blend_across (lower, filling->columns[x]) >> 16);

        out[picture.x + x] = (float) ((sum + 2) >> 2) / 255;
      }
    }
  }
}

float *
letterbox_fill (AgsContext *context, const Letterbox *letterbox, const AgsFrame *frame)
{
  ags_autofree Tap *columns = ags_new (context, Tap, letterbox->picture.width);
  Filling filling = { context, letterbox, frame, columns,
    ags_new (context, float, (gsize) 3 * letterbox->width * letterbox->height) };

  for (int x = 0; x < letterbox->picture.width; x++)
    columns[x] = tap_at (x, letterbox->picture.width, frame->width);
  ags_parallel_for (context, letterbox->height, ROWS_PER_PIECE, fill_rows, &filling);
  return filling.planes;
}
