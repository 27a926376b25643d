/* Standard metadata: an upstream detector's regions coming in, and analytics entries going out. */
#include "frames.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

enum {
  WIDTH = 320,
  HEIGHT = 240,
};

static const AgsRect left_box = { -10, 20, 110, 100 }, right_box = { 200, 100, 500, 120 };

typedef void (*Attach) (GstBuffer *buffer, const char *type, AgsRect box);

static void
attach_roi (GstBuffer *buffer, const char *type, AgsRect box)
{
  gst_buffer_add_video_region_of_interest_meta (buffer, type, box.x, box.y, box.width, box.height);
}

/* The top 160 rows of the frame are green, and the rest is soil. */
static AgsAnalysis *
analyse_detections (const char *chain, Attach attach)
{
  g_autoptr (Rig) rig = rig_new (chain);
  g_autoptr (GstSample) soil = frame_flat (0x705030, 0, WIDTH, HEIGHT);
  g_autoptr (GstSample) green = frame_with_patch (soil, (AgsRect){ 0, 0, WIDTH, 160 }, 0x30a030);
  g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (green));

  attach (buffer, "plant", left_box);
  attach (buffer, "plant", right_box);
  attach (buffer, "person", (AgsRect){ 120, 0, 40, 40 });

  g_autoptr (GstSample) frame = gst_sample_new (buffer, gst_sample_get_caps (green), NULL, NULL);

  return rig_analyse (rig, frame);
}

static void
test_only_detections_are_analysed (gconstpointer attach)
{
  g_autoptr (AgsAnalysis) plants =
      analyse_detections ("exg-otsu vegetation=true roi-type=plant ! seg-regions", attach);
  g_autoptr (AgsAnalysis) all =
      analyse_detections ("exg-otsu vegetation=true roi-type=* ! seg-regions", attach);
  g_autoptr (AgsAnalysis) none =
      analyse_detections ("lesion-segment roi-type=cow ! seg-regions", attach);
  g_autoptr (AgsAnalysis) unset =
      analyse_detections ("exg-otsu vegetation=true ! seg-regions", attach);

  g_assert_cmpmem (
      &plants->area, sizeof (AgsRect), &((AgsRect){ 0, 20, WIDTH, 200 }), sizeof (AgsRect));
  g_assert_cmpfloat (plants->findings->target_area, ==, 100 * 100 + 120 * 60);
  g_assert_cmpuint (plants->findings->regions->len, ==, 2);
  g_assert_cmpuint (all->findings->regions->len, ==, 3);
  g_assert_cmpuint (none->findings->regions->len, ==, 0);
  g_assert_cmpfloat (unset->findings->target_area, ==, WIDTH * 160);
}

#ifdef HAVE_ANALYTICS
static void
attach_entry (GstBuffer *buffer, const char *type, AgsRect box)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsODMtd entry;

  gst_analytics_relation_meta_add_od_mtd (
      meta ? meta : gst_buffer_add_analytics_relation_meta (buffer), g_quark_from_string (type),
      box.x, box.y, box.width, box.height, 1, &entry);
}

static GstAnalyticsMtd
related (GstAnalyticsMtd from, GstAnalyticsMtdType type)
{
  GstAnalyticsMtd entry;

  g_assert_true (gst_analytics_relation_meta_get_direct_related (
      from.meta, from.id, GST_ANALYTICS_REL_TYPE_ANY, type, NULL, &entry));
  return entry;
}

static const char *
class_of (GstAnalyticsMtd entry, gsize index)
{
  GstAnalyticsClsMtd classes = related (entry, gst_analytics_cls_mtd_get_mtd_type ());

  return g_quark_to_string (gst_analytics_cls_mtd_get_quark (&classes, index));
}

