/* seg-import: an upstream detector's metas, as regions. */
#include "frames.h"

#include <math.h>

#if defined(HAVE_ANALYTICS) && GST_CHECK_VERSION(1, 26, 0)
#define HAVE_SEGMENTATION
#include <gst/analytics/analytics.h>
#endif

#define CHAIN "seg-import ! seg-regions"
#define REGION(analysis, index) (&g_array_index ((analysis)->findings->regions, AgsRegion, index))

static AgsAnalysis *
import (const char *chain, void (*attach) (GstBuffer *buffer))
{
  g_autoptr (Rig) rig = rig_new (chain);
  g_autoptr (GstSample) soil = frame_flat (0x705030, 0, 320, 240);
  g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (soil));

  if (attach)
    attach (buffer);

  g_autoptr (GstSample) frame = gst_sample_new (buffer, gst_sample_get_caps (soil), NULL, NULL);

  return rig_analyse (rig, frame);
}

static void
assert_region (
    const AgsRegion *region, const char *name, AgsRect box, double area, double confidence)
{
  g_assert_cmpstr (region->class_name, ==, name);
  g_assert_cmpmem (&region->box, sizeof box, &box, sizeof box);
  g_assert_cmpfloat (region->area, ==, area);
  if (isnan (confidence))
    g_assert_true (isnan (region->confidence));
  else
    g_assert_cmpfloat_with_epsilon (region->confidence, confidence, 1e-6);
}

static void
attach_roi (GstBuffer *buffer, const char *type, AgsRect box, const char *params)
{
  GstVideoRegionOfInterestMeta *meta = gst_buffer_add_video_region_of_interest_meta (
      buffer, type, box.x, box.y, box.width, box.height);

  if (params)
    gst_video_region_of_interest_meta_add_param (meta, gst_structure_new_from_string (params));
}

/* The pear and the small apple lie wholly within the large apple's box. */
static void
attach_rois (GstBuffer *buffer)
{
  attach_roi (buffer, "onnx-object_detector", (AgsRect){ 50, 40, 20, 20 },
      "extra-data, label=pear, score=(double)0.5");
  attach_roi (buffer, "apple", (AgsRect){ 40, 30, 60, 50 }, "detection, confidence=(double)0.913");
  attach_roi (buffer, "apple", (AgsRect){ 55, 45, 10, 10 }, "any, confidence=(float)0.25");
  attach_roi (buffer, NULL, (AgsRect){ -10, 200, 30, 500 }, NULL);
  attach_roi (buffer, "apple", (AgsRect){ 400, 0, 10, 10 }, NULL);
}

static void
test_overlapping_boxes_stay_whole (void)
{
  g_autoptr (AgsAnalysis) analysis = import (CHAIN, attach_rois);
  const AgsPlane *mask = analysis->planes[AGS_PLANE_MASK];

  g_assert_cmpuint (analysis->findings->regions->len, ==, 4);
  assert_region (REGION (analysis, 0), "apple", (AgsRect){ 40, 30, 60, 50 }, 3000, 0.913);
  assert_region (REGION (analysis, 1), "pear", (AgsRect){ 50, 40, 20, 20 }, 400, 0.5);
  assert_region (REGION (analysis, 2), "apple", (AgsRect){ 55, 45, 10, 10 }, 100, 0.25);
  assert_region (REGION (analysis, 3), "object", (AgsRect){ 0, 200, 20, 40 }, 800, NAN);
  g_assert_true (REGION (analysis, 3)->touches_edge && !REGION (analysis, 0)->touches_edge);
  g_assert_cmpfloat (analysis->findings->target_area, ==, 3800);
  g_assert_cmpstr (
      ags_analysis_class_name (analysis, ((guint8 *) ags_plane_row (mask, 41))[51]), ==, "pear");
}

static void
test_filters_and_scaling (void)
{
  g_autoptr (AgsAnalysis) small = import (CHAIN " min-area=350 max-area=500", attach_rois);
  g_autoptr (AgsAnalysis) apples = import ("seg-import roi-type=apple ! seg-regions", attach_rois);
  g_autoptr (AgsAnalysis) part = import (CHAIN " roi-x=80 roi-height=100", attach_rois);
  g_autoptr (AgsAnalysis) halved = import (
      "seg-import ! videoscale ! video/x-raw,width=160,height=120 ! seg-regions", attach_rois);

  g_assert_cmpuint (small->findings->regions->len, ==, 1);
  g_assert_cmpfloat (small->findings->target_area, ==, 400);
  g_assert_cmpuint (apples->findings->regions->len, ==, 2);
  g_assert_cmpuint (part->findings->regions->len, ==, 1);
  assert_region (REGION (part, 0), "apple", (AgsRect){ 80, 30, 20, 50 }, 1000, 0.913);
  assert_region (REGION (halved, 0), "apple", (AgsRect){ 20, 15, 30, 25 }, 750, 0.913);
}

