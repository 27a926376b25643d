/* What a stream says of its own time and place. Times are as in AgsRecord. */
#pragma once

#include <agriseg/record.h>

#include <gst/gst.h>

/* Returns when the video began, by the tags that have come to @sink_pad, and sets *@location if
 * they give one. */
gint64 gst_agriseg_read_tags (GstPad *sink_pad, AgsLocation *location);

/* The time that a source attached to @buffer, from the camera's own clock. */
gint64 gst_agriseg_reference_time (GstBuffer *buffer);
