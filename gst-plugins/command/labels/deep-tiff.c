#include "labels/deep-tiff.h"

#include "cli/cli.h"

#include <agriseg/frame.h>

#include <gio/gio.h>
#include <tiffio.h>

#define MAX_BLOCK_BYTES (1 << 30)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TIFF, TIFFClose)

typedef struct {
  guint32 width, height; /* of a tile or a strip */
  guint16 bits, format;
  guint8 *data;
} Block;

static tmsize_t
on_read (thandle_t stream, void *data, tmsize_t size)
{
  return g_input_stream_read (stream, data, size, NULL, NULL);
}

static toff_t
on_seek (thandle_t stream, toff_t offset, int whence)
{
  GSeekType type = whence == SEEK_SET ? G_SEEK_SET : whence == SEEK_CUR ? G_SEEK_CUR : G_SEEK_END;

  return g_seekable_seek (stream, offset, type, NULL, NULL) ? g_seekable_tell (stream) : -1;
}

static toff_t
on_size (thandle_t stream)
{
  toff_t at = on_seek (stream, 0, SEEK_CUR), size = on_seek (stream, 0, SEEK_END);

  on_seek (stream, at, SEEK_SET);
  return size;
}

static int
on_close (thandle_t stream)
{
  return 0;
}

static double
sample_of (const Block *block, gsize index)
{
  gconstpointer data = block->data;

  if (block->format == SAMPLEFORMAT_IEEEFP)
    return block->bits == 32 ? ((const float *) data)[index] : ((const double *) data)[index];
  if (block->bits == 16)
    return block->format == SAMPLEFORMAT_INT ? ((const gint16 *) data)[index]
                                             : ((const guint16 *) data)[index];
  return block->bits == 32 ? ((const gint32 *) data)[index] : ((const gint64 *) data)[index];
}

static gboolean
copy_block (const Block *block, guint32 left, guint32 top, DeepTiff *tiff, GError **error)
{
  gsize length = (gsize) MIN (block->width, tiff->width - left) * tiff->channels;

  for (gsize y = 0; y < MIN (block->height, tiff->height - top); y++)
    for (gsize i = 0; i < length; i++) {
      double value = sample_of (block, y * block->width * tiff->channels + i);

      if (!(value >= 0 && value <= G_MAXUINT16 && value == floor (value)))
        return bad_data (error, "It holds %g, which is no class number from 0 to 65535", value);
      tiff->samples[((top + y) * tiff->width + left) * tiff->channels + i] =
          GUINT16_TO_BE ((guint16) value);
    }
  return TRUE;
}

static gboolean
read_blocks (TIFF *file, Block *block, DeepTiff *tiff, GError **error)
{
  gboolean tiled = TIFFIsTiled (file);
  tmsize_t size = tiled ? TIFFTileSize (file) : TIFFStripSize (file);
  guint32 index = 0;

  block->width = tiff->width;
  TIFFGetField (file, TIFFTAG_TILEWIDTH, &block->width);
  TIFFGetFieldDefaulted (file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &block->height);
  if (size <= 0 || size > MAX_BLOCK_BYTES || !block->width || !block->height)
    return bad_data (error, "Bad TIFF file: its tiles or strips have no sound size");

  g_autofree guint8 *data = block->data = g_malloc0 (size);
  gsize row_size = (gsize) block->width * tiff->channels * block->bits / 8;

  for (guint64 y = 0; y < (guint) tiff->height; y += block->height)
    for (guint64 x = 0; x < (guint) tiff->width; x += block->width, index++) {
      tmsize_t count =
          (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip) (file, index, data, size);

      if (count < (tmsize_t) (row_size * MIN (block->height, tiff->height - y)))
        return bad_data (error, "Bad TIFF file: it is damaged or truncated");
      if (!copy_block (block, x, y, tiff, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
deep_tiff_decode (GBytes *file, DeepTiff *tiff, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (file);

  /* libtiff would print its complaints. */
  TIFFSetErrorHandler (NULL);
  TIFFSetWarningHandler (NULL);

  g_autoptr (TIFF) opened =
      TIFFClientOpen ("", "rm", stream, on_read, on_read, on_seek, on_close, on_size, NULL, NULL);
  guint16 channels = 1, layout = PLANARCONFIG_CONTIG;
  guint32 width = 0, height = 0;
  Block block = { 0 };

  *tiff = (DeepTiff){ 0 };
  if (!opened || !TIFFGetField (opened, TIFFTAG_BITSPERSAMPLE, &block.bits) || block.bits <= 8)
    return TRUE;
  TIFFGetField (opened, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField (opened, TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField (opened, TIFFTAG_SAMPLESPERPIXEL, &channels);
  TIFFGetField (opened, TIFFTAG_PLANARCONFIG, &layout);
  TIFFGetField (opened, TIFFTAG_SAMPLEFORMAT, &block.format);
  if (!ags_frame_check_size (MIN (width, G_MAXINT), MIN (height, G_MAXINT), error))
    return FALSE;
  if (channels > 4 || (channels > 1 && layout != PLANARCONFIG_CONTIG) ||
      block.format > SAMPLEFORMAT_IEEEFP ||
      (block.bits != 32 && block.bits != 64 &&
          (block.bits != 16 || block.format == SAMPLEFORMAT_IEEEFP)))
    return bad_data (error, "This kind of TIFF file is not read as a mask: save it as PNG");

  *tiff = (DeepTiff){ width, height, channels, g_new (guint16, (gsize) width * height * channels) };
  if (read_blocks (opened, &block, tiff, error))
    return TRUE;
  g_clear_pointer (&tiff->samples, g_free);
  return FALSE;
}
