#include "gstagrisegvideo.h"

#include "gstagrisegcommon.h"
#include "gstagrisegelements.h"

#include <agriseg/context.h>

/* videoconvert makes such video 8-bit, and leaves its curve as it is. */
static gboolean
is_hdr (const GstStructure *structure)
{
  const char *stated = gst_structure_get_string (structure, "colorimetry");
  GstVideoColorimetry colorimetry;

  return stated && gst_video_colorimetry_from_string (&colorimetry, stated) &&
      (colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ||
          colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084);
}

gboolean
gst_agriseg_parse_caps (
    GstElement *element, const GstCaps *caps, gboolean takes_grey, GstVideoInfo *info)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  const char *name = GST_OBJECT_NAME (gst_element_get_factory (element));
  g_autoptr (GError) error = NULL;
  int width = 0, height = 0;

  gst_structure_get (structure, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);
  if (gst_structure_has_name (structure, "video/x-bayer"))
    g_set_error (&error, AGS_ERROR, AGS_ERROR_NEEDS_COLOUR,
        "%s cannot read raw Bayer frames: add bayer2rgb before it", name);
  else if (!takes_grey && !g_strcmp0 (gst_structure_get_string (structure, "format"), "GRAY8"))
    g_set_error (&error, AGS_ERROR, AGS_ERROR_NEEDS_COLOUR,
        "%s needs colour, and the video is monochrome; ifcm and nr-segment work on grey", name);
  else if (is_hdr (structure))
    g_set_error (&error, AGS_ERROR, AGS_ERROR_NEEDS_COLOUR,
        "%s would misread the colours of HDR video (HLG or PQ): record in SDR, tone-map it first, "
        "or use `agriseg segment`, which does",
        name);
  else if (ags_frame_check_size (width, height, &error))
    return gst_video_info_from_caps (info, caps);
  gst_agriseg_post_error (element, error);
  return FALSE;
}

/* The pad that feeds @sink, through any bins; or NULL. */
static GstPad *
feeding_pad (GstPad *sink)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sink);

  if (!peer || !GST_IS_PROXY_PAD (peer))
    return g_steal_pointer (&peer);

  g_autoptr (GstPad) inner = GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (peer)));

  return inner ? feeding_pad (inner) : NULL;
}

/* @asked is the query's filter. A pad that is being linked cannot know, and nothing is negotiated
 * yet. */
static gboolean
upstream_has_usable_caps (GstPad *sink, GstCaps *asked)
{
  g_autoptr (GstCaps) usable = gst_pad_get_pad_template_caps (sink);
  g_autoptr (GstPad) source = asked ? NULL : feeding_pad (sink);
  g_autoptr (GstCaps) offered = source ? gst_pad_query_caps (source, NULL) : NULL;

  return (asked || offered) && gst_caps_can_intersect (asked ? asked : offered, usable);
}

void
gst_agriseg_admit_unusable_caps (GstPad *pad, GstQuery *query, gboolean takes_grey)
{
  static GstStaticCaps bayer = GST_STATIC_CAPS ("video/x-bayer");
  static GstStaticCaps bayer_and_grey = GST_STATIC_CAPS ("video/x-raw,format=GRAY8; video/x-bayer");
  g_autoptr (GstCaps) unusable = gst_static_caps_get (takes_grey ? &bayer : &bayer_and_grey);
  GstCaps *asked, *answer;

  if (GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS && GST_PAD_IS_SINK (pad)) {
    gst_query_parse_accept_caps (query, &asked);
    if (gst_caps_can_intersect (asked, unusable))
      gst_query_set_accept_caps_result (query, TRUE);
  } else if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    gst_query_parse_caps (query, &asked);
    gst_query_parse_caps_result (query, &answer);
    if (GST_PAD_IS_SRC (pad) ? !gst_caps_is_empty (answer) : upstream_has_usable_caps (pad, asked))
      return;

    g_autoptr (GstCaps) extra =
        GST_PAD_IS_SRC (pad) ? gst_pad_get_pad_template_caps (pad) : gst_caps_ref (unusable);
    g_autoptr (GstCaps) amended = gst_caps_merge (
        gst_caps_ref (answer), asked ? gst_caps_intersect (asked, extra) : gst_caps_ref (extra));

    gst_query_set_caps_result (query, amended);
  }
}

/* gst_video_frame_map () checks no size when the buffer has a GstVideoMeta. */
static gboolean
holds_every_row (const GstVideoFrame *mapped)
{
  for (guint c = 0; c < GST_VIDEO_FRAME_N_COMPONENTS (mapped); c++) {
    const GstMapInfo *map = &mapped->map[mapped->meta ? GST_VIDEO_FRAME_COMP_PLANE (mapped, c) : 0];
    gssize first = (guint8 *) GST_VIDEO_FRAME_COMP_DATA (mapped, c) - map->data;
    gssize down = (gssize) (GST_VIDEO_FRAME_COMP_HEIGHT (mapped, c) - 1) *
        GST_VIDEO_FRAME_COMP_STRIDE (mapped, c);
    gssize across = (gssize) (GST_VIDEO_FRAME_COMP_WIDTH (mapped, c) - 1) *
        GST_VIDEO_FRAME_COMP_PSTRIDE (mapped, c);

    if (first + MIN (down, 0) < 0 || first + MAX (down, 0) + across >= (gssize) map->size)
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_agriseg_map_frame (GstElement *element, GstVideoFrame *mapped, const GstVideoInfo *info,
    GstBuffer *buffer, GstMapFlags flags)
{
  gsize size = gst_buffer_get_size (buffer);

  if (size > 0 &&
      gst_video_frame_map (mapped, info, buffer, flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    /* A GstVideoMeta may describe more than the caps show. */
    mapped->info.width = info->width;
    mapped->info.height = info->height;
    if (holds_every_row (mapped))
      return TRUE;
    gst_video_frame_unmap (mapped);
  }
  GST_ELEMENT_WARNING (element, STREAM, DECODE,
      ("Skipped a frame: its %zu bytes are too few for %dx%d %s", size, info->width, info->height,
          GST_VIDEO_INFO_NAME (info)),
      (NULL));
  return FALSE;
}

AgsFrame
gst_agriseg_frame_view (const GstVideoFrame *mapped)
{
  const GstVideoInfo *info = &mapped->info;
  AgsFrame frame = { AGS_FRAME_RGB, info->width, info->height,
    .pixel_aspect = (double) info->par_n / info->par_d };

  if (GST_VIDEO_INFO_IS_GRAY (info)) {
    frame.model = AGS_FRAME_GREY;
  } else if (GST_VIDEO_INFO_IS_YUV (info)) {
    frame.model = AGS_FRAME_YUV;
    frame.limited_range = info->colorimetry.range != GST_VIDEO_COLOR_RANGE_0_255;
    if (!gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &frame.kr, &frame.kb))
      gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &frame.kr, &frame.kb);
  }
  for (guint c = 0; c < MIN (GST_VIDEO_INFO_N_COMPONENTS (info), 3); c++)
    frame.components[c] = (AgsComponent){
      GST_VIDEO_FRAME_COMP_DATA (mapped, c),
      GST_VIDEO_FRAME_COMP_STRIDE (mapped, c),
      GST_VIDEO_FRAME_COMP_PSTRIDE (mapped, c),
      info->finfo->w_sub[c],
      info->finfo->h_sub[c],
    };
  return frame;
}

void
gst_agriseg_refuse_crop_meta (GstQuery *query)
{
  guint index;

  while (gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, &index))
    gst_query_remove_nth_allocation_meta (query, index);
}
