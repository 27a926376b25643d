#pragma once

#include <apriltag/apriltag.h>
#include <glib.h>

/* Fits the homography of a 36h11 @tag to all the edges between its cells. The library's, from four
 * corners, is too rough to carry across a sheet: areas 150 mm from a tag of 40 mm were 4% off. */
G_GNUC_INTERNAL void ags_tag_refine (const image_u8_t *image, apriltag_detection_t *tag);
