#include "base/gstagrisegcommon.h"
#include "base/gstagrisegvideo.h"
#include "base/gstagrisegviewer.h"
#include "gstagrisegelements.h"

#include <agriseg/stage.h>

#include <gst/agriseg/gstagrisegmeta.h>

#include <string.h>

typedef struct {
  AgsPlaneId plane;
} PlaneParams;

static const AgsChoices plane_choices = {
  "AgsPlaneId",
  (const GEnumValue[]){
      { AGS_PLANE_GRADIENT, "Edge strength; the frame's strongest is white", "gradient" },
      { AGS_PLANE_SALIENCY, "Saliency, from black to white", "saliency" },
      { AGS_PLANE_SUPERPIXELS, "A grey for each superpixel", "superpixels" },
      { AGS_PLANE_CLUSTERS, "A grey for each cluster", "clusters" },
      { AGS_PLANE_LEAF, "255 on leaves", "leaf" },
      { AGS_PLANE_EVIDENCE, "255 where the network is certain of a lesion or pest", "evidence" },
      { AGS_PLANE_PROBABILITY, "255 where a target is certain", "probability" },
      { AGS_PLANE_MASK, "255 on targets, or 1, 2, ... for several classes", "mask" },
      { AGS_PLANE_INSTANCES, "A grey for each object", "instances" },
      { 0 },
  },
};

static const AgsParam plane_params[] = {
  AGS_PARAM_CHOICE (
      PlaneParams, plane, &plane_choices, AGS_PLANE_MASK, AGS_ANY, "The plane to show"),
  { 0 },
};

G_DECLARE_FINAL_TYPE (GstSegPlane, gst_seg_plane, GST, SEG_PLANE, GstAgrisegViewer)

struct _GstSegPlane {
  GstAgrisegViewer parent;
  PlaneParams params;
  AgsContext *context;
};

G_DEFINE_TYPE (GstSegPlane, gst_seg_plane, gst_agriseg_viewer_get_type ())
GST_ELEMENT_REGISTER_DEFINE (seg_plane, "seg-plane", GST_RANK_NONE, gst_seg_plane_get_type ())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_seg_plane_parent_class)

/* Labels with close numbers are often neighbours, so their greys are far apart. */
static guint8
grey_of_label (guint32 label)
{
  return 48 + label * 129 % 208;
}

static float
largest_sample (const AgsPlane *plane)
{
  float largest = G_MINFLOAT;

  for (int y = 0; y < plane->height; y++)
    for (int x = 0; x < plane->width; x++)
      largest = MAX (largest, ((float *) ags_plane_row (plane, y))[x]);
  return largest;
}

/* @white is the sample that shows as white, in a plane of floats. */
static void
show_row (guint8 *restrict out, const AgsPlane *plane, AgsPlaneId id, int y, float white)
{
  const guint8 *bytes = ags_plane_row (plane, y);
  const guint32 *labels = ags_plane_row (plane, y);
  const float *floats = ags_plane_row (plane, y);
  int width = plane->width;

  if (plane->type == AGS_F32) {
    for (int x = 0; x < width; x++)
      out[x] = CLAMP (floats[x] / white * 256, 0, 255);
  } else if (plane->type == AGS_I32) {
    for (int x = 0; x < width; x++)
      out[x] = labels[x] || id != AGS_PLANE_INSTANCES ? grey_of_label (labels[x]) : 0;
  } else if (id == AGS_PLANE_CLUSTERS) {
    for (int x = 0; x < width; x++)
      out[x] = grey_of_label (bytes[x]);
  } else {
    memcpy (out, bytes, width);
  }
}

static void
show_plane (GstSegPlane *self, const AgsAnalysis *analysis, AgsPlaneId id, guint8 *out, int stride)
{
  AgsRect area = analysis->area;
  g_autoptr (AgsPlane) plane =
      ags_analysis_plane_at_size (self->context, analysis, id, area.width, area.height);
  float white = id == AGS_PLANE_GRADIENT ? largest_sample (analysis->planes[id]) : 1;

  for (int y = 0; y < area.height; y++)
    show_row (out + (gsize) (area.y + y) * stride + area.x, plane, id, y, white);
}

