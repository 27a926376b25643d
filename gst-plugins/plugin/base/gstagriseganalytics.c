#include "gstagriseganalytics.h"

#include <gst/analytics/analytics.h>
#include <gst/video/video.h>

#include <math.h>

/* Entries cannot be removed, so one of our own tells later elements which are there. The regions'
 * detections have consecutive ids. */
typedef struct {
  gconstpointer mask;
  guint first_detection, n_regions;
  gboolean has_tracks, has_diseases;
} Ledger;

static const GstAnalyticsMtdImpl ledger_impl = { "agriseg" };

/* The library's word for an unknown confidence is -1. */
static float
level_of (double confidence)
{
  return isnan (confidence) ? -1 : confidence;
}

static void
relate (GstAnalyticsRelationMeta *meta, guint from, guint to)
{
  gst_analytics_relation_meta_set_relation (meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, from, to);
}

static guint
add_detection (GstAnalyticsRelationMeta *meta, const char *type, AgsRect box, double confidence)
{
  GstAnalyticsODMtd entry;

  gst_analytics_relation_meta_add_od_mtd (meta, g_quark_from_string (type), box.x, box.y, box.width,
      box.height, level_of (confidence), &entry);
  return entry.id;
}

static void
classify (GstAnalyticsRelationMeta *meta, guint detection, const char *label, double confidence)
{
  GstAnalyticsClsMtd entry;

  gst_analytics_relation_meta_add_one_cls_mtd (
      meta, level_of (confidence), g_quark_from_string (label), &entry);
  relate (meta, detection, entry.id);
}

#if GST_CHECK_VERSION(1, 26, 0)
/* GStreamer's segmentationoverlay takes the rows to be packed, and each value to be an index in
 * the list of classes. */
static GstBuffer *
pack_mask (const AgsPlane *mask, int n_classes)
{
  gsize width = mask->width;
  guint8 *packed = g_malloc (width * mask->height), last = (guint8) n_classes;
  GstBuffer *buffer = gst_buffer_new_wrapped (packed, width * mask->height);

  for (int y = 0; y < mask->height; y++) {
    const guint8 *row = ags_plane_row (mask, y);

    for (gsize x = 0; x < width; x++)
      packed[y * width + x] = MIN (row[x], last);
  }
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8,
      mask->width, mask->height, 1, (gsize[GST_VIDEO_MAX_PLANES]){ 0 },
      (int[GST_VIDEO_MAX_PLANES]){ mask->width });
  return buffer;
}

static void
add_segmentation (GstAnalyticsRelationMeta *meta, const AgsAnalysis *analysis)
{
  guint values[AGS_MAX_CLASSES + 1] = { 0 };
  GQuark names[AGS_MAX_CLASSES + 1] = { g_quark_from_static_string ("background") };
  float levels[AGS_MAX_CLASSES + 1] = { level_of (NAN) };
  int count = analysis->n_classes + 1;
  AgsRect area = analysis->area;
  GstAnalyticsSegmentationMtd segmentation;
  GstAnalyticsClsMtd classes;

  for (int i = 1; i < count; i++) {
    values[i] = i;
    names[i] = g_quark_from_string (analysis->classes[i - 1]);
    levels[i] = level_of (NAN);
  }
  gst_analytics_relation_meta_add_segmentation_mtd (meta,
      pack_mask (analysis->planes[AGS_PLANE_MASK], analysis->n_classes),
      GST_SEGMENTATION_TYPE_SEMANTIC, count, values, area.x, area.y, area.width, area.height,
      &segmentation);
  gst_analytics_relation_meta_add_cls_mtd (meta, count, levels, names, &classes);
  gst_analytics_relation_meta_set_relation (
      meta, GST_ANALYTICS_REL_TYPE_N_TO_N, segmentation.id, classes.id);
}
#endif

