#include "labels/raster.h"

#include "cli/cli.h"
#include "labels/deep-tiff.h"
#include "pictures/picture.h"

#include <png.h>

typedef struct {
  const guint8 *next, *end;
  GError **error;
  guint8 *pixels;
} PngReading;

/* The index's bits are dealt to red, green and blue in turn, from their top bits down. */
guint32
class_colour (guint8 index)
{
  guint32 colour = 0;

  for (int bit = 0; bit < 8; bit++)
    colour |= (guint32) (index >> bit & 1) << (23 - bit % 3 * 8 - bit / 3);
  return colour;
}

static guint32
key_of_voc_colour (guint32 colour)
{
  guint8 index = 0;

  for (int bit = 0; bit < 8; bit++)
    index |= (colour >> (23 - bit % 3 * 8 - bit / 3) & 1) << bit;
  return class_colour (index) == colour ? index : KEY_COLOUR | colour;
}

guint32
key_of_colour (guint8 red, guint8 green, guint8 blue)
{
  return red == green && green == blue ? red : key_of_voc_colour (red << 16 | green << 8 | blue);
}

guint32
key_as_voc_class (guint32 key)
{
  return key <= KEY_WHITE && key % 64 == 0 ? key_of_voc_colour (key * 0x010101) : key;
}

gboolean
key_parse (const char *text, guint32 *key)
{
  gboolean is_colour = text[0] == '#' && strlen (text) == 7;
  guint64 value;

  if (!g_ascii_string_to_unsigned (
          text + is_colour, is_colour ? 16 : 10, 0, is_colour ? 0xffffff : 0xffff, &value, NULL))
    return FALSE;
  *key = is_colour  ? key_of_colour (value >> 16, value >> 8, value)
      : value % 257 ? value
                    : value / 257;
  return TRUE;
}

char *
key_to_string (guint32 key)
{
  if (key == KEY_TRANSPARENT)
    return g_strdup ("transparent");
  return g_strdup_printf (key & KEY_COLOUR ? "#%06x" : "%u", key & ~KEY_COLOUR);
}

/* Grey or RGB, either with alpha, in samples of one byte or of two, the high one first. */
static guint32
key_of_pixel (const guint8 *pixel, int channels, int sample_size)
{
  gboolean is_wide = sample_size == 2,
           is_grey = channels < 3 ||
      (!memcmp (pixel, pixel + sample_size, sample_size) &&
          !memcmp (pixel, pixel + 2 * sample_size, sample_size));

  if (channels % 2 == 0 && pixel[(channels - 1) * sample_size] == 0)
    return KEY_TRANSPARENT;
  if (!is_grey)
    return key_of_colour (pixel[0], pixel[sample_size], pixel[2 * sample_size]);
  return is_wide && pixel[0] != pixel[1] ? pixel[0] << 8 | pixel[1] : pixel[0];
}

static void
add_row (Raster *raster, const guint8 *row, int channels, int sample_size, const guint32 *palette)
{
  int step = channels * sample_size;
  const guint8 *end = row + raster->width * step;

  while (row < end) {
    /* Within a run, every byte equals the one a pixel before. */
    const guint8 *byte = row + step;

    while (byte + 8 <= end && !memcmp (byte, byte - step, 8))
      byte += 8;
    while (byte < end && byte[0] == byte[-step])
      byte++;

    Run run = { palette ? palette[*row] : key_of_pixel (row, channels, sample_size),
      (byte - row) / step };

    raster->has_voc_colours |= channels >= 3 && run.key < KEY_WHITE &&
        (row[0] != row[sample_size] || row[0] != row[2 * sample_size]);
    g_array_append_val (raster->runs, run);
    row += run.length * step;
  }
}

/* Entries stand for their colours, which survive a tool that reorders the palette. */
static void
read_palette (png_structp png, png_infop info, Raster *raster, guint32 keys[256])
{
  png_colorp colours = NULL;
  png_bytep alphas = NULL;
  int n_colours = 0, n_alphas = 0;

  png_get_PLTE (png, info, &colours, &n_colours);
  png_get_tRNS (png, info, &alphas, &n_alphas, NULL);
  for (int i = 0; i < 256; i++) {
    keys[i] = i;
    if (i >= n_colours)
      continue;

    guint32 key = key_of_colour (colours[i].red, colours[i].green, colours[i].blue);

    if (i > 1 && keys[1] == 1 && colours[1].red == 128 && key_as_voc_class (key) == (guint) i &&
        colours[i].red == colours[i].green && colours[i].red == colours[i].blue)
      key = i;
    if (i < n_alphas && alphas[i] == 0)
      key = KEY_TRANSPARENT;
    /* An entry that repeats a colour can only mean its number. */
    if (key == KEY_TRANSPARENT ||
        !g_hash_table_contains (raster->palette_order, GUINT_TO_POINTER (key))) {
      keys[i] = key;
      g_hash_table_insert (raster->palette_order, GUINT_TO_POINTER (key), GINT_TO_POINTER (i + 1));
    }
  }
}

