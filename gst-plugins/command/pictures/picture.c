#include "pictures/picture.h"

#include "cli/cli.h"
#include "cli/files.h"
#include "pictures/decoders.h"
#include "pictures/listing.h"

#define EXIF_PREFIX "Exif\0\0"
#define MM_PER_INCH 25.4

/* Programs write 72 or 96 dpi where they know of none. */
#define LEAST_SCAN_DPI 99

gboolean
picture_allocate (Picture *picture, int width, int height, gboolean has_alpha, GError **error)
{
  if (!ags_frame_check_size (width, height, error))
    return FALSE;
  picture->pixbuf = gdk_pixbuf_new (GDK_COLORSPACE_RGB, has_alpha, 8, width, height);
  return picture->pixbuf || bad_data (error, "There is not enough memory for the picture");
}

void
picture_set_exif (Picture *picture, const guint8 *block, gsize size)
{
  g_autoptr (GByteArray) whole = g_byte_array_new ();

  if (size < 4 || memcmp (block, EXIF_PREFIX, 4) != 0)
    g_byte_array_append (whole, (const guint8 *) EXIF_PREFIX, sizeof EXIF_PREFIX - 1);
  g_byte_array_append (whole, block, size);
  picture->exif = exif_data_new ();
  /* Otherwise libexif makes up the tags that are missing. */
  exif_data_unset_option (picture->exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data (picture->exif, whole->data, whole->len);
}

/* 0 if it is absent. */
static double
read_exif_number (const Picture *picture, ExifIfd ifd, ExifTag tag)
{
  const ExifEntry *entry =
      picture->exif ? exif_content_get_entry (picture->exif->ifd[ifd], tag) : NULL;

  if (!entry || entry->size < exif_format_get_size (entry->format))
    return 0;

  ExifByteOrder order = exif_data_get_byte_order (picture->exif);

  if (entry->format == EXIF_FORMAT_RATIONAL) {
    ExifRational ratio = exif_get_rational (entry->data, order);

    return ratio.denominator ? (double) ratio.numerator / ratio.denominator : 0;
  }
  if (entry->format == EXIF_FORMAT_LONG)
    return exif_get_long (entry->data, order);
  return entry->format == EXIF_FORMAT_SHORT ? exif_get_short (entry->data, order) : 0;
}

int
picture_orientation (const Picture *picture)
{
  const char *option =
      picture->pixbuf ? gdk_pixbuf_get_option (picture->pixbuf, "orientation") : NULL;
  double value = option ? g_ascii_strtod (option, NULL)
                        : read_exif_number (picture, EXIF_IFD_0, EXIF_TAG_ORIENTATION);

  return value >= 1 && value <= 8 ? (int) value : 1;
}

static gboolean
has_bytes_at (GBytes *file, gsize offset, const char *bytes)
{
  return g_bytes_get_size (file) >= offset + strlen (bytes) &&
      memcmp ((const char *) g_bytes_get_data (file, NULL) + offset, bytes, strlen (bytes)) == 0;
}

static gboolean
decode (GBytes *file, gboolean may_be_planar, Picture *picture, GError **error)
{
  if (g_bytes_get_size (file) == 0)
    return bad_data (error, "The file is empty");
  if (has_bytes_at (file, 0, "\xff\xd8"))
    return decode_jpeg_picture (file, may_be_planar, picture, error);
  if (has_bytes_at (file, 0, "\x89PNG"))
    return decode_png_picture (file, picture, error);
  if (has_bytes_at (file, 8, "WEBP"))
    return decode_webp_picture (file, picture, error);
  if (has_bytes_at (file, 4, "ftyp"))
    return decode_heif_picture (file, picture, error);
  /* A TIFF file is itself an EXIF block. libexif reads only the start of a longer one. */
  if (has_bytes_at (file, 0, "II*") ||
      (has_bytes_at (file, 0, "MM") && has_bytes_at (file, 3, "*")))
    picture_set_exif (
        picture, g_bytes_get_data (file, NULL), MIN (g_bytes_get_size (file), G_MAXUINT16));
  return decode_other_picture (file, picture, error);
}

GdkPixbuf *
picture_decode (GBytes *file, GError **error)
{
  g_autoptr (Picture) picture = g_new0 (Picture, 1);

  return decode (file, FALSE, picture, error) ? g_steal_pointer (&picture->pixbuf) : NULL;
}

void
picture_free (Picture *picture)
{
  g_clear_object (&picture->pixbuf);
  g_clear_pointer (&picture->planes, g_bytes_unref);
  g_clear_pointer (&picture->exif, exif_data_unref);
  g_free (picture);
}

/* The colour under a transparent pixel is one that the user has never seen. */
static void
whiten_transparent (GdkPixbuf *picture)
{
  int width = gdk_pixbuf_get_width (picture), height = gdk_pixbuf_get_height (picture);

  for (int y = 0; y < height; y++) {
    guint8 *pixel =
        gdk_pixbuf_get_pixels (picture) + (gsize) y * gdk_pixbuf_get_rowstride (picture);

    for (int x = 0; x < width; x++, pixel += 4) {
      if (pixel[3] == 0)
        memset (pixel, 255, 3);
      pixel[3] = 255;
    }
  }
}

static void
turn_upright (Picture *picture)
{
  int orientation = picture_orientation (picture);

  if (orientation >= 5)
    picture->dpi = (AgsPoint){ picture->dpi.y, picture->dpi.x };
  if (picture->pixbuf) {
    g_autoptr (GdkPixbuf) stored = picture->pixbuf;

    gdk_pixbuf_set_option (stored, "orientation", (char[]){ (char) ('0' + orientation), 0 });
    picture->pixbuf = gdk_pixbuf_apply_embedded_orientation (stored);
    picture->frame = picture_frame (picture->pixbuf);
  }
}

static void
read_exif_resolution (Picture *picture)
{
  double unit = read_exif_number (picture, EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT);
  double per_unit = unit == 1 ? 0 : unit == 3 ? 2.54 : 1;

  picture->dpi =
      (AgsPoint){ per_unit * read_exif_number (picture, EXIF_IFD_0, EXIF_TAG_X_RESOLUTION),
        per_unit * read_exif_number (picture, EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION) };
}

/* Cameras state 72, 180, 300 or 350 dpi, which say nothing about the subject. */
static gboolean
is_scan (const Picture *picture)
{
  static const ExifTag lens_tags[] = { EXIF_TAG_FOCAL_LENGTH, EXIF_TAG_FNUMBER,
    EXIF_TAG_EXPOSURE_TIME };

  for (guint i = 0; i < G_N_ELEMENTS (lens_tags); i++)
    if (picture->exif && exif_data_get_entry (picture->exif, lens_tags[i]))
      return FALSE;
  return MIN (picture->dpi.x, picture->dpi.y) >= LEAST_SCAN_DPI;
}

Picture *
picture_open (const char *path, gboolean may_be_planar, GError **error)
{
  g_autoptr (GBytes) file = read_file (path, error);
  g_autoptr (Picture) picture = g_new0 (Picture, 1);

  if (!file || !decode (file, may_be_planar, picture, error)) {
    g_prefix_error (error, "%s: ", path);
    return NULL;
  }
  if (picture->pixbuf && gdk_pixbuf_get_has_alpha (picture->pixbuf))
    whiten_transparent (picture->pixbuf);
  if (picture->dpi.x < LEAST_SCAN_DPI && picture->exif)
    read_exif_resolution (picture);
  turn_upright (picture);
  picture->frame.pixel_aspect = is_scan (picture) ? picture->dpi.y / picture->dpi.x : 1;
  return g_steal_pointer (&picture);
}

double
picture_scan_scale (const Picture *picture)
{
  return is_scan (picture) ? MM_PER_INCH / picture->dpi.y : 0;
}

GdkPixbuf *
picture_load (const char *path, GError **error)
{
  g_autoptr (Picture) picture = picture_open (path, FALSE, error);

  return picture ? g_steal_pointer (&picture->pixbuf) : NULL;
}

const char *
picture_type_of (const char *path)
{
  static const char *const types[][2] = { { "bmp", "bmp" }, { "jpeg", "jpeg" }, { "jpg", "jpeg" },
    { "png", "png" }, { "tif", "tiff" }, { "tiff", "tiff" } };

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (path_has_extension (path, types[i][0]))
      return types[i][1];
  return NULL;
}

static GBytes *
encode (GdkPixbuf *picture, const char *type, int quality, GError **error)
{
  g_autofree char *setting = g_strdup_printf ("%d", quality);
  char *data;
  gsize size;

  if (!gdk_pixbuf_save_to_buffer (picture, &data, &size, type, error,
          g_str_equal (type, "jpeg") ? "quality" : NULL, setting, NULL))
    return NULL;
  return g_bytes_new_take (data, size);
}

GBytes *
picture_encode (GdkPixbuf *picture, const char *type, GError **error)
{
  return encode (picture, type, 90, error);
}

GBytes *
picture_encode_jpeg (GdkPixbuf *picture, int quality, GError **error)
{
  return encode (picture, "jpeg", quality, error);
}

AgsFrame
picture_frame (const GdkPixbuf *picture)
{
  return ags_frame_from_rgb (gdk_pixbuf_read_pixels (picture), gdk_pixbuf_get_width (picture),
      gdk_pixbuf_get_height (picture), gdk_pixbuf_get_rowstride (picture),
      gdk_pixbuf_get_n_channels (picture));
}