static void
add_regions (GstAnalyticsRelationMeta *meta, const AgsRegion *regions, Ledger *ledger, guint count)
{
  ledger->first_detection = gst_analytics_relation_get_length (meta);
  ledger->n_regions = count;
  ledger->has_tracks = FALSE;
  for (guint i = 0; i < count; i++)
    add_detection (meta, regions[i].class_name, regions[i].box, regions[i].confidence);
  for (guint i = 0; i < count; i++)
    classify (meta, ledger->first_detection + i, regions[i].class_name, regions[i].confidence);
}

static void
add_tracks (
    GstAnalyticsRelationMeta *meta, const AgsRegion *regions, Ledger *ledger, GstClockTime now)
{
  for (guint i = 0; i < ledger->n_regions && regions[i].track; i++) {
    GstAnalyticsTrackingMtd entry;

    gst_analytics_relation_meta_add_tracking_mtd (
        meta, regions[i].track, regions[i].first_seen, &entry);
    gst_analytics_tracking_mtd_update_last_seen (&entry, now);
    relate (meta, ledger->first_detection + i, entry.id);
    ledger->has_tracks = TRUE;
  }
}

static void
add_diseases (GstAnalyticsRelationMeta *meta, const GArray *leaves, Ledger *ledger)
{
  for (guint i = 0; i < MIN (leaves->len, GST_AGRISEG_MAX_ANALYTICS_OBJECTS); i++) {
    const AgsLeaf *leaf = &g_array_index (leaves, AgsLeaf, i);

    if (leaf->disease.label) {
      classify (meta, add_detection (meta, "leaf", leaf->box, NAN), leaf->disease.label,
          leaf->disease.confidence);
      ledger->has_diseases = TRUE;
    }
  }
}

/* Makes room at once for every entry to come, since the meta grows in small steps. */
static GstAnalyticsRelationMeta *
ensure_meta (GstBuffer *buffer, guint n_objects)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsRelationMetaInitParams room = { 3 * n_objects + 8, 256 * n_objects + 1024 };

  return meta ? meta : gst_buffer_add_analytics_relation_meta_full (buffer, &room);
}

static GstAnalyticsMtd
ensure_ledger (GstAnalyticsRelationMeta *meta, const AgsAnalysis *analysis)
{
  const AgsPlane *mask = analysis->planes[AGS_PLANE_MASK];
  gpointer position = NULL;
  GstAnalyticsMtd entry;

  while (gst_analytics_relation_meta_iterate (
      meta, &position, (GstAnalyticsMtdType) &ledger_impl, &entry))
    if (((Ledger *) gst_analytics_relation_meta_get_mtd_data (meta, entry.id))->mask == mask)
      return entry;

  *(Ledger *) gst_analytics_relation_meta_add_mtd (meta, &ledger_impl, sizeof (Ledger), &entry) =
      (Ledger){ mask };
#if GST_CHECK_VERSION(1, 26, 0)
  if (mask)
    add_segmentation (meta, analysis);
#endif
  return entry;
}

void
gst_agriseg_attach_analytics (GstBuffer *buffer, const AgsAnalysis *analysis)
{
  const AgsFindings *findings = analysis->findings;
  const AgsRegion *regions = (AgsRegion *) findings->regions->data;
  guint count = MIN (findings->regions->len, GST_AGRISEG_MAX_ANALYTICS_OBJECTS);
  GstAnalyticsRelationMeta *meta = ensure_meta (buffer, count);
  guint id = ensure_ledger (meta, analysis).id;
  /* A copy, since adding entries moves the others. */
  Ledger ledger = *(Ledger *) gst_analytics_relation_meta_get_mtd_data (meta, id);

  if (ledger.n_regions != count)
    add_regions (meta, regions, &ledger, count);
  if (!ledger.has_tracks)
    add_tracks (meta, regions, &ledger, GST_BUFFER_PTS (buffer));
  if (!ledger.has_diseases)
    add_diseases (meta, findings->leaves, &ledger);
  *(Ledger *) gst_analytics_relation_meta_get_mtd_data (meta, id) = ledger;
}
