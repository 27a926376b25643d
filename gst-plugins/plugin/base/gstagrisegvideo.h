/* From GStreamer's video frames to libagriseg's. */
#pragma once

#include <agriseg/frame.h>

#include <gst/video/video.h>

#define GST_AGRISEG_COLOUR_FORMATS \
  "I420, YV12, NV12, NV21, Y42B, Y444, YUY2, UYVY, RGB, BGR, " \
  "RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, ABGR"
#define GST_AGRISEG_COLOUR_CAPS GST_VIDEO_CAPS_MAKE ("{ " GST_AGRISEG_COLOUR_FORMATS " }")
#define GST_AGRISEG_VIDEO_CAPS GST_VIDEO_CAPS_MAKE ("{ " GST_AGRISEG_COLOUR_FORMATS ", GRAY8 }")

/* Posts an error on @element and returns FALSE if the frames are too large, Bayer, HDR, or grey
 * where
 * @takes_grey is not set. */
gboolean gst_agriseg_parse_caps (
    GstElement *element, const GstCaps *caps, gboolean takes_grey, GstVideoInfo *info);

/* Amends the answer to a caps query on @pad so that a source with only Bayer or grey video links,
 * and gets as far as the error of gst_agriseg_parse_caps (). One with a choice is offered neither.
 */
void gst_agriseg_admit_unusable_caps (GstPad *pad, GstQuery *query, gboolean takes_grey);

/* Posts a warning on @element and returns FALSE if @buffer is shorter than its format needs. The
 * mapping does not reference the buffer, which therefore stays writable. */
gboolean gst_agriseg_map_frame (GstElement *element, GstVideoFrame *mapped,
    const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags flags);

AgsFrame gst_agriseg_frame_view (const GstVideoFrame *mapped);

/* Takes the crop meta out of an answer to an allocation query, so that upstream really crops. */
void gst_agriseg_refuse_crop_meta (GstQuery *query);
