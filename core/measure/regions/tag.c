/* The scale from a printed AprilTag of the 36h11 family. It gives the homography of
 * the sheet that it lies on, so the sheet may be tilted. */
#include "measure/regions/scale.h"
#include "measure/regions/tag-fit.h"

#include <apriltag/tag36h11.h>

/* Quads are sought at about this size, and their edges are then fitted at the frame's. */
#define SEARCH_SIZE 1000

/* The black square reaches from -1 to 1, and the white margin to 1.25. */
#define CLEARED_REACH 1.35

/* The library fails on smaller pictures, which could not show a tag. */
#define LEAST_SIDE 16

/* Green, or luma. The caller frees its buf with ags_free (). */
static image_u8_t
copy_grey (const AgsJob *job)
{
  const AgsFrame *frame = job->frame;
  const AgsComponent *grey = &frame->components[frame->model == AGS_FRAME_RGB];
  image_u8_t image = { frame->width, frame->height, frame->width,
    ags_new (job->context, guint8, (gsize) frame->width * frame->height) };

  for (int y = 0; y < frame->height; y++) {
    const guint8 *from = grey->data + (frame->top + y) * grey->stride + frame->left * grey->step;

    for (int x = 0; x < frame->width; x++)
      image.buf[y * image.stride + x] = from[x * grey->step];
  }
  return image;
}

/* From the area's coordinates to the tag's, in which the black square is @size wide. */
static void
invert_detection (const apriltag_detection_t *tag, double size, double inverse[3][3])
{
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      int r0 = (j + 1) % 3, r1 = (j + 2) % 3, c0 = (i + 1) % 3, c1 = (i + 2) % 3;

      inverse[i][j] = (i < 2 ? size / 2 : 1) *
          (MATD_EL (tag->H, r0, c0) * MATD_EL (tag->H, r1, c1) -
              MATD_EL (tag->H, r0, c1) * MATD_EL (tag->H, r1, c0));
    }
    /* The library counts from the first pixel's corner. */
    inverse[i][2] += (inverse[i][0] + inverse[i][1]) / 2;
  }
}

static void
clear_tag (const AgsJob *job, AgsPlaneId id, const apriltag_detection_t *tag)
{
  if (!job->analysis->planes[id])
    return;

  AgsPlane *plane = ags_plane_copy (job->context, job->analysis->planes[id]);
  double x_scale = (double) job->frame->width / plane->width;
  double y_scale = (double) job->frame->height / plane->height;
  double to_tag[3][3], reach = 0;

  invert_detection (tag, 2, to_tag);
  for (int i = 0; i < 4; i++)
    reach = MAX (reach, 1.5 * hypot (tag->p[i][0] - tag->c[0], tag->p[i][1] - tag->c[1]));

  AgsRect box = ags_rect_intersect ((AgsRect){ 0, 0, plane->width, plane->height },
      (AgsRect){ (tag->c[0] - reach) / x_scale, (tag->c[1] - reach) / y_scale,
          2 * reach / x_scale + 2, 2 * reach / y_scale + 2 });

  for (int y = box.y; y < box.y + box.height; y++) {
    for (int x = box.x; x < box.x + box.width; x++) {
      AgsPoint at = ags_homography_apply (
          to_tag, (AgsPoint){ (x + 0.5) * x_scale - 0.5, (y + 0.5) * y_scale - 0.5 });

      if (MAX (fabs (at.x), fabs (at.y)) < CLEARED_REACH)
        ((guint8 *) ags_plane_row (plane, y))[x] = 0;
    }
  }
  ags_analysis_take_plane (job->analysis, id, plane);
}

static AgsScale
scale_of_tag (const apriltag_detection_t *tag, double size)
{
  AgsScale scale = { .pixel_area = 1 };

  invert_detection (tag, size, scale.to_subject);
  scale.pixel_area = ags_scale_at (&scale, (AgsPoint){ tag->c[0] - 0.5, tag->c[1] - 0.5 }).weight;
  scale.mm_per_pixel = sqrt (scale.pixel_area);
  return scale;
}

gboolean
ags_scale_from_tag (const AgsJob *job, double size, AgsScale *scale)
{
  if (MIN (job->frame->width, job->frame->height) < LEAST_SIDE)
    return FALSE;

  apriltag_family_t *family = tag36h11_create ();
  apriltag_detector_t *detector = apriltag_detector_create ();

  /* Correcting two bits, as by default, needs a table of 37 MB. */
  apriltag_detector_add_family_bits (detector, family, 1);

  image_u8_t image = copy_grey (job);
  int decimation = MIN (
      MAX (image.width, image.height) / SEARCH_SIZE, MIN (image.width, image.height) / LEAST_SIDE);

  detector->quad_decimate = (float) MAX (decimation, 1);

  zarray_t *tags = apriltag_detector_detect (detector, &image);
  int count = zarray_size (tags);

  for (int i = 0; i < count; i++) {
    apriltag_detection_t *tag;

    zarray_get (tags, i, (void *) &tag);
    ags_tag_refine (&image, tag);

    AgsScale found = scale_of_tag (tag, size);

    if (i == 0 || found.pixel_area < scale->pixel_area)
      *scale = found;
    clear_tag (job, AGS_PLANE_MASK, tag);
    clear_tag (job, AGS_PLANE_LEAF, tag);
  }
  ags_free (image.buf);
  apriltag_detections_destroy (tags);
  apriltag_detector_destroy (detector);
  tag36h11_destroy (family);
  return count > 0;
}
