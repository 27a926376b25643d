/* How the frame's pixels lie on the subject, which is taken to be flat. */
#pragma once

#include <agriseg/stage.h>

typedef struct {
  double to_subject[3][3]; /* a homography, from the area's coordinates */
  gboolean uniform; /* pixels are square, and all of one size */
  double pixel_area; /* on the subject, where mm_per_pixel holds */
  double mm_per_pixel; /* the side of a square of that area; NAN if the subject has no unit */
} AgsScale;

/* A pixel at one place. */
typedef struct {
  AgsPoint right, down; /* its sides on the subject, scaled to an area of 1 */
  double weight; /* its area, over the scale's pixel_area */
} AgsPixelShape;

/* For pixels that are @height mm high (0 if unknown), and @aspect times as wide (0 stands for 1).
 */
G_GNUC_INTERNAL AgsScale ags_scale_from_pixel (double height, double aspect);

/* Takes the scale from the largest AprilTag in view, whose black square is @size mm wide, and
 * clears every tag from the mask and the leaf. Returns whether there is one. */
G_GNUC_INTERNAL gboolean ags_scale_from_tag (const AgsJob *job, double size, AgsScale *scale);

G_GNUC_INTERNAL AgsPoint ags_homography_apply (const double matrix[3][3], AgsPoint point);

G_GNUC_INTERNAL AgsPixelShape ags_scale_at (const AgsScale *scale, AgsPoint point);