static GstFlowReturn
transform (GstBaseTransform *base, GstBuffer *in, GstBuffer *out)
{
  GstSegPlane *self = GST_SEG_PLANE (base);
  const GstVideoInfo *info = &self->parent.info;
  const AgsAnalysis *analysis = gst_buffer_get_agriseg_analysis (in, info);
  g_autoptr (GError) error = NULL;
  GstVideoFrame mapped;
  GstVideoInfo grey;

  GST_OBJECT_LOCK (self);
  AgsPlaneId id = self->params.plane;
  GST_OBJECT_UNLOCK (self);

  if (!gst_agriseg_map_frame (GST_ELEMENT (self), &mapped, info, in, GST_MAP_READ))
    return GST_BASE_TRANSFORM_FLOW_DROPPED;
  gst_video_frame_unmap (&mapped);

  /* A region of interest outside the frame has no planes, and shows as black. */
  gboolean is_empty = analysis && analysis->area.width == 0;

  if (!is_empty && !ags_require_plane (analysis, id, "seg-plane", &error)) {
    gst_agriseg_explain_missing_input (
        GST_BASE_TRANSFORM_SINK_PAD (self), 1u << id, analysis, error);
    gst_agriseg_post_error (GST_ELEMENT (self), error);
    return GST_FLOW_ERROR;
  }
  gst_video_info_set_format (&grey, GST_VIDEO_FORMAT_GRAY8, info->width, info->height);
  if (!gst_agriseg_map_frame (GST_ELEMENT (self), &mapped, &grey, out, GST_MAP_WRITE))
    return GST_BASE_TRANSFORM_FLOW_DROPPED;

  guint8 *pixels = GST_VIDEO_FRAME_PLANE_DATA (&mapped, 0);
  int stride = GST_VIDEO_FRAME_PLANE_STRIDE (&mapped, 0);

  memset (pixels, 0, (gsize) stride * (info->height - 1) + MIN (stride, grey.stride[0]));
  ags_context_trim (self->context);
  if (analysis && !is_empty)
    show_plane (self, analysis, id, pixels, stride);
  gst_video_frame_unmap (&mapped);
  return GST_FLOW_OK;
}

static GstCaps *
transform_caps (GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) any_format = gst_caps_copy (caps);
  g_autoptr (GstCaps) allowed =
      gst_pad_get_pad_template_caps (direction == GST_PAD_SINK ? base->srcpad : base->sinkpad);

  for (guint i = 0; i < gst_caps_get_size (any_format); i++)
    gst_structure_remove_fields (
        gst_caps_get_structure (any_format, i), "format", "colorimetry", "chroma-site", NULL);

  g_autoptr (GstCaps) result = gst_caps_intersect (any_format, allowed);

  return filter ? gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&result);
}

static gboolean
transform_size (GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, gsize size,
    GstCaps *other_caps, gsize *other_size)
{
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, other_caps))
    return FALSE;
  *other_size = info.size;
  return TRUE;
}

/* The plane lies exactly where the frame did, so the results still hold. */
static gboolean
transform_meta (GstBaseTransform *base, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
  return meta->info->api == gst_agriseg_meta_api_get_type () ||
      meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE ||
      PARENT_CLASS->transform_meta (base, out, meta, in);
}

static gboolean
start (GstBaseTransform *base)
{
  GST_SEG_PLANE (base)->context = ags_context_new (1);
  return TRUE;
}

static gboolean
stop (GstBaseTransform *base)
{
  g_clear_pointer (&GST_SEG_PLANE (base)->context, ags_context_unref);
  return TRUE;
}

static void
gst_seg_plane_init (GstSegPlane *self)
{
  /* Or else the output, which is grey, would lead the source to grey. */
  gst_base_transform_set_prefer_passthrough (GST_BASE_TRANSFORM (self), FALSE);
  self->parent.params = &self->params;
  ags_params_init (plane_params, &self->params, AGS_PRESET_DEFAULT);
}

static void
gst_seg_plane_class_init (GstSegPlaneClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  gst_agriseg_viewer_class_setup (klass, plane_params, GST_VIDEO_CAPS_MAKE ("GRAY8"));
  gst_agriseg_element_class_describe (klass, "Plane to video", "Filter/Converter/Video",
      "Turns a plane into grey video of the frame's size, black outside the region of interest",
      "seg-testsrc num-buffers=30 ! lesion-segment ! seg-plane plane=superpixels ! fakesink");
  transform_class->start = start;
  transform_class->stop = stop;
  transform_class->transform_caps = transform_caps;
  transform_class->transform_size = transform_size;
  transform_class->transform_meta = transform_meta;
  transform_class->transform = transform;
}
