/* The times and numbers of a stream's frames, and those that went missing. */
#pragma once

#include <gst/video/video.h>

/* Zeroed at the start of a stream. */
typedef struct {
  guint64 next_frame;
  guint64 skipped; /* by the element itself, since the last frame that it passed on */
  gboolean has_previous;
  guint64 previous_offset;
  GstClockTime previous_pts;
} GstAgrisegFrameCounter;

/* Counts @buffer as passed on, and returns how many frames were lost since the last one. */
guint64 gst_agriseg_frame_counter_pass (
    GstAgrisegFrameCounter *counter, GstBuffer *buffer, const GstVideoInfo *info);

/* For a seek, whose gap is no loss. */
void gst_agriseg_frame_counter_forget (GstAgrisegFrameCounter *counter);

/* From one frame to the next; a thirtieth of a second if the stream does not say. */
GstClockTime gst_agriseg_frame_time (GstBuffer *buffer, const GstVideoInfo *info);

/* Of @buffer's start; GST_CLOCK_TIME_NONE unless @segment is in time. */
GstClockTime gst_agriseg_running_time (const GstSegment *segment, GstBuffer *buffer);
GstClockTime gst_agriseg_stream_time (const GstSegment *segment, GstBuffer *buffer);

/* When a live source took @buffer, by the system's clock: microseconds since 1970, or 0 if unknown.
 * Inline, since the command uses it too. */
static inline gint64
gst_agriseg_capture_time (GstElement *element, const GstSegment *segment, GstBuffer *buffer)
{
  GstClockTime now = gst_element_get_current_running_time (element);
  GstClockTime then = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_running_time (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;

  if (!GST_CLOCK_TIME_IS_VALID (now) || !GST_CLOCK_TIME_IS_VALID (then))
    return 0;
  return g_get_real_time () - GST_CLOCK_DIFF (then, now) / 1000;
}
