/* libjpeg decodes past damage, and says so only in its warnings. */
#include "cli/cli.h"
#include "pictures/decoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

/* Below this, colour that is interpolated between its samples gives better edges. */
#define LEAST_PLANAR_PIXELS 4000000

/* Planes are decoded this many rows at a time, and turned while they are in the cache. */
#define STRIP_ROWS 128

/* Some encoders leave a few bytes after a scan. */
#define MOST_STRAY_BYTES 8

typedef struct {
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  jmp_buf escape;
  GError **error;
  guint8 *strip;
} Decoder;

static void
on_error (j_common_ptr jpeg)
{
  Decoder *decoder = (Decoder *) jpeg;
  char text[JMSG_LENGTH_MAX];

  jpeg->err->format_message (jpeg, text);
  if (jpeg->err->msg_code == JWRN_JPEG_EOF)
    bad_data (decoder->error, "The picture is truncated");
  else
    bad_data (decoder->error, "The picture is damaged (%s)", text);
  longjmp (decoder->escape, 1);
}

/* Data that is left when a scan ends shows that the decoder lost its place, unless it is padding.
 */
static gboolean
has_lost_its_place (j_decompress_ptr jpeg)
{
  int count = jpeg->err->msg_parm.i[0];
  const JOCTET *last = jpeg->src->next_input_byte - 1;

  while (*last == 0xff)
    last--;
  return jpeg->input_scan_number > 0 && count > MOST_STRAY_BYTES &&
      memcmp (last - MOST_STRAY_BYTES, last - MOST_STRAY_BYTES + 1, MOST_STRAY_BYTES) != 0;
}

static void
on_message (j_common_ptr jpeg, int level)
{
  int code = jpeg->err->msg_code;
  gboolean is_harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
      code == JWRN_NOT_SEQUENTIAL ||
      (code == JWRN_EXTRANEOUS_DATA && !has_lost_its_place ((j_decompress_ptr) jpeg));

  if (level < 0 && !is_harmless)
    on_error (jpeg);
}

static void
read_metadata (j_decompress_ptr jpeg, Picture *picture)
{
  double per_unit = jpeg->density_unit == 1 ? 1 : jpeg->density_unit == 2 ? 2.54 : 0;

  picture->dpi = (AgsPoint){ jpeg->X_density * per_unit, jpeg->Y_density * per_unit };
  for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
    if (!picture->exif && marker->data_length > 4 && memcmp (marker->data, "Exif", 4) == 0)
      picture_set_exif (picture, marker->data, marker->data_length);
}

/* Whether it is 4:2:0, 4:2:2 or 4:4:4, and stays so when it is turned upright. */
static gboolean
suits_planes (j_decompress_ptr jpeg, int orientation)
{
  const jpeg_component_info *parts = jpeg->comp_info;
  int across = parts[0].h_samp_factor, down = parts[0].v_samp_factor;

  if (jpeg->jpeg_color_space != JCS_YCbCr ||
      (gint64) jpeg->image_width * jpeg->image_height < LEAST_PLANAR_PIXELS)
    return FALSE;
  for (int c = 1; c < 3; c++)
    if (parts[c].h_samp_factor != 1 || parts[c].v_samp_factor != 1)
      return FALSE;
  return across <= 2 && down <= across && (down == across || orientation < 5) &&
      (orientation == 1 || (jpeg->image_width % 2 == 0 && jpeg->image_height % 2 == 0));
}

/* Allocates Y, U and V in one block, and returns its size. Rows hold whole blocks of the JPEG. */
static gsize
allocate_planes (j_decompress_ptr jpeg, int width, int height, AgsComponent planes[3])
{
  int x_shift = jpeg->max_h_samp_factor - 1, y_shift = jpeg->max_v_samp_factor - 1;
  ptrdiff_t stride = ((ptrdiff_t) width + 63) / 64 * 64;
  gsize luma_size = stride * (height + height % 2), chroma_size = luma_size >> x_shift >> y_shift;

  planes[0] = (AgsComponent){ g_malloc (luma_size + 2 * chroma_size), stride, 1 };
  for (int c = 1; c < 3; c++)
    planes[c] = (AgsComponent){ planes[0].data + luma_size + (c - 1) * chroma_size,
      stride >> x_shift, 1, x_shift, y_shift };
  return luma_size + 2 * chroma_size;
}

