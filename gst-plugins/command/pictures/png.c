/* libpng's simplified interface would apply gamma, and gives no EXIF block. */
#include "cli/cli.h"
#include "pictures/decoders.h"

#include <png.h>

#define METRES_PER_INCH 0.0254

typedef struct {
  const guint8 *next;
  gsize left;
  GError **error;
} Source;

static void
on_error (png_structp png, const char *message)
{
  const Source *source = png_get_error_ptr (png);

  bad_data (source->error, "The picture is damaged (%s)", message);
  png_longjmp (png, 1);
}

static void
on_warning (png_structp png, const char *message)
{
}

static void
on_read (png_structp png, png_bytep data, size_t size)
{
  Source *source = png_get_io_ptr (png);

  if (size > source->left) {
    bad_data (source->error, "The picture is truncated");
    png_longjmp (png, 1);
  }
  memcpy (data, source->next, size);
  source->next += size;
  source->left -= size;
}

static gboolean
decode (png_structp png, png_infop info, Picture *picture, GError **error)
{
  png_uint_32 exif_size;
  png_bytep exif;

  png_read_info (png, info);
  png_set_expand (png);
  png_set_strip_16 (png);
  png_set_gray_to_rgb (png);

  int passes = png_set_interlace_handling (png), height = (int) png_get_image_height (png, info);

  png_read_update_info (png, info);
  if (!picture_allocate (picture, (int) png_get_image_width (png, info), height,
          png_get_channels (png, info) == 4, error))
    return FALSE;
  for (int row = 0; row < passes * height; row++)
    png_read_row (png,
        gdk_pixbuf_get_pixels (picture->pixbuf) +
            (gsize) (row % height) * gdk_pixbuf_get_rowstride (picture->pixbuf),
        NULL);
  png_read_end (png, info);

  picture->dpi = (AgsPoint){ png_get_x_pixels_per_meter (png, info) * METRES_PER_INCH,
    png_get_y_pixels_per_meter (png, info) * METRES_PER_INCH };
  if (png_get_eXIf_1 (png, info, &exif_size, &exif))
    picture_set_exif (picture, exif, exif_size);
  return TRUE;
}

static gboolean
decode_guarded (png_structp png, png_infop info, Picture *picture, GError **error)
{
  if (setjmp (png_jmpbuf (png)))
    return FALSE;
  return decode (png, info, picture, error);
}

gboolean
decode_png_picture (GBytes *file, Picture *picture, GError **error)
{
  Source source = { g_bytes_get_data (file, NULL), g_bytes_get_size (file), error };
  png_structp png = png_create_read_struct (PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
  png_infop info = png_create_info_struct (png);

  png_set_read_fn (png, &source, on_read);

  gboolean decoded = decode_guarded (png, info, picture, error);

  png_destroy_read_struct (&png, &info, NULL);
  return decoded;
}
