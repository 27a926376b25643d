/* Analysers that are changed while they play, and that play side by side. */
#include "frames.h"

#include "methods/disease-svm/classifier.h"
#include <agriseg/disease.h>

#include <gst/controller/controller.h>

#define SCENE "seg-testsrc num-buffers=1 truth=true ! video/x-raw,format=NV12,width=320,height=240"

static GstElement *
child (Rig *rig, const char *name)
{
  return gst_bin_get_by_name (GST_BIN (rig->harness->element), name);
}

static void
test_controller (gconstpointer chain)
{
  g_autoptr (Rig) rig = rig_new (chain);
  g_autoptr (GstElement) element = child (rig, "it");
  g_autoptr (GstSample) frame = frame_draw ("", 160, 120, NULL);
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 4 * GST_SECOND, 64);
  gst_object_add_control_binding (GST_OBJECT (element),
      gst_direct_control_binding_new_absolute (GST_OBJECT (element), "roi-x", ramp));

  for (int second = 0; second < 4; second++) {
    g_autoptr (GstBuffer) out = rig_push_at (rig, frame, second * GST_SECOND);

    g_assert_cmpint (gst_buffer_get_agriseg_meta (out)->analysis->area.x, ==, 16 * second);
  }
}

static double
confidence (Rig *rig, GstSample *frame)
{
  g_autoptr (AgsAnalysis) analysis = rig_analyse (rig, frame);

  return g_array_index (analysis->findings->leaves, AgsLeaf, 0).disease.confidence;
}

static void
use_model (Rig *rig, const char *name)
{
  g_autoptr (GstElement) element = child (rig, "it");
  g_autofree char *path = g_build_filename (g_getenv ("AGRISEG_STORED_MODELS"), name, NULL);

  g_object_set (element, "model", path, NULL);
}

static void
test_model_swap (void)
{
  g_autoptr (Rig) rig = rig_new ("disease-svm name=it"), fresh = rig_new ("disease-svm name=it");
  g_autoptr (GstSample) frame = rig_source_frame (SCENE);
  double bundled = confidence (rig, frame);

  use_model (fresh, "lesion-19.model");

  double stored = confidence (fresh, frame);

  g_assert_cmpfloat (stored, !=, bundled);
  use_model (rig, "lesion-19.model");
  g_assert_cmpfloat (confidence (rig, frame), ==, stored);

  use_model (rig, "missing.model");
  rig_assert_message (rig, GST_MESSAGE_WARNING, "keeping the previous model");
  g_assert_cmpfloat_with_epsilon (confidence (rig, frame), stored, 1e-6);
}

/* A leaky queue between two analysers may lose every frame that the first one analysed. */
static void
test_interval_outlives_lost_frames (void)
{
  g_autoptr (Rig) first = rig_new ("leaf-mask interval=2"), second = rig_new ("leaf-mask");
  g_autoptr (GstSample) frame = frame_draw ("", 64, 48, NULL);

  for (guint n = 0; n < 8; n++) {
    g_autoptr (GstBuffer) between = rig_push (first, frame);
    g_autoptr (GstSample) passed =
        gst_sample_new (between, gst_sample_get_caps (frame), NULL, NULL);

    if (n % 2) {
      g_autoptr (AgsAnalysis) analysis = rig_analyse (second, passed);

      g_assert_cmpuint (analysis->frame, ==, n - 1);
    }
  }
}

static int
count_threads (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  int count = 0;

  while (g_dir_read_name (tasks))
    count++;
  return count;
}

typedef struct {
  Rig *rig;
  GstSample *frame;
  char *digest;
  int most_threads;
} Stream;

static gpointer
play (gpointer data)
{
  Stream *stream = data;

  for (int i = 0; i < 5; i++) {
    g_autoptr (AgsAnalysis) analysis = rig_analyse (stream->rig, stream->frame);

    g_free (stream->digest);
    stream->digest = analysis_digest (analysis);
    stream->most_threads = MAX (stream->most_threads, count_threads ());
  }
  return NULL;
}

static void
test_four_streams_share_threads (void)
{
  g_autoptr (GstSample) frame = frame_draw ("", 320, 240, NULL);
  Stream streams[5];
  GThread *threads[4];
  int before = count_threads ();

  for (int i = 0; i < 5; i++)
    streams[i] =
        (Stream){ rig_new ("lesion-segment n-threads=8 ! seg-regions ! disease-svm"), frame };
  play (&streams[4]);
  for (int i = 0; i < 4; i++)
    threads[i] = g_thread_new (NULL, play, &streams[i]);
  for (int i = 0; i < 4; i++) {
    g_thread_join (threads[i]);
    g_assert_cmpstr (streams[i].digest, ==, streams[4].digest);
    g_assert_cmpint (streams[i].most_threads, <=, before + 4 + (int) g_get_num_processors () + 1);
  }
  for (int i = 0; i < 5; i++) {
    rig_free (streams[i].rig);
    g_free (streams[i].digest);
  }
}

static gpointer
load_model (gpointer unused)
{
  return ags_stage_load_model (&ags_disease_stage, NULL, NULL);
}

static void
test_four_streams_share_a_model (void)
{
  GThread *threads[4];
  AgsModel *models[4];

  for (int i = 0; i < 4; i++)
    threads[i] = g_thread_new (NULL, load_model, NULL);
  for (int i = 0; i < 4; i++)
    models[i] = g_thread_join (threads[i]);
  for (int i = 0; i < 4; i++) {
    g_assert_true (models[i] && models[i] == models[0]);
    ags_model_unref (models[i]);
  }
}

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
  g_test_add_data_func ("/playing/controller/analyser", "leaf-mask name=it", test_controller);
  g_test_add_data_func ("/playing/controller/bin", "lesion-segment name=it", test_controller);
  g_test_add_func ("/playing/model-swap", test_model_swap);
  g_test_add_func ("/playing/interval-and-loss", test_interval_outlives_lost_frames);
  g_test_add_func ("/playing/shared-threads", test_four_streams_share_threads);
  g_test_add_func ("/playing/shared-model", test_four_streams_share_a_model);
  return g_test_run ();
}
