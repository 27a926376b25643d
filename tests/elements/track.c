/* seg-track on seg-testsrc's pan along ten apples and back. */
#include "frames.h"

#include <math.h>

enum {
  N_APPLES = 10,
  PAN_FRAMES = 240,
};

static GstHarness *
pan_through (const char *chain, int seed)
{
  g_autofree char *line = g_strdup_printf ("seg-testsrc scene=apples truth=true motion=2 seed=%d "
                                           "num-buffers=%d ! video/x-raw,width=320,height=240 ! %s",
      seed, PAN_FRAMES / 2, chain);
  GstHarness *harness = gst_harness_new_parse (line);

  gst_harness_set_blocking_push_mode (harness);
  gst_harness_play (harness);
  return harness;
}

/* The apple that has the most pixels in @box. */
static int
true_apple (const AgsPlane *instances, AgsRect box)
{
  int pixels[N_APPLES + 1] = { 0 }, best = 1;

  for (int y = box.y; y < box.y + box.height; y++)
    for (int x = box.x; x < box.x + box.width; x++)
      pixels[((gint32 *) ags_plane_row (instances, y))[x]]++;
  for (int apple = 1; apple <= N_APPLES; apple++)
    if (pixels[apple] > pixels[best])
      best = apple;
  return best;
}

static void
test_each_apple_keeps_its_id (gconstpointer chain)
{
  for (int seed = 0; seed < 3; seed++) {
    GstHarness *harness = pan_through (chain, seed);
    gint64 ids[N_APPLES + 1] = { 0 }, count = 0;

    for (int n = 0; n < PAN_FRAMES / 2; n++) {
      g_autoptr (GstBuffer) out = gst_harness_pull (harness);
      const AgsAnalysis *analysis = gst_buffer_get_agriseg_meta (out)->analysis;

      count = analysis->findings->count;
      for (guint i = 0; i < analysis->findings->regions->len; i++) {
        const AgsRegion *region = &g_array_index (analysis->findings->regions, AgsRegion, i);
        int apple = true_apple (analysis->planes[AGS_PLANE_INSTANCES], region->box);

        if (ids[apple])
          g_assert_cmpint (region->track, ==, ids[apple]);
        ids[apple] = region->track;
      }
    }
    g_assert_cmpint (count, ==, N_APPLES);
    gst_harness_teardown (harness);
  }
}

static gint64
count_after (Rig *rig, const char *size, int frames)
{
  g_autoptr (GstSample) frame =
      rig_source_frame ("seg-testsrc scene=apples truth=true num-buffers=1 ! video/x-raw,%s", size);
  gint64 count = -1;

  for (int i = 0; i < frames; i++) {
    g_autoptr (AgsAnalysis) analysis = rig_analyse (rig, frame);

    count = analysis->findings->count;
  }
  return count;
}

static void
test_count_lasts_until_a_flush (void)
{
  g_autoptr (Rig) rig = rig_new ("seg-regions name=regions ! seg-track");
  g_autoptr (GstElement) regions = gst_bin_get_by_name (GST_BIN (rig->harness->element), "regions");
  gint64 count = count_after (rig, "width=320,height=240", 3);

  g_assert_cmpint (count, >, 0);
  g_assert_cmpint (count_after (rig, "width=640,height=480", 1), ==, count);
  g_object_set (regions, "roi-x", 5000, NULL);
  g_assert_cmpint (count_after (rig, "width=640,height=480", 1), ==, count);
  g_object_set (regions, "roi-x", 0, NULL);
  g_assert_cmpint (count_after (rig, "width=320,height=240", 3), ==, count);

  rig_flush (rig);
  g_assert_cmpint (count_after (rig, "width=320,height=240", 1), ==, 0);
}

/* Pushes a frame, of ten a second, in which a detector has found an apple and a pear. */
static AgsAnalysis *
show (Rig *rig, int frame, int apple_x)
{
  g_autoptr (GstSample) soil = frame_flat (0x705030, 0, 320, 240);
  g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (soil));

  gst_buffer_add_video_region_of_interest_meta (buffer, "apple", apple_x, 20, 30, 30);
  gst_buffer_add_video_region_of_interest_meta (buffer, "pear", apple_x + 20, 100, 40, 50);

  g_autoptr (GstSample) sample = gst_sample_new (buffer, gst_sample_get_caps (soil), NULL, NULL);
  g_autoptr (GstBuffer) out = rig_push_at (rig, sample, frame * GST_SECOND / 10);

  return ags_analysis_ref (gst_buffer_get_agriseg_meta (out)->analysis);
}

/* The classes and latitudes in the object messages so far. */
static char *
objects_posted (Rig *rig)
{
  GString *text = g_string_new (NULL);

  for (GstMessage *message; (message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT));) {
    const GstStructure *object = gst_message_get_structure (message);
    double latitude;

    if (gst_structure_has_name (object, "agriseg-object")) {
      g_assert_true (gst_structure_get_double (
          gst_value_get_structure (gst_structure_get_value (object, "location")), "latitude",
          &latitude));
      g_string_append_printf (
          text, "%s %.0f;", gst_structure_get_string (object, "class"), latitude);
    }
    gst_message_unref (message);
  }
  return g_string_free (text, FALSE);
}

static void
test_velocity_reset_and_objects (void)
{
  g_autoptr (Rig) rig = rig_new ("seg-import ! seg-regions ! seg-track name=tracker");
  g_autoptr (GstElement) tracker = gst_bin_get_by_name (GST_BIN (rig->harness->element), "tracker");

  for (int frame = 0; frame < 10; frame++) {
    g_autofree char *location = g_strdup_printf ("%d,0.5", 40 + frame);

    g_object_set (tracker, "location", location, NULL);

    g_autoptr (AgsAnalysis) analysis = show (rig, frame, 96 + 8 * frame);
    const AgsFindings *findings = analysis->findings;
    const AgsRegion *apple = &g_array_index (findings->regions, AgsRegion, 0);

    g_assert_cmpint (apple->confirmed, ==, frame >= 2);
    g_assert_cmpuint (findings->counts->len, ==, frame >= 2 ? 2 : 0);
    g_assert_true (frame ? fabs (apple->velocity.x - 80) + fabs (apple->velocity.y) < 1
                         : isnan (apple->velocity.x));
  }

  g_autofree char *before = objects_posted (rig);

  g_signal_emit_by_name (tracker, "reset-count");
  for (int frame = 10; frame < 15; frame++) {
    g_autoptr (AgsAnalysis) analysis = show (rig, frame, 96 + 8 * frame);

    g_assert_cmpint (analysis->findings->count, ==, 0);
    g_assert_cmpint (g_array_index (analysis->findings->regions, AgsRegion, 0).track, ==, 1);
  }

  g_autofree char *at_reset = objects_posted (rig);

  gst_harness_push_event (rig->harness, gst_event_new_eos ());

  g_autofree char *at_end = objects_posted (rig);

  /* Each was nearest to the middle of the frame at another latitude. */
  g_assert_cmpstr (before, ==, "");
  g_assert_cmpstr (at_reset, ==, "apple 46;pear 43;");
  g_assert_cmpstr (at_end, ==, "");
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_data_func ("/track/pan", "seg-regions ! seg-track", test_each_apple_keeps_its_id);
  g_test_add_data_func (
      "/track/interval", "seg-regions interval=2 ! seg-track", test_each_apple_keeps_its_id);
  g_test_add_func ("/track/count-lasts", test_count_lasts_until_a_flush);
  g_test_add_func ("/track/velocity-reset-and-objects", test_velocity_reset_and_objects);
  return g_test_run ();
}
