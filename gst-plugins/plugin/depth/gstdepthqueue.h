/* Hands depth pictures from their own thread to the video's, by running time. */
#pragma once

#include <agriseg/frame.h>

#include <gst/gst.h>

typedef struct _GstDepthQueue GstDepthQueue;

GstDepthQueue *gst_depth_queue_new (void);
void gst_depth_queue_free (GstDepthQueue *queue);

typedef enum {
  GST_DEPTH_QUEUE_DEPTH_FLUSHING = 1 << 0,
  GST_DEPTH_QUEUE_DEPTH_ENDED = 1 << 1,
  GST_DEPTH_QUEUE_VIDEO_FLUSHING = 1 << 2,
  GST_DEPTH_QUEUE_VIDEO_ENDED = 1 << 3,
} GstDepthQueueFlags;

/* A side stops waiting when it flushes or the other ends. Flushing the depth empties the queue. */
void gst_depth_queue_raise (GstDepthQueue *queue, GstDepthQueueFlags flags);
void gst_depth_queue_lower (GstDepthQueue *queue, GstDepthQueueFlags flags);

/* Takes over @depth. When the queue is full, a @live stream loses its oldest picture, and any
 * other waits for the video. */
GstFlowReturn gst_depth_queue_push (
    GstDepthQueue *queue, AgsPlane *depth, GstClockTime time, gboolean live);

/* Waits until a picture from @time or later is there, for at most @timeout. Once that has run
 * out, it does not wait again until the depth has overtaken the video. */
void gst_depth_queue_wait (GstDepthQueue *queue, GstClockTime time, GstClockTime timeout);

/* Forgets the pictures that no frame from @time on can need. */
void gst_depth_queue_advance (GstDepthQueue *queue, GstClockTime time);

/* A new reference to the picture nearest to @time, or NULL if it is more than @max_skew away. */
AgsPlane *gst_depth_queue_nearest (GstDepthQueue *queue, GstClockTime time, GstClockTime max_skew);
