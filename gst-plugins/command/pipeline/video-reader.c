#include "pipeline/video-reader.h"

#include "../plugin/base/gstagrisegtiming.h"
#include "../plugin/base/gstagrisegvideo.h"
#include "cli/cli.h"
#include "cli/workers.h"
#include "pipeline/container.h"
#include "pipeline/hdr.h"
#include "pipeline/movie-location.h"

#include <glib/gstdio.h>
#include <gst/app/gstappsink.h>

#include <fcntl.h>
#include <unistd.h>

#define POLL_INTERVAL (50 * GST_MSECOND)
#define NO_VIDEO "It holds no video that can be decoded"

struct VideoReader {
  GstElement *player;
  GstAppSink *sink;
  gboolean is_live, has_frames;
  gint64 position, duration;
  char *path; /* NULL unless it is a file */
  int pipe; /* -1 unless that is a pipe */
  ToneMap *tone_map; /* set before the first frame, if at all */
};

static gboolean
check_bus (VideoReader *reader, GError **error)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (GST_ELEMENT_BUS (reader->player), GST_MESSAGE_ERROR);
  g_autoptr (GError) posted = NULL;

  if (!message)
    return TRUE;
  gst_message_parse_error (message, &posted, NULL);

  if (reader->path && container_check (reader->path) == CONTAINER_TRUNCATED)
    return bad_data (error, "The video is truncated (%s)", posted->message);
  /* "Internal data stream error" is all that GStreamer says of a file with only sound. */
  if (!reader->has_frames && g_error_matches (posted, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED))
    return bad_data (error, NO_VIDEO);
  return bad_data (error, "%s", posted->message);
}

/* The first caps decide. videoconvert undoes only the matrix, and leaves the curve and the gamut.
 */
static GstPadProbeReturn
look_for_hdr (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  VideoReader *reader = data;
  GstEvent *event = gst_pad_probe_info_get_event (probe);
  GstVideoColorimetry colorimetry;
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;
  gst_event_parse_caps (event, &caps);

  const char *stated = gst_structure_get_string (gst_caps_get_structure (caps, 0), "colorimetry");

  if (stated && gst_video_colorimetry_from_string (&colorimetry, stated) &&
      (reader->tone_map = tone_map_new (&colorimetry))) {
    g_autoptr (GstCaps) rgb = gst_caps_from_string ("video/x-raw,format=RGBx");

    gst_app_sink_set_caps (reader->sink, rgb);
  }
  return GST_PAD_PROBE_REMOVE;
}

/* filesrc would wait for a pipe's writer in calls that nothing interrupts; fdsrc polls. */
static char *
choose_uri (VideoReader *reader, const char *uri)
{
  GStatBuf status;

  reader->path = g_filename_from_uri (uri, NULL, NULL);
  reader->pipe = reader->path && g_stat (reader->path, &status) == 0 && S_ISFIFO (status.st_mode)
      ? open (reader->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
      : -1;
  return reader->pipe < 0 ? g_strdup (uri) : g_strdup_printf ("fd://%d", reader->pipe);
}

VideoReader *
video_reader_new (const char *uri, GError **error)
{
  g_autoptr (GstElement) sink =
      gst_parse_bin_from_description_full ("videoconvert ! videoflip video-direction=auto ! "
                                           "appsink name=frames sync=false max-buffers=4 "
                                           "enable-last-sample=false",
          TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  GstElement *player = sink
      ? gst_parse_launch ("playbin flags=video+native-video audio-sink=fakesink", error)
      : NULL;

  if (!player)
    return NULL;

  g_autoptr (GstCaps) caps = gst_caps_from_string (GST_AGRISEG_COLOUR_CAPS);
  g_autoptr (VideoReader) reader = g_new0 (VideoReader, 1);
  g_autoptr (GstPad) entrance = gst_element_get_static_pad (sink, "sink");
  g_autofree char *source = choose_uri (reader, uri);

  reader->player = gst_object_ref_sink (player);
  reader->sink = GST_APP_SINK (gst_bin_get_by_name (GST_BIN (sink), "frames"));
  gst_app_sink_set_caps (reader->sink, caps);
  gst_pad_add_probe (entrance, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, look_for_hdr, reader, NULL);
  g_object_set (player, "uri", source, "video-sink", gst_object_ref_sink (sink), NULL);

  GstStateChangeReturn result = gst_element_set_state (player, GST_STATE_PAUSED);

  if (result == GST_STATE_CHANGE_FAILURE) {
    if (check_bus (reader, error))
      bad_data (error, "It cannot be opened");
    return NULL;
  }
  reader->is_live = result == GST_STATE_CHANGE_NO_PREROLL;
  if (reader->is_live)
    g_object_set (reader->sink, "drop", TRUE, "max-buffers", 1, NULL);
  gst_element_set_state (player, GST_STATE_PLAYING);
  return g_steal_pointer (&reader);
}

void
video_reader_free (VideoReader *reader)
{
  gst_element_set_state (reader->player, GST_STATE_NULL);
  gst_object_unref (reader->player);
  gst_object_unref (reader->sink);
  if (reader->pipe >= 0)
    close (reader->pipe);
  g_free (reader->path);
  g_free (reader->tone_map);
  g_free (reader);
}

static void
note_position (VideoReader *reader, GstSample *sample)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);

  if (!reader->has_frames && !reader->is_live)
    gst_element_query_duration (reader->player, GST_FORMAT_TIME, &reader->duration);
  reader->has_frames = TRUE;
  if (GST_BUFFER_PTS_IS_VALID (buffer) && reader->duration > 0)
    reader->position = gst_segment_to_stream_time (gst_sample_get_segment (sample), GST_FORMAT_TIME,
                           GST_BUFFER_PTS (buffer)) +
        (GST_BUFFER_DURATION_IS_VALID (buffer) ? GST_BUFFER_DURATION (buffer) : 0);
}

