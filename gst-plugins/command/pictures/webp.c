#include "cli/cli.h"
#include "pictures/decoders.h"

#include <webp/decode.h>
#include <webp/demux.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WebPDemuxer, WebPDemuxDelete)

gboolean
decode_webp_picture (GBytes *file, Picture *picture, GError **error)
{
  WebPData data = { g_bytes_get_data (file, NULL), g_bytes_get_size (file) };
  g_autoptr (WebPDemuxer) demuxer = WebPDemux (&data);
  WebPBitstreamFeatures features;
  WebPChunkIterator exif;

  if (!demuxer || WebPGetFeatures (data.bytes, data.size, &features) != VP8_STATUS_OK)
    return bad_data (error, "The picture is truncated or damaged");
  if (features.has_animation)
    return bad_data (error, "It is an animation: save it as a video, or as pictures");
  if (!picture_allocate (picture, features.width, features.height, features.has_alpha, error))
    return FALSE;
  if (WebPDemuxGetChunk (demuxer, "EXIF", 1, &exif)) {
    picture_set_exif (picture, exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator (&exif);
  }

  GdkPixbuf *pixbuf = picture->pixbuf;

  return (features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto) (data.bytes, data.size,
             gdk_pixbuf_get_pixels (pixbuf), gdk_pixbuf_get_byte_length (pixbuf),
             gdk_pixbuf_get_rowstride (pixbuf)) ||
      bad_data (error, "The picture is damaged");
}
