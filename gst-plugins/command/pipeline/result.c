#include "pipeline/result.h"

#include "cli/cli.h"

static GstVideoFormat
format_of_frame (const AgsFrame *frame)
{
  const AgsComponent *second = &frame->components[1];

  if (frame->model == AGS_FRAME_RGB)
    return second->step == 4 ? GST_VIDEO_FORMAT_RGBx : GST_VIDEO_FORMAT_RGB;
  if (second->y_shift)
    return GST_VIDEO_FORMAT_I420;
  return second->x_shift ? GST_VIDEO_FORMAT_Y42B : GST_VIDEO_FORMAT_Y444;
}

GstSample *
sample_from_picture (const Picture *picture)
{
  const AgsFrame *frame = &picture->frame;
  g_autoptr (GBytes) samples = picture->planes
      ? g_bytes_ref (picture->planes)
      : g_bytes_new_with_free_func (frame->components[0].data,
            gdk_pixbuf_get_byte_length (picture->pixbuf), g_object_unref,
            g_object_ref (picture->pixbuf));
  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped_bytes (samples);
  GstVideoInfo info;

  gst_video_info_set_format (&info, format_of_frame (frame), frame->width, frame->height);
  if (frame->model == AGS_FRAME_YUV)
    info.colorimetry = (GstVideoColorimetry){ GST_VIDEO_COLOR_RANGE_0_255,
      GST_VIDEO_COLOR_MATRIX_BT601, GST_VIDEO_TRANSFER_SRGB, GST_VIDEO_COLOR_PRIMARIES_BT709 };
  if (frame->pixel_aspect > 0)
    gst_util_double_to_fraction (frame->pixel_aspect, &info.par_n, &info.par_d);
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (&info); p++) {
    info.offset[p] = frame->components[p].data - frame->components[0].data;
    info.stride[p] = (int) frame->components[p].stride;
  }
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (&info), info.width, info.height,
      GST_VIDEO_INFO_N_PLANES (&info), info.offset, info.stride);
  GST_BUFFER_PTS (buffer) = 0;

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);

  return gst_sample_new (buffer, caps, NULL, NULL);
}

GdkPixbuf *
picture_from_buffer (GstBuffer *buffer, const GstVideoInfo *info)
{
  GdkPixbuf *picture = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, info->width, info->height);
  GstVideoFrame from, to = { .data = { gdk_pixbuf_get_pixels (picture) } };

  gst_video_info_set_format (&to.info, GST_VIDEO_FORMAT_RGB, info->width, info->height);
  to.info.stride[0] = gdk_pixbuf_get_rowstride (picture);
  to.info.interlace_mode = info->interlace_mode;
  to.info.fps_n = info->fps_n;
  to.info.fps_d = info->fps_d;
  if (gst_video_frame_map (&from, info, buffer, GST_MAP_READ)) {
    GstVideoConverter *converter = gst_video_converter_new (info, &to.info, NULL);

    gst_video_converter_frame (converter, &from, &to);
    gst_video_converter_free (converter);
    gst_video_frame_unmap (&from);
  }
  return picture;
}

gboolean
analyse_frame (Feed *feed, GstSample *sample, Result *result, GError **error)
{
  GstCaps *caps = gst_sample_get_caps (sample);

  gst_video_info_from_caps (&result->info, caps);
  if (!feed_push (feed, gst_buffer_ref (gst_sample_get_buffer (sample)), caps,
          gst_sample_get_segment (sample), error))
    return FALSE;
  if ((result->buffer = feed_take_output (feed)))
    result->analysis = gst_buffer_get_agriseg_analysis (result->buffer, &result->info);
  return TRUE;
}

gboolean
analyse_still (Feed *feed, GstSample *sample, const char *name, Result *result, GError **error)
{
  feed_restart (feed);
  if (!analyse_frame (feed, sample, result, error)) {
    g_prefix_error (error, "%s: ", name);
    return FALSE;
  }

  g_autoptr (GError) warning = feed_take_warning (feed);

  if (!result->analysis || g_error_matches (warning, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT))
    return bad_data (error, "%s: %s", name, warning ? warning->message : "There is no result");
  if (warning)
    cli_say ("agriseg: %s: %s", name, warning->message);
  return TRUE;
}

gboolean
analyse_picture (Feed *feed, GdkPixbuf *picture, const char *name, Result *result, GError **error)
{
  g_autoptr (GstSample) sample =
      sample_from_picture (&(Picture){ picture, .frame = picture_frame (picture) });

  return analyse_still (feed, sample, name, result, error);
}

gboolean
error_is_fatal (const GError *error)
{
  return error->domain == GST_RESOURCE_ERROR ||
      g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED);
}

AgsPlane *
result_mask (const Result *result, AgsContext *context)
{
  const AgsAnalysis *analysis = result->analysis;
  AgsRect area = analysis->area;
  g_autoptr (AgsPlane) part = area.width && area.height
      ? ags_analysis_plane_at_size (context, analysis, AGS_PLANE_MASK, area.width, area.height)
      : NULL;

  if (part && area.width == analysis->frame_width && area.height == analysis->frame_height)
    return g_steal_pointer (&part);

  AgsPlane *mask =
      ags_plane_new_zeroed (context, AGS_U8, analysis->frame_width, analysis->frame_height);

  for (int y = 0; part && y < area.height; y++)
    memcpy (
        (guint8 *) ags_plane_row (mask, area.y + y) + area.x, ags_plane_row (part, y), area.width);
  return mask;
}

void
result_add_warning (Result *result, AgsWarning warning)
{
  g_autoptr (AgsAnalysis) analysis = ags_analysis_copy (result->analysis);

  ags_analysis_take_findings (analysis, ags_findings_copy (analysis->findings));
  analysis->findings->warnings |= warning;
  result->buffer = gst_buffer_make_writable (result->buffer);
  result->analysis = gst_buffer_set_agriseg_analysis (result->buffer, analysis)->analysis;
}

void
result_clear (Result *result)
{
  gst_clear_buffer (&result->buffer);
  result->analysis = NULL;
}