static void
on_read (png_structp png, png_bytep data, size_t size)
{
  PngReading *reading = png_get_io_ptr (png);

  if (size > (size_t) (reading->end - reading->next))
    png_error (png, "it is truncated");
  memcpy (data, reading->next, size);
  reading->next += size;
}

static void
on_error (png_structp png, png_const_charp message)
{
  bad_data (((PngReading *) png_get_error_ptr (png))->error, "Bad PNG file: %s", message);
  png_longjmp (png, 1);
}

static void
on_warning (png_structp png, png_const_charp message)
{
}

/* libpng's simplified interface would apply gamma to the class numbers. */
static gboolean
read_png_rows (png_structp png, png_infop info, PngReading *reading, Raster *raster)
{
  guint32 palette[256];

  png_set_read_fn (png, reading, on_read);
  png_read_info (png, info);
  raster->width = png_get_image_width (png, info);
  raster->height = png_get_image_height (png, info);
  if (!ags_frame_check_size (raster->width, raster->height, reading->error))
    return FALSE;

  gboolean has_palette = png_get_color_type (png, info) == PNG_COLOR_TYPE_PALETTE;

  if (has_palette) {
    read_palette (png, info, raster, palette);
    png_set_packing (png);
  } else {
    png_set_expand (png);
  }

  int passes = png_set_interlace_handling (png);

  png_read_update_info (png, info);

  gsize stride = png_get_rowbytes (png, info);

  reading->pixels = g_malloc0_n (passes > 1 ? raster->height : 1, stride);
  for (int pass = 1; pass <= passes; pass++)
    for (int y = 0; y < raster->height; y++) {
      guint8 *row = reading->pixels + (passes > 1 ? y * stride : 0);

      png_read_row (png, row, NULL);
      if (pass == passes)
        add_row (raster, row, png_get_channels (png, info), png_get_bit_depth (png, info) / 8,
            has_palette ? palette : NULL);
    }
  return TRUE;
}

static gboolean
read_png_guarded (png_structp png, png_infop info, PngReading *reading, Raster *raster)
{
  if (setjmp (png_jmpbuf (png)))
    return FALSE;
  return read_png_rows (png, info, reading, raster);
}

static gboolean
decode_png (const guint8 *data, gsize size, Raster *raster, GError **error)
{
  PngReading reading = { data, data + size, error };
  png_structp png = png_create_read_struct (PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
  png_infop info = png_create_info_struct (png);
  gboolean read = read_png_guarded (png, info, &reading, raster);

  png_destroy_read_struct (&png, &info, NULL);
  g_free (reading.pixels);
  return read;
}

static gboolean
is_deep_pnm (GBytes *file)
{
  gsize size;
  const char *data = g_bytes_get_data (file, &size);
  g_autofree char *head = g_strndup (size ? data : "", MIN (size, 1024));

  return g_regex_match_simple (
      "^P[2356](?:(?:\\s|#.*\\n)++\\d++){2}(?:\\s|#.*\\n)++\\d{4}", head, G_REGEX_RAW, 0);
}

static gboolean
decode_other (GBytes *file, Raster *raster, GError **error)
{
  DeepTiff tiff;

  if (is_deep_pnm (file))
    return bad_data (error, "A PNM mask of over 8 bits is not read: save it as PNG or TIFF");
  if (!deep_tiff_decode (file, &tiff, error))
    return FALSE;
  if (tiff.samples) {
    g_autofree guint16 *samples = tiff.samples;

    raster->width = tiff.width;
    raster->height = tiff.height;
    for (gsize y = 0; y < (gsize) tiff.height; y++)
      add_row (
          raster, (guint8 *) (samples + y * tiff.width * tiff.channels), tiff.channels, 2, NULL);
    return TRUE;
  }

  g_autoptr (GdkPixbuf) picture = picture_decode (file, error);

  if (!picture)
    return FALSE;

  AgsFrame frame = picture_frame (picture);
  const AgsComponent *red = &frame.components[0];

  raster->width = frame.width;
  raster->height = frame.height;
  for (int y = 0; y < frame.height; y++)
    add_row (raster, red->data + y * red->stride, red->step, 1, NULL);
  return TRUE;
}

Raster *
raster_decode (GBytes *file, GError **error)
{
  g_autoptr (Raster) raster = g_new0 (Raster, 1);
  gsize size;
  const guint8 *data = g_bytes_get_data (file, &size);
  gboolean is_png = size >= 8 && png_sig_cmp (data, 0, 8) == 0;

  raster->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  raster->palette_order = g_hash_table_new (NULL, NULL);
  if (is_png ? decode_png (data, size, raster, error) : decode_other (file, raster, error))
    return g_steal_pointer (&raster);
  return NULL;
}

void
raster_free (Raster *raster)
{
  g_array_unref (raster->runs);
  g_hash_table_unref (raster->palette_order);
  g_free (raster);
}
