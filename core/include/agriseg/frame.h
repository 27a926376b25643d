/* A read-only view of the caller's 8-bit pixels, in any packed or planar layout. */
#pragma once

#include <agriseg/plane.h>

G_BEGIN_DECLS

#define AGS_MAX_FRAME_PIXELS 100000000
#define AGS_MAX_FRAME_SIDE 32767

typedef enum {
  AGS_FRAME_RGB,
  AGS_FRAME_YUV,
  AGS_FRAME_GREY,
} AgsFrameModel;

/* Pixel (x, y) is data[(y >> y_shift) * stride + (x >> x_shift) * step]. */
typedef struct {
  const guint8 *data;
  ptrdiff_t stride;
  int step; /* 1 to 4 */
  int x_shift, y_shift; /* 0 or 1 */
} AgsComponent;

typedef struct {
  AgsFrameModel model;
  int width, height;
  AgsComponent components[3]; /* R, G, B or Y, U, V; grey has only the first */
  double kr, kb; /* the YUV matrix */
  gboolean limited_range;
  int left, top; /* where the view starts within the components */
  double pixel_aspect; /* a pixel's width over its height; 0 stands for 1 */
} AgsFrame;

/* A view of packed R, G, B bytes; @step is 3, or 4 with a fourth byte to skip. */
AgsFrame ags_frame_from_rgb (const guint8 *data, int width, int height, ptrdiff_t stride, int step);

/* A view of a U8 plane of three channels (R, G, B) or one (grey). */
AgsFrame ags_frame_from_plane (const AgsPlane *plane);

/* The part of the whole frame at @area, whatever part @frame shows. */
AgsFrame ags_frame_view (const AgsFrame *frame, AgsRect area);

/* Fails with AGS_ERROR_LIMIT past AGS_MAX_FRAME_PIXELS or AGS_MAX_FRAME_SIDE. */
gboolean ags_frame_check_size (int width, int height, GError **error);

/* Converts @count pixels from (@x, @y) to full-range R, G and B. Each output needs room for
 * @count rounded up to 64, as a plane's rows have. */
void ags_frame_read_rgb (const AgsFrame *frame, int x, int y, int count, guint8 *const rgb[3]);

/* The frame as a U8 plane of R, G and B, area-averaged (or interpolated) to the given size. */
AgsPlane *ags_frame_to_rgb (AgsContext *context, const AgsFrame *frame, int width, int height);

/* Whether a sample of rows shows a picture without colour. A blank frame is no picture. */
gboolean ags_frame_is_monochrome (const AgsFrame *frame);

G_END_DECLS
