/* A decoder for each type of file. Each fills a zeroed Picture as the file stores it, and leaves it
 * for the caller to free after an error too. */
#pragma once

#include "pictures/picture.h"

/* Planes, unlike a pixbuf, come upright. */
gboolean decode_jpeg_picture (
    GBytes *file, gboolean may_be_planar, Picture *picture, GError **error);
gboolean decode_png_picture (GBytes *file, Picture *picture, GError **error);
gboolean decode_webp_picture (GBytes *file, Picture *picture, GError **error);
/* This one turns the picture upright, since HEIF's EXIF block only repeats what the file says. */
gboolean decode_heif_picture (GBytes *file, Picture *picture, GError **error);
/* TIFF, BMP and whatever else gdk-pixbuf has a loader for. */
gboolean decode_other_picture (GBytes *file, Picture *picture, GError **error);

/* Checks the size, and gives @picture a pixbuf to fill. */
gboolean picture_allocate (
    Picture *picture, int width, int height, gboolean has_alpha, GError **error);

/* @block may or may not start with "Exif\0\0". */
void picture_set_exif (Picture *picture, const guint8 *block, gsize size);

/* EXIF's, from 1 to 8. From 5, rows and columns swap. */
int picture_orientation (const Picture *picture);

/* Copies whole rows of a stored plane of bytes, which is @height high, to their place in the
 * upright plane @to. @from starts at the first row of the @strip. */
void turn_strip (AgsComponent to, AgsComponent from, AgsRect strip, int height, int orientation);
