#include "gstagrisegmeta.h"

#include <math.h>

GType
gst_agriseg_meta_api_get_type (void)
{
  static GType type;
  /* With these tags, elements that move pixels either ask us to follow or drop the meta. */
  static const char *tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstAgrisegMetaAPI", tags));
  return type;
}

static gboolean
meta_init (GstMeta *base, gpointer params, GstBuffer *buffer)
{
  GstAgrisegMeta *meta = (GstAgrisegMeta *) base;

  meta->frame = meta->dropped = 0;
  meta->pts_offset = 0;
  meta->source = NULL;
  meta->analysis = NULL;
  meta->time = 0;
  meta->placed = FALSE;
  meta->location = AGS_NO_LOCATION;
  return TRUE;
}

static void
meta_free (GstMeta *base, GstBuffer *buffer)
{
  g_free (((GstAgrisegMeta *) base)->source);
  g_clear_pointer (&((GstAgrisegMeta *) base)->analysis, ags_analysis_unref);
}

static double
display_aspect (const GstVideoInfo *info)
{
  return (double) info->width * info->par_n / ((double) info->height * info->par_d);
}

/* A scaler that changes the aspect may add borders, and does not say whether it did. */
static gboolean
may_have_borders (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return fabs (display_aspect (out) / display_aspect (in) - 1) * MAX (out->width, out->height) > 2;
}

static gboolean
meta_transform (GstBuffer *dest, GstMeta *base, GstBuffer *buffer, GQuark type, gpointer data)
{
  const GstAgrisegMeta *meta = (GstAgrisegMeta *) base;
  g_autoptr (AgsAnalysis) analysis = NULL;

  /* GStreamer 1.20's videoscale both scales and copies. */
  if (gst_buffer_get_agriseg_meta (dest))
    return TRUE;

  if (GST_META_TRANSFORM_IS_COPY (type)) {
    analysis = ags_analysis_ref (meta->analysis);
  } else if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoMetaTransform *scale = data;

    if (gst_buffer_get_agriseg_analysis (buffer, scale->in_info) &&
        !may_have_borders (scale->in_info, scale->out_info))
      analysis =
          ags_analysis_scale (meta->analysis, scale->out_info->width, scale->out_info->height);
  }
  if (!analysis)
    return FALSE;

  GstAgrisegMeta *copy = gst_buffer_set_agriseg_analysis (dest, analysis);

  copy->frame = meta->frame;
  copy->dropped = meta->dropped;
  copy->pts_offset = meta->pts_offset;
  copy->time = meta->time;
  copy->location = meta->location;
  copy->placed = meta->placed;
  copy->source = g_strdup (meta->source);
  return TRUE;
}

const GstMetaInfo *
gst_agriseg_meta_get_info (void)
{
  static const GstMetaInfo *info;

  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
        gst_meta_register (gst_agriseg_meta_api_get_type (), "GstAgrisegMeta",
            sizeof (GstAgrisegMeta), meta_init, meta_free, meta_transform));
  return info;
}

/**
 * gst_buffer_get_agriseg_meta:
 * @buffer: a video frame
 *
 * Returns: (transfer none) (nullable): its meta, if an agriseg element has seen it
 */
GstAgrisegMeta *
gst_buffer_get_agriseg_meta (GstBuffer *buffer)
{
  return (GstAgrisegMeta *) gst_buffer_get_meta (buffer, gst_agriseg_meta_api_get_type ());
}

/**
 * gst_buffer_get_agriseg_analysis: (skip)
 * @buffer: a video frame
 * @info: its format
 *
 * Returns: (transfer none) (nullable): its analysis, unless there is none for a frame of this size
 */
const AgsAnalysis *
gst_buffer_get_agriseg_analysis (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);

  if (meta && meta->analysis->frame_width == info->width &&
      meta->analysis->frame_height == info->height)
    return meta->analysis;
  return NULL;
}

/**
 * gst_buffer_set_agriseg_analysis: (skip)
 * @buffer: a writable video frame
 * @analysis: (transfer none): what replaces its analysis; not to be changed afterwards
 *
 * Returns: (transfer none): its meta, added if need be
 */
GstAgrisegMeta *
gst_buffer_set_agriseg_analysis (GstBuffer *buffer, const AgsAnalysis *analysis)
{
  GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);
  AgsAnalysis *reference = ags_analysis_ref (analysis);

  if (!meta)
    meta = (GstAgrisegMeta *) gst_buffer_add_meta (buffer, gst_agriseg_meta_get_info (), NULL);
  g_clear_pointer (&meta->analysis, ags_analysis_unref);
  meta->analysis = reference;
  return meta;
}
