/* What the base class does for every analyser. */
#include "rig.h"

#define GREEN_FRAME "videotestsrc num-buffers=1 pattern=green ! video/x-raw,width=64,height=48"

static void
test_pixels_are_shared_not_copied (void)
{
  g_autoptr (Rig) rig = rig_new ("leaf-mask");
  g_autoptr (GstSample) frame = rig_source_frame (GREEN_FRAME ",format=NV12");
  g_autoptr (GstBuffer) out = rig_push (rig, frame);

  g_assert_true (
      gst_buffer_peek_memory (out, 0) == gst_buffer_peek_memory (gst_sample_get_buffer (frame), 0));
  g_assert_null (gst_buffer_get_agriseg_meta (gst_sample_get_buffer (frame)));
  g_assert_nonnull (gst_buffer_get_agriseg_meta (out)->analysis->planes[AGS_PLANE_LEAF]);
}

static void
test_interval_names_the_analysed_frame (void)
{
  g_autoptr (Rig) rig = rig_new ("leaf-mask interval=3 ! leaf-mask");
  g_autoptr (GstSample) frame = rig_source_frame (GREEN_FRAME ",format=RGB");

  for (guint i = 0; i < 7; i++) {
    g_autoptr (GstBuffer) out = rig_push (rig, frame);
    const GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (out);

    g_assert_cmpuint (meta->frame, ==, i);
    g_assert_cmpuint (meta->analysis->frame, ==, i / 3 * 3);
  }
}

static void
test_published_preset (void)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_parse_launch ("lab-gradient n-threads=3 @preset=published", NULL));
  g_auto (GStrv) names = gst_preset_get_preset_names (GST_PRESET (element));
  int size, threads;

  g_object_get (element, "analysis-size", &size, "n-threads", &threads, NULL);
  g_assert_cmpint (size, ==, 0);
  g_assert_cmpint (threads, ==, 3);
  g_assert_true (g_strv_contains ((const char *const *) names, "published"));
  g_assert_false (gst_preset_load_preset (GST_PRESET (element), "no-such-preset"));
}

static void
test_no_preset_without_a_paper (void)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make ("seg-regions", NULL));
  g_auto (GStrv) names = gst_preset_get_preset_names (GST_PRESET (element));

  g_assert_false (g_strv_contains ((const char *const *) names, "published"));
  g_assert_false (gst_preset_load_preset (GST_PRESET (element), "published"));
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_func ("/analyser/pixels-are-shared", test_pixels_are_shared_not_copied);
  g_test_add_func ("/analyser/interval", test_interval_names_the_analysed_frame);
  g_test_add_func ("/analyser/published-preset", test_published_preset);
  g_test_add_func ("/analyser/no-preset-without-a-paper", test_no_preset_without_a_paper);
  return g_test_run ();
}
