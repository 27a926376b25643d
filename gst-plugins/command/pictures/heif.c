/* HEIC and AVIF. */
#include "cli/cli.h"
#include "pictures/decoders.h"

#include <libheif/heif.h>

typedef struct heif_context HeifContext;
typedef struct heif_image_handle HeifHandle;
typedef struct heif_color_profile_nclx HeifColours;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifContext, heif_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifHandle, heif_image_handle_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HeifColours, heif_nclx_color_profile_free)

static gboolean
check (struct heif_error status, GError **error)
{
  return status.code == heif_error_Ok ||
      bad_data (error, "The picture cannot be decoded (%s)", status.message);
}

static gboolean
is_hdr (const HeifHandle *handle)
{
  g_autoptr (HeifColours) colours = NULL;

  heif_image_handle_get_nclx_color_profile (handle, &colours);
  return colours &&
      (colours->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
          colours->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG);
}

static void
read_exif (const HeifHandle *handle, Picture *picture)
{
  heif_item_id id;

  if (heif_image_handle_get_list_of_metadata_block_IDs (handle, "Exif", &id, 1) < 1)
    return;

  gsize size = heif_image_handle_get_metadata_size (handle, id);
  g_autofree guint8 *block = g_malloc (size);

  if (size < 4 || heif_image_handle_get_metadata (handle, id, block).code != heif_error_Ok)
    return;

  gsize start = 4 + (gsize) exif_get_long (block, EXIF_BYTE_ORDER_MOTOROLA);

  if (start < size)
    picture_set_exif (picture, block + start, size - start);
}

static void
release_image (guchar *pixels, gpointer image)
{
  heif_image_release (image);
}

gboolean
decode_heif_picture (GBytes *file, Picture *picture, GError **error)
{
  g_autoptr (HeifContext) context = heif_context_alloc ();
  g_autoptr (HeifHandle) handle = NULL;

  if (!check (heif_context_read_from_memory_without_copy (
                  context, g_bytes_get_data (file, NULL), g_bytes_get_size (file), NULL),
          error) ||
      !check (heif_context_get_primary_image_handle (context, &handle), error) ||
      !ags_frame_check_size (
          heif_image_handle_get_width (handle), heif_image_handle_get_height (handle), error))
    return FALSE;
  if (is_hdr (handle))
    return bad_data (error, "The picture is HDR (PQ or HLG): export it as SDR");

  gboolean has_alpha = heif_image_handle_has_alpha_channel (handle);
  struct heif_image *image;
  int stride;

  if (!check (heif_decode_image (handle, &image, heif_colorspace_RGB,
                  has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, NULL),
          error))
    return FALSE;

  const guint8 *pixels = heif_image_get_plane (image, heif_channel_interleaved, &stride);

  picture->pixbuf = gdk_pixbuf_new_from_data (pixels, GDK_COLORSPACE_RGB, has_alpha, 8,
      heif_image_get_width (image, heif_channel_interleaved),
      heif_image_get_height (image, heif_channel_interleaved), stride, release_image, image);
  read_exif (handle, picture);
  if (picture->exif)
    exif_content_remove_entry (picture->exif->ifd[EXIF_IFD_0],
        exif_content_get_entry (picture->exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION));
  return TRUE;
}