static void
assert_describes_region (GstAnalyticsODMtd detection, const AgsRegion *region)
{
  GstAnalyticsTrackingMtd track = related (detection, gst_analytics_tracking_mtd_get_mtd_type ());
  GstClockTime first_seen, last_seen;
  gboolean lost;
  float level;
  guint64 id;
  AgsRect box;

  gst_analytics_od_mtd_get_location (&detection, &box.x, &box.y, &box.width, &box.height, &level);
  g_assert_cmpmem (&box, sizeof box, &region->box, sizeof box);
  g_assert_cmpstr (class_of (detection, 0), ==, "lesion");
  gst_analytics_tracking_mtd_get_info (&track, &id, &first_seen, &last_seen, &lost);
  g_assert_cmpint (id, ==, region->track);
  g_assert_cmpuint (first_seen, ==, GST_SECOND);
  g_assert_cmpuint (last_seen, ==, 2 * GST_SECOND);
}

static void
assert_one_segmentation (GstAnalyticsRelationMeta *meta, const AgsAnalysis *analysis)
{
#if GST_CHECK_VERSION(1, 26, 0)
  GstAnalyticsMtdType type = gst_analytics_segmentation_mtd_get_mtd_type ();
  GstAnalyticsSegmentationMtd entry;
  gpointer position = NULL;
  double area = 0;

  g_assert_true (gst_analytics_relation_meta_iterate (meta, &position, type, &entry));
  g_assert_cmpstr (class_of (entry, 1), ==, "lesion");

  g_autoptr (GstBuffer) mask =
      gst_analytics_segmentation_mtd_get_mask (&entry, NULL, NULL, NULL, NULL);
  const GstVideoMeta *layout = gst_buffer_get_video_meta (mask);
  guint8 row[WIDTH];

  g_assert_cmpint (layout->stride[0], ==, layout->width);
  g_assert_cmpuint (gst_analytics_segmentation_mtd_get_region_id (&entry, 1), ==, 1);
  for (guint y = 0; y < layout->height; y++) {
    gst_buffer_extract (mask, y * layout->stride[0], row, sizeof row);
    for (int x = 0; x < WIDTH; x++)
      area += row[x] == gst_analytics_segmentation_mtd_get_region_id (&entry, 1);
  }
  g_assert_cmpfloat (area, ==, analysis->findings->target_area);
  g_assert_false (gst_analytics_relation_meta_iterate (meta, &position, type, &entry));
#endif
}

/* Three elements publish, and the tee makes each work on a copy of the buffer. */
static void
test_each_entry_is_added_once (void)
{
  g_autoptr (Rig) rig = rig_new ("seg-regions ! tee name=copy ! seg-track ! disease-svm "
                                 "copy. ! fakesink async=false sync=false");
  g_autoptr (GstSample) frame = rig_source_frame (
      "seg-testsrc truth=true num-buffers=1 ! video/x-raw,width=%d,height=%d", WIDTH, HEIGHT);

  gst_buffer_unref (rig_push_at (rig, frame, GST_SECOND));

  g_autoptr (GstBuffer) out = rig_push_at (rig, frame, 2 * GST_SECOND);
  const AgsAnalysis *analysis = gst_buffer_get_agriseg_meta (out)->analysis;
  const GArray *regions = analysis->findings->regions;
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (out);
  GstAnalyticsODMtd detection;
  gpointer position = NULL;
  guint n = 0;

  for (; gst_analytics_relation_meta_iterate (
           meta, &position, gst_analytics_od_mtd_get_mtd_type (), &detection);
       n++) {
    if (n < regions->len)
      assert_describes_region (detection, &g_array_index (regions, AgsRegion, n));
    else
      g_assert_cmpstr (class_of (detection, 0), ==,
          g_array_index (analysis->findings->leaves, AgsLeaf, 0).disease.label);
  }
  g_assert_cmpuint (regions->len, >, 1);
  g_assert_cmpuint (n, ==, regions->len + 1);
  assert_one_segmentation (meta, analysis);
}
#endif

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_data_func ("/detections/roi-meta", attach_roi, test_only_detections_are_analysed);
#ifdef HAVE_ANALYTICS
  g_test_add_data_func ("/detections/analytics", attach_entry, test_only_detections_are_analysed);
  g_test_add_func ("/detections/published", test_each_entry_is_added_once);
#endif
  return g_test_run ();
}
