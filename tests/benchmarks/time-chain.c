/* Pushes raw frames through a chain of elements and prints what each element cost, as JSON.
 *
 *   time-chain FRAMES CAPS CHAIN COUNT THREADS
 *
 * FRAMES is a file of raw frames, which are cycled through. CHAIN has no queue. */
#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include "base/cpu.h"

#include <json-glib/json-glib.h>
#include <time.h>

enum {
  WARM_UP_FRAMES = 3,
};

typedef struct {
  double cpu, wall; /* milliseconds */
} Time;

typedef struct {
  const char *name;
  Time spent;
} Stage;

/* Time is charged to the element that the buffer entered last. */
static Stage *current;
static Time entered;
static GPtrArray *stages; /* in the order of the chain */

static double
milliseconds (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (double) time.tv_sec * 1e3 + (double) time.tv_nsec / 1e6;
}

static void
switch_to (Stage *stage)
{
  Time now = { milliseconds (CLOCK_PROCESS_CPUTIME_ID), milliseconds (CLOCK_MONOTONIC) };

  if (current) {
    current->spent.cpu += now.cpu - entered.cpu;
    current->spent.wall += now.wall - entered.wall;
  }
  if (stage && !g_ptr_array_find (stages, stage, NULL))
    g_ptr_array_add (stages, stage);
  current = stage;
  entered = now;
}

static GstPadProbeReturn
on_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer stage)
{
  switch_to (stage);
  return GST_PAD_PROBE_OK;
}

static void
watch_element (const GValue *value, gpointer n_threads)
{
  GstElement *element = g_value_get_object (value);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (element), "n-threads"))
    gst_util_set_object_arg (G_OBJECT (element), "n-threads", n_threads);
  if (pad && !GST_IS_BIN (element)) {
    Stage *stage = g_new0 (Stage, 1);

    stage->name = GST_OBJECT_NAME (gst_element_get_factory (element));
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, stage, g_free);
  }
}

/* Not from getrusage (), whose peak is inherited from the parent. */
static double
peak_megabytes (void)
{
  g_autofree char *status = NULL;

  if (!g_file_get_contents ("/proc/self/status", &status, NULL, NULL))
    g_error ("Memory cannot be measured without /proc");
  return g_ascii_strtod (strstr (status, "VmHWM:") + strlen ("VmHWM:"), NULL) / 1024;
}

/* The stages' names, CPU times and wall times since the last call. */
static JsonArray *
take_times (void)
{
  JsonArray *times = json_array_new ();

  for (guint i = 0; i < stages->len; i++) {
    Stage *stage = stages->pdata[i];
    JsonArray *entry = json_array_new ();

    json_array_add_string_element (entry, stage->name);
    json_array_add_double_element (entry, stage->spent.cpu);
    json_array_add_double_element (entry, stage->spent.wall);
    json_array_add_array_element (times, entry);
    stage->spent = (Time){ 0 };
  }
  return times;
}

static JsonArray *
push_frames (GstHarness *harness, char *frames, const char *originals, gsize frame_size,
    gsize n_frames, int count)
{
  JsonArray *times = json_array_new ();

  for (int i = 0; i < WARM_UP_FRAMES + count; i++) {
    char *pixels = frames + i % n_frames * frame_size;
    GstBuffer *buffer =
        gst_buffer_new_wrapped_full (0, pixels, frame_size, 0, frame_size, NULL, NULL);

    GST_BUFFER_PTS (buffer) = gst_util_uint64_scale (i, GST_SECOND, 30);
    GST_BUFFER_DURATION (buffer) = GST_SECOND / 30;
    if (gst_harness_push (harness, buffer) != GST_FLOW_OK)
      g_error ("The chain refused a frame; GST_DEBUG=2 says why");
    switch_to (NULL);
    /* An overlay has drawn on the frame. */
    memcpy (pixels, originals + (pixels - frames), frame_size);

    g_autoptr (JsonArray) frame = take_times ();

    if (i >= WARM_UP_FRAMES)
      json_array_add_array_element (times, g_steal_pointer (&frame));
  }
  return times;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *frames = NULL;
  gsize size;
  GstVideoInfo info;

  gst_init (&argc, &argv);
  if (argc != 6)
    g_error ("Usage: time-chain FRAMES CAPS CHAIN COUNT THREADS");
  if (!g_file_get_contents (argv[1], &frames, &size, &error))
    g_error ("%s", error->message);

  GstCaps *caps = gst_caps_from_string (argv[2]);

  if (!gst_video_info_from_caps (&info, caps) || size < info.size)
    g_error ("%s holds no frame of %s", argv[1], argv[2]);

  g_autofree char *originals = g_memdup2 (frames, size);
  double memory_before = peak_megabytes ();
  GstHarness *harness = gst_harness_new_parse (argv[3]);
  GstIterator *elements = gst_bin_iterate_recurse (GST_BIN (harness->element));
  g_autoptr (JsonNode) root = json_node_new (JSON_NODE_OBJECT);
  JsonObject *result = json_object_new ();

  stages = g_ptr_array_new ();
  gst_iterator_foreach (elements, watch_element, argv[5]);
  gst_iterator_free (elements);
  gst_harness_set_drop_buffers (harness, TRUE);
  gst_harness_set_src_caps (harness, caps);

  json_object_set_array_member (result, "frames",
      push_frames (harness, frames, originals, info.size, size / info.size,
          (int) g_ascii_strtoll (argv[4], NULL, 10)));
  json_object_set_double_member (result, "megabytes", peak_megabytes () - memory_before);
  json_object_set_string_member (result, "level", ags_cpu_level_name (ags_cpu_level ()));
  json_node_take_object (root, result);

  g_autofree char *text = json_to_string (root, FALSE);

  g_print ("%s\n", text);
  gst_harness_teardown (harness);
  return 0;
}
