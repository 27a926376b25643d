/* Still pictures, with 8 bits a sample. A damaged, truncated or oversized file is an error. All of
 * it is safe from any thread. */
#pragma once

#include <agriseg/frame.h>

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <libexif/exif-data.h>

typedef struct {
  GdkPixbuf *pixbuf; /* RGB or RGBA; NULL if the samples are planes */
  GBytes *planes; /* a JPEG's own Y, U and V */
  AgsFrame frame; /* a view of either */
  ExifData *exif; /* NULL if it has none */
  AgsPoint dpi; /* as the file states it, across and down; 0 if it does not */
} Picture;

/* The picture upright, with white where it is transparent. With @may_be_planar, a large JPEG is not
 * converted to RGB, which saves a third of the time. Every error names the file. */
Picture *picture_open (const char *path, gboolean may_be_planar, GError **error);
void picture_free (Picture *picture);

/* The height of a pixel in millimetres, or 0 unless the picture is a scan that states it. */
double picture_scan_scale (const Picture *picture);

/* The pixbuf of picture_open (). */
GdkPixbuf *picture_load (const char *path, GError **error);

/* The picture as it is stored. Errors do not name the file. */
GdkPixbuf *picture_decode (GBytes *file, GError **error);

/* The type that a picture saved as @path has, or NULL if there is no such type. */
const char *picture_type_of (const char *path);
GBytes *picture_encode (GdkPixbuf *picture, const char *type, GError **error);
/* @quality is from 0 to 100. */
GBytes *picture_encode_jpeg (GdkPixbuf *picture, int quality, GError **error);

/* A view that holds as long as @picture does. */
AgsFrame picture_frame (const GdkPixbuf *picture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_free)
