/* Pixels. An AgsFrame is a read-only view of the caller's 8-bit pixels, in any packed or planar
 * layout. It owns and copies nothing, so the pixels must last as long as the view is used.
 *
 * An AgsPlane is a reference-counted raster that the library made. Once it is shared nobody
 * writes to it, so any thread may read it. Sizes are in pixels and strides in bytes. Converting
 * a frame reads each pixel once. */
#pragma once

#include <agriseg/context.h>

#include <stddef.h>

AGS_BEGIN_DECLS

typedef enum {
  AGS_U8,
  AGS_U16,
  AGS_I32,
  AGS_F32,
} AgsSampleType;

typedef struct {
  double x, y;
} AgsPoint;

typedef struct {
  int x, y, width, height;
} AgsRect;

/* Rows are aligned to 64 bytes and padded to a multiple of 64 samples, and each owns 64 more bytes
 * on either side. Kernels may read and write all of that, so they need no loop for the tail; what
 * it holds is undefined. The channels of one row follow each other. */
typedef struct {
  AgsSampleType type;
  int width, height, channels;
  ptrdiff_t stride; /* bytes from a row to its next channel, or else to the next row */
  guint8 *data;
  int n_labels; /* in a plane of labels, values are below this; otherwise 0 */
  /*< private >*/
  gatomicrefcount references;
} AgsPlane;

/* The samples are uninitialised. */
AgsPlane *ags_plane_new (AgsContext *context, AgsSampleType type, int width, int height);
AgsPlane *ags_plane_new_channels (
    AgsContext *context, AgsSampleType type, int width, int height, int channels);
AgsPlane *ags_plane_new_zeroed (AgsContext *context, AgsSampleType type, int width, int height);
AgsPlane *ags_plane_new_like (AgsContext *context, const AgsPlane *plane);
AgsPlane *ags_plane_copy (AgsContext *context, const AgsPlane *plane);

AgsPlane *ags_plane_ref (const AgsPlane *plane);
void ags_plane_unref (AgsPlane *plane);

static inline int
ags_sample_size (AgsSampleType type)
{
  return type == AGS_U8 ? 1 : type == AGS_U16 ? 2 : 4;
}

static inline gpointer
ags_plane_channel_row (const AgsPlane *plane, int y, int channel)
{
  return plane->data + ((ptrdiff_t) y * plane->channels + channel) * plane->stride;
}

static inline gpointer
ags_plane_row (const AgsPlane *plane, int y)
{
  return ags_plane_channel_row (plane, y, 0);
}

/* The common part of two rectangles; its width and height are 0 if there is none. */
AgsRect ags_rect_intersect (AgsRect a, AgsRect b);

/* The share of the larger rectangle that the other covers. One of them must have an area. */
double ags_rect_overlap (AgsRect a, AgsRect b);

/* The smallest rectangle around both. @so_far may be empty. */
static inline AgsRect
ags_rect_unite (AgsRect so_far, AgsRect next)
{
  int x = MIN (so_far.x, next.x), right = MAX (so_far.x + so_far.width, next.x + next.width);
  int y = MIN (so_far.y, next.y), bottom = MAX (so_far.y + so_far.height, next.y + next.height);
  AgsRect both = { x, y, right - x, bottom - y };

  return so_far.width ? both : next;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsPlane, ags_plane_unref)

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

AGS_END_DECLS