static void
read_strip (j_decompress_ptr jpeg, const AgsComponent strip[3])
{
  int step = jpeg->max_v_samp_factor * DCTSIZE;
  JSAMPROW rows[3][2 * DCTSIZE];

  for (int y = 0; y < STRIP_ROWS && jpeg->output_scanline < jpeg->output_height; y += step) {
    for (int c = 0; c < 3; c++)
      for (int i = 0; i < step >> strip[c].y_shift; i++)
        rows[c][i] = (guint8 *) strip[c].data + ((y >> strip[c].y_shift) + i) * strip[c].stride;
    jpeg_read_raw_data (jpeg, (JSAMPARRAY[]){ rows[0], rows[1], rows[2] }, step);
  }
}

static void
read_planes (j_decompress_ptr jpeg, Picture *picture)
{
  int width = (int) jpeg->image_width, height = (int) jpeg->image_height;
  int orientation = picture_orientation (picture);
  AgsFrame *frame = &picture->frame;
  AgsComponent strip[3];

  *frame = (AgsFrame){ AGS_FRAME_YUV, orientation < 5 ? width : height,
    orientation < 5 ? height : width, .kr = 0.299, .kb = 0.114 };

  gsize size = allocate_planes (jpeg, frame->width, frame->height, frame->components);

  picture->planes = g_bytes_new_take ((guint8 *) frame->components[0].data, size);
  allocate_planes (jpeg, width, STRIP_ROWS, strip);
  ((Decoder *) jpeg)->strip = (guint8 *) strip[0].data;
  for (int top = 0; top < height; top += STRIP_ROWS) {
    read_strip (jpeg, strip);
    for (int c = 0; c < 3; c++) {
      int across = strip[c].x_shift, down = strip[c].y_shift;
      AgsRect rows = { 0, top >> down, (width + across) >> across,
        (MIN (STRIP_ROWS, height - top) + down) >> down };

      turn_strip (frame->components[c], strip[c], rows, height >> down, orientation);
    }
  }
}

static void
read_pixels (j_decompress_ptr jpeg, GdkPixbuf *pixbuf)
{
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = gdk_pixbuf_get_pixels (pixbuf) +
        (gsize) jpeg->output_scanline * gdk_pixbuf_get_rowstride (pixbuf);

    jpeg_read_scanlines (jpeg, &row, 1);

    /* CMYK is stored inverted, as Photoshop began to. */
    for (guint x = 0; jpeg->out_color_space == JCS_CMYK && x < jpeg->output_width; x++, row += 4) {
      for (int c = 0; c < 3; c++)
        row[c] = row[c] * row[3] / 255;
      row[3] = 255;
    }
  }
}

static gboolean
decode (j_decompress_ptr jpeg, gboolean may_be_planar, Picture *picture, GError **error)
{
  jpeg_save_markers (jpeg, JPEG_APP0 + 1, 0xffff);
  jpeg_read_header (jpeg, TRUE);
  read_metadata (jpeg, picture);

  int width = (int) jpeg->image_width, height = (int) jpeg->image_height;
  gboolean is_cmyk = jpeg->num_components == 4;

  jpeg->raw_data_out = may_be_planar && suits_planes (jpeg, picture_orientation (picture));
  jpeg->out_color_space = is_cmyk ? JCS_CMYK : JCS_RGB;
  if (jpeg->raw_data_out ? !ags_frame_check_size (width, height, error)
                         : !picture_allocate (picture, width, height, is_cmyk, error))
    return FALSE;
  jpeg_start_decompress (jpeg);
  if (jpeg->raw_data_out)
    read_planes (jpeg, picture);
  else
    read_pixels (jpeg, picture->pixbuf);
  return jpeg_finish_decompress (jpeg);
}

static gboolean
decode_guarded (Decoder *decoder, GBytes *file, gboolean may_be_planar, Picture *picture)
{
  if (setjmp (decoder->escape))
    return FALSE;
  jpeg_create_decompress (&decoder->jpeg);
  jpeg_mem_src (&decoder->jpeg, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  return decode (&decoder->jpeg, may_be_planar, picture, decoder->error);
}

gboolean
decode_jpeg_picture (GBytes *file, gboolean may_be_planar, Picture *picture, GError **error)
{
  Decoder decoder = { .error = error };

  decoder.jpeg.err = jpeg_std_error (&decoder.errors);
  decoder.errors.error_exit = on_error;
  decoder.errors.emit_message = on_message;

  gboolean decoded = decode_guarded (&decoder, file, may_be_planar, picture);

  jpeg_destroy_decompress (&decoder.jpeg);
  g_free (decoder.strip);
  return decoded;
}