/* For a container that states no size. The first duration may have been an estimate. */
static gboolean
ends_early (VideoReader *reader)
{
  int n_sound_tracks;

  gst_element_query_duration (reader->player, GST_FORMAT_TIME, &reader->duration);
  g_object_get (reader->player, "n-audio", &n_sound_tracks, NULL);
  return n_sound_tracks == 0 && reader->position > 0 &&
      reader->duration - reader->position > MAX (reader->duration / 20, GST_SECOND / 2);
}

static void
check_ending (VideoReader *reader, GError **error)
{
  ContainerState state = reader->path ? container_check (reader->path) : CONTAINER_UNKNOWN;

  if (state == CONTAINER_TRUNCATED || (state == CONTAINER_UNKNOWN && ends_early (reader)))
    bad_data (error, "The video is truncated: it breaks off after %.1f seconds",
        (double) reader->position / GST_SECOND);
  else if (!reader->has_frames)
    bad_data (error, NO_VIDEO);
}

/* The analysers run in a pipeline of their own, without the source's clock. */
static GstSample *
add_capture_time (VideoReader *reader, GstSample *sample)
{
  gint64 time = gst_agriseg_capture_time (
      reader->player, gst_sample_get_segment (sample), gst_sample_get_buffer (sample));

  if (!time)
    return sample;

  g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (sample));
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-unix");

  gst_buffer_add_reference_timestamp_meta (buffer, clock, time * GST_USECOND, GST_CLOCK_TIME_NONE);
  sample = gst_sample_make_writable (sample);
  gst_sample_set_buffer (sample, buffer);
  return sample;
}

GstTagList *
video_reader_tags (VideoReader *reader)
{
  GstTagList *all = gst_tag_list_new_empty (), *tags;
  GstPad *pad = GST_BASE_SINK_PAD (reader->sink);
  GstEvent *event;

  for (guint i = 0; (event = gst_pad_get_sticky_event (pad, GST_EVENT_TAG, i)); i++) {
    gst_event_parse_tag (event, &tags);
    gst_tag_list_insert (all, tags, GST_TAG_MERGE_APPEND);
    gst_event_unref (event);
  }
  if (reader->path)
    movie_add_location (reader->path, all);
  return all;
}

GstSample *
video_reader_next (VideoReader *reader, GError **error)
{
  while (!work_is_stopping ()) {
    /* The sink claims to have ended until the player has started it. */
    gboolean has_started = GST_STATE (reader->player) == GST_STATE_PLAYING;
    GstSample *sample = gst_app_sink_try_pull_sample (reader->sink, POLL_INTERVAL);

    if (sample) {
      note_position (reader, sample);
      if (reader->tone_map)
        sample = tone_map_apply (reader->tone_map, sample);
      return reader->is_live ? add_capture_time (reader, sample) : sample;
    }
    if (!check_bus (reader, error))
      break;
    if (gst_app_sink_is_eos (reader->sink) && has_started) {
      check_ending (reader, error);
      break;
    }
    g_usleep (1000);
  }
  return NULL;
}

gboolean
video_reader_is_live (const VideoReader *reader)
{
  return reader->is_live;
}

double
video_reader_share (const VideoReader *reader)
{
  return reader->duration > 0 ? (double) reader->position / reader->duration : -1;
}
