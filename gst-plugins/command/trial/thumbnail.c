#include "trial/thumbnail.h"

#include "image/resize.h"

#define SIZE 420
#define QUALITY 70

GPtrArray *
thumbnail_start_overlays (const ChainOptions *chain, int count, GError **error)
{
  return chains_start (NULL,
      "seg-overlay number-leaves=true summary=false labels=false font-size=13 line-width=1",
      &(ChainOptions){ .settings = chain->settings }, count, 1, error);
}

static GdkPixbuf *
interleave (const AgsPlane *rgb)
{
  GdkPixbuf *pixbuf = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, rgb->width, rgb->height);

  for (int y = 0; y < rgb->height; y++) {
    guint8 *to = gdk_pixbuf_get_pixels (pixbuf) + (gsize) y * gdk_pixbuf_get_rowstride (pixbuf);

    for (int c = 0; c < 3; c++) {
      const guint8 *from = ags_plane_channel_row (rgb, y, c);

      for (int x = 0; x < rgb->width; x++)
        to[3 * x + c] = from[x];
    }
  }
  return pixbuf;
}

GBytes *
thumbnail_draw (Feed *overlay, AgsContext *context, const AgsFrame *original, const Result *result,
    GError **error)
{
  const GstVideoInfo *info = &result->info;
  int width = MAX (gst_util_uint64_scale_int (info->width, info->par_n, info->par_d), 1);
  int height = info->height;

  ags_fit_size (SIZE, &width, &height);

  g_autoptr (AgsPlane) rgb = ags_frame_to_rgb (context, original, width, height);
  g_autoptr (GdkPixbuf) plain = interleave (rgb);
  g_autoptr (GstSample) sample =
      sample_from_picture (&(Picture){ plain, .frame = picture_frame (plain) });
  g_autoptr (AgsAnalysis) scaled = ags_analysis_scale (result->analysis, width, height);
  g_auto (Result) drawn = { 0 };

  gst_buffer_set_agriseg_analysis (gst_sample_get_buffer (sample), scaled);
  if (!analyse_still (overlay, sample, "A thumbnail", &drawn, error))
    return NULL;

  g_autoptr (GdkPixbuf) annotated = picture_from_buffer (drawn.buffer, &drawn.info);

  return picture_encode_jpeg (annotated, QUALITY, error);
}
