#include "gstagrisegdetections.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#include <math.h>
#include <string.h>

typedef struct {
  GArray *boxes;
  const GstVideoInfo *info;
  GQuark type; /* 0 for any */
  guint n_entries; /* of the boxes, those from the analytics meta */
} Reader;

static void
add_box (const Reader *reader, GstAgrisegBox found, gint64 x, gint64 y, gint64 width, gint64 height)
{
  int left = CLAMP (x, 0, reader->info->width), top = CLAMP (y, 0, reader->info->height);

  found.box = (AgsRect){ left, top, CLAMP (x + width, 0, reader->info->width) - left,
    CLAMP (y + height, 0, reader->info->height) - top };
  if (!(found.confidence >= 0 && found.confidence <= 1))
    found.confidence = NAN;
  for (guint i = 0; i < reader->n_entries; i++)
    if (!memcmp (
            &g_array_index (reader->boxes, GstAgrisegBox, i).box, &found.box, sizeof found.box))
      return;
  if ((!reader->type || found.type == reader->type) && found.box.width > 0 && found.box.height > 0)
    g_array_append_val (reader->boxes, found);
}

/* NAN if @params has no such number. */
static double
number_in (const GstStructure *params, const char *name)
{
  const GValue *value = gst_structure_get_value (params, name);

  if (value && G_VALUE_HOLDS_FLOAT (value))
    return g_value_get_float (value);
  return value && G_VALUE_HOLDS_DOUBLE (value) ? g_value_get_double (value) : NAN;
}

/* The meta has no field for a confidence, so each detector adds parameters of its own. GStreamer's
 * onnxobjectdetector keeps the class there too. */
static GstAgrisegBox
describe_roi (GstVideoRegionOfInterestMeta *roi)
{
  const GstStructure *onnx = gst_video_region_of_interest_meta_get_param (roi, "extra-data");
  const char *label = onnx ? gst_structure_get_string (onnx, "label") : NULL;
  GstAgrisegBox found = { .type = label ? g_quark_from_string (label) : roi->roi_type, NAN, -1 };

  for (const GList *link = roi->params; link && isnan (found.confidence); link = link->next)
    found.confidence = fmax (number_in (link->data, "confidence"), number_in (link->data, "score"));
  return found;
}

static void
read_roi_metas (const Reader *reader, GstBuffer *buffer)
{
  gpointer position = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &position, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    GstVideoRegionOfInterestMeta *roi = (GstVideoRegionOfInterestMeta *) meta;
    GstAgrisegBox found = describe_roi (roi);

    if (reader->type && reader->type == roi->roi_type)
      found.type = reader->type;
    /* Detectors store a box that starts beyond the edge as a wrapped negative number. */
    add_box (reader, found, (int) roi->x, (int) roi->y, roi->w, roi->h);
  }
}

#ifdef HAVE_ANALYTICS
/* A detection without a type takes its classification's best class. */
static GstAgrisegBox
describe_entry (GstAnalyticsODMtd *detection, float confidence)
{
  GstAgrisegBox found = {
    .type = gst_analytics_od_mtd_get_obj_type (detection), confidence, (int) detection->id
  };
  GstAnalyticsClsMtd classes;
  float best = -INFINITY;

  if (found.type ||
      !gst_analytics_relation_meta_get_direct_related (detection->meta, detection->id,
          GST_ANALYTICS_REL_TYPE_ANY, gst_analytics_cls_mtd_get_mtd_type (), NULL, &classes))
    return found;
  for (gsize i = 0; i < gst_analytics_cls_mtd_get_length (&classes); i++)
    if (gst_analytics_cls_mtd_get_level (&classes, i) > best) {
      best = gst_analytics_cls_mtd_get_level (&classes, i);
      found.type = gst_analytics_cls_mtd_get_quark (&classes, i);
    }
  if (confidence < 0)
    found.confidence = best;
  return found;
}

static void
read_analytics (const Reader *reader, GstBuffer *buffer)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsODMtd detection;
  gpointer position = NULL;

  while (meta &&
      gst_analytics_relation_meta_iterate (
          meta, &position, gst_analytics_od_mtd_get_mtd_type (), &detection)) {
    int x, y, width, height;
    float confidence;

    if (gst_analytics_od_mtd_get_location (&detection, &x, &y, &width, &height, &confidence))
      add_box (reader, describe_entry (&detection, confidence), x, y, width, height);
  }
}
#endif

GArray *
gst_agriseg_read_boxes (GstBuffer *buffer, const GstVideoInfo *info, GQuark type)
{
  Reader reader = { g_array_new (FALSE, FALSE, sizeof (GstAgrisegBox)), info,
    g_strcmp0 (g_quark_to_string (type), "*") == 0 ? 0 : type };

#ifdef HAVE_ANALYTICS
  read_analytics (&reader, buffer);
  reader.n_entries = reader.boxes->len;
#endif
  read_roi_metas (&reader, buffer);
  return reader.boxes;
}

GArray *
gst_agriseg_read_detections (GstBuffer *buffer, const GstVideoInfo *info, GQuark type)
{
  g_autoptr (GArray) boxes = gst_agriseg_read_boxes (buffer, info, type);
  GArray *rects = g_array_sized_new (FALSE, FALSE, sizeof (AgsRect), boxes->len);

  for (guint i = 0; i < boxes->len; i++)
    g_array_append_val (rects, g_array_index (boxes, GstAgrisegBox, i).box);
  return rects;
}

AgsRect
gst_agriseg_detections_bounds (const GArray *boxes)
{
  AgsRect bounds = { 0 };

  for (guint i = 0; i < boxes->len; i++)
    bounds = ags_rect_unite (bounds, g_array_index (boxes, AgsRect, i));
  return bounds;
}
