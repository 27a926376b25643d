/* A reference-counted raster. Once a plane is shared, nobody writes to it. */
#pragma once

#include <agriseg/context.h>

#include <stddef.h>

G_BEGIN_DECLS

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

G_END_DECLS