static void
test_frame_without_detections (void)
{
  g_autoptr (AgsAnalysis) analysis = import (CHAIN " ! seg-track ! seg-overlay", NULL);

  g_assert_cmpuint (analysis->findings->regions->len, ==, 0);
  g_assert_cmpint (analysis->findings->count, ==, 0);
}

#ifdef HAVE_SEGMENTATION
/* A mask of 3 by 2 samples, at 30 by 20 pixels from (100, 50). */
static guint
add_mask (GstAnalyticsRelationMeta *meta, const guint8 *samples, gsize size, int stride)
{
  GstBuffer *mask = gst_buffer_new_memdup (samples, size);
  GstAnalyticsSegmentationMtd entry;

  gst_buffer_add_video_meta_full (mask, 0, GST_VIDEO_FORMAT_GRAY8, 3, 2, 1,
      (gsize[GST_VIDEO_MAX_PLANES]){ 0 }, (int[GST_VIDEO_MAX_PLANES]){ stride });
  gst_analytics_relation_meta_add_segmentation_mtd (
      meta, mask, GST_SEGMENTATION_TYPE_INSTANCE, 2, (guint[]){ 0, 7 }, 100, 50, 30, 20, &entry);
  return entry.id;
}

static void
attach_detection (GstBuffer *buffer, const guint8 *samples, gsize size, int stride)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta (buffer);
  GstAnalyticsODMtd entry;

  gst_analytics_relation_meta_add_od_mtd (
      meta, g_quark_from_string ("apple"), 100, 50, 30, 20, 0.75, &entry);
  gst_analytics_relation_meta_set_relation (
      meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, entry.id, add_mask (meta, samples, size, stride));
  attach_roi (buffer, "apple", (AgsRect){ 100, 50, 30, 20 }, NULL);
}

static const guint8 padded[] = { 7, 7, 0, 9, 7, 0, 0, 9 };

static void
attach_padded (GstBuffer *buffer)
{
  attach_detection (buffer, padded, sizeof padded, 4);
}

static void
attach_as_yolo_decoder (GstBuffer *buffer)
{
  attach_detection (buffer, (guint8[64]){ 7, 7, 0, 7, 0, 0, 9, 9, 9, 9, 9 }, 64, 8);
}

static void
attach_mask_alone (GstBuffer *buffer)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta (buffer);
  GQuark names[] = { g_quark_from_string ("soil"), g_quark_from_string ("weed") };
  GstAnalyticsClsMtd classes;

  gst_analytics_relation_meta_add_cls_mtd (meta, 2, (float[]){ 1, 0.5 }, names, &classes);
  gst_analytics_relation_meta_set_relation (
      meta, GST_ANALYTICS_REL_TYPE_N_TO_N, add_mask (meta, padded, sizeof padded, 4), classes.id);
}

static void
test_masks (void)
{
  g_autoptr (AgsAnalysis) plain = import (CHAIN, attach_padded);
  g_autoptr (AgsAnalysis) twice = import (CHAIN " ! " CHAIN, attach_padded);
  g_autoptr (AgsAnalysis) yolo = import (CHAIN, attach_as_yolo_decoder);
  g_autoptr (AgsAnalysis) alone = import (CHAIN, attach_mask_alone);

  g_assert_cmpuint (plain->findings->regions->len, ==, 1);
  assert_region (REGION (plain, 0), "apple", (AgsRect){ 100, 50, 30, 20 }, 300, 0.75);
  assert_region (REGION (yolo, 0), "apple", (AgsRect){ 100, 50, 30, 20 }, 300, 0.75);
  assert_region (REGION (alone, 0), "weed", (AgsRect){ 100, 50, 20, 20 }, 300, 0.5);
  g_assert_cmpfloat (twice->findings->target_area, ==, 300);
}
#endif

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_func ("/import/overlapping-boxes", test_overlapping_boxes_stay_whole);
  g_test_add_func ("/import/filters-and-scaling", test_filters_and_scaling);
  g_test_add_func ("/import/no-detections", test_frame_without_detections);
#ifdef HAVE_SEGMENTATION
  g_test_add_func ("/import/masks", test_masks);
#endif
  return g_test_run ();
}
