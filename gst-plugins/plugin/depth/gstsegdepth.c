/* An analyser with a second sink pad. The video leads: depth only fills a queue that it reads. */
#include "base/gstagriseganalyser.h"
#include "base/gstagrisegproperties.h"
#include "base/gstagrisegtiming.h"
#include "base/gstagrisegvideo.h"
#include "gstdepthqueue.h"

#include <agriseg/track.h>

#include <string.h>

typedef struct {
  int max_skew, timeout, file_timeout;
} Timing;

static const AgsParam timing_params[] = {
  AGS_PARAM_INT (Timing, max_skew, 0, 3600000, 50, AGS_ANY,
      "Milliseconds by which the timestamps of a frame and its depth may differ"),
  AGS_PARAM_INT (Timing, timeout, 0, 3600000, 80, AGS_ANY,
      "Milliseconds that live video waits for its depth, before it goes on without"),
  AGS_PARAM_INT (
      Timing, file_timeout, 0, 3600000, 3000, AGS_ANY, "The same for video that is not live"),
  { 0 },
};

typedef struct {
  GstAgrisegAnalyser parent;
  GstPad *depth_pad;
  GstDepthQueue *queue;
  Timing timing; /* under the object lock */

  /* The depth thread's. */
  GstVideoInfo info;
  GstSegment segment;
  AgsContext *context;
  gboolean live;

  /* The video thread's. */
  AgsPlane *depth;
  gboolean warned;
} GstSegDepth;

typedef GstAgrisegAnalyserClass GstSegDepthClass;

static GType gst_seg_depth_get_type (void);
G_DEFINE_TYPE (GstSegDepth, gst_seg_depth, gst_agriseg_analyser_get_type ())
GST_ELEMENT_REGISTER_DEFINE (seg_depth, "seg-depth", GST_RANK_NONE, gst_seg_depth_get_type ());

#define SEG_DEPTH(object) ((GstSegDepth *) (object))
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_seg_depth_parent_class)

static GstStaticPadTemplate depth_template = GST_STATIC_PAD_TEMPLATE ("depth", GST_PAD_SINK,
    GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_VIDEO_CAPS_MAKE ("{ GRAY16_LE, GRAY16_BE }")));

/* A copy, since a camera has too few buffers to lend. */
static AgsPlane *
copy_depth (AgsContext *context, const GstVideoFrame *mapped)
{
  AgsPlane *depth = ags_plane_new (context, AGS_U16, mapped->info.width, mapped->info.height);

  for (int y = 0; y < depth->height; y++) {
    guint16 *row = ags_plane_row (depth, y);

    memcpy (row, (guint8 *) mapped->data[0] + (ptrdiff_t) y * mapped->info.stride[0],
        depth->width * sizeof *row);
    if (GST_VIDEO_FRAME_FORMAT (mapped) == GST_VIDEO_FORMAT_GRAY16_BE)
      for (int x = 0; x < depth->width; x++)
        row[x] = GUINT16_FROM_BE (row[x]);
  }
  return depth;
}

static GstFlowReturn
depth_chain (GstPad *pad, GstObject *object, GstBuffer *given)
{
  GstSegDepth *self = SEG_DEPTH (object);
  g_autoptr (GstBuffer) buffer = given;
  GstClockTime time = gst_agriseg_running_time (&self->segment, buffer);
  GstVideoFrame mapped;

  if (!self->info.finfo)
    return GST_FLOW_NOT_NEGOTIATED;
  if (!GST_CLOCK_TIME_IS_VALID (time) ||
      !gst_agriseg_map_frame (GST_ELEMENT (self), &mapped, &self->info, buffer, GST_MAP_READ))
    return GST_FLOW_OK;
  ags_context_trim (self->context);

  AgsPlane *depth = copy_depth (self->context, &mapped);

  gst_video_frame_unmap (&mapped);
  return gst_depth_queue_push (self->queue, depth, time, self->live);
}

static gboolean
is_live (GstPad *sink_pad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean live = FALSE;

  if (gst_pad_peer_query (sink_pad, query))
    gst_query_parse_latency (query, &live, NULL, NULL);
  return live;
}

static void
follow_event (
    GstDepthQueue *queue, GstEvent *event, GstDepthQueueFlags flushing, GstDepthQueueFlags ended)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_START)
    gst_depth_queue_raise (queue, flushing);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    gst_depth_queue_lower (queue, flushing | ended);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    gst_depth_queue_lower (queue, ended);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    gst_depth_queue_raise (queue, ended);
}

static gboolean
depth_event (GstPad *pad, GstObject *object, GstEvent *given)
{
  GstSegDepth *self = SEG_DEPTH (object);
  g_autoptr (GstEvent) event = given;
  GstCaps *caps;

  follow_event (self->queue, event, GST_DEPTH_QUEUE_DEPTH_FLUSHING, GST_DEPTH_QUEUE_DEPTH_ENDED);
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT) {
    gst_event_copy_segment (event, &self->segment);
    self->live = is_live (pad);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    gst_event_parse_caps (event, &caps);
    return gst_agriseg_parse_caps (GST_ELEMENT (self), caps, TRUE, &self->info);
  }
  return TRUE;
}

static gboolean
depth_query (GstPad *pad, GstObject *object, GstQuery *query)
{
  /* The depth stream ends here, so its serialized queries must not join the video's. */
  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return !GST_QUERY_IS_SERIALIZED (query) && gst_pad_query_default (pad, object, query);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

static gboolean
sink_event (GstBaseTransform *transform, GstEvent *event)
{
  follow_event (SEG_DEPTH (transform)->queue, event, GST_DEPTH_QUEUE_VIDEO_FLUSHING,
      GST_DEPTH_QUEUE_VIDEO_ENDED);
  return PARENT_CLASS->sink_event (transform, event);
}

/* A seek goes to both sources. A demuxer that feeds both knows the second by its number. */
static gboolean
src_event (GstBaseTransform *transform, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    gst_pad_push_event (SEG_DEPTH (transform)->depth_pad, gst_event_ref (event));
  return PARENT_CLASS->src_event (transform, event);
}

static void
before_transform (GstBaseTransform *transform, GstBuffer *buffer)
{
  GstClockTime time = gst_agriseg_running_time (&transform->segment, buffer);

  PARENT_CLASS->before_transform (transform, buffer);
  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_depth_queue_advance (SEG_DEPTH (transform)->queue, time);
}

static AgsPlane *
find_depth (GstSegDepth *self, GstClockTime time)
{
  GST_OBJECT_LOCK (self);
  Timing timing = self->timing;
  GST_OBJECT_UNLOCK (self);

  if (!GST_CLOCK_TIME_IS_VALID (time))
    return NULL;

  /* Live video settles for depth that is a little older, rather than wait a frame for the next. */
  gboolean live = self->parent.pace.live;
  GstClockTime near_enough =
      live ? MIN ((GstClockTime) timing.max_skew * GST_MSECOND / 3, time) : 0;

  gst_depth_queue_wait (
      self->queue, time - near_enough, (live ? timing.timeout : timing.file_timeout) * GST_MSECOND);
  return gst_depth_queue_nearest (self->queue, time, timing.max_skew * GST_MSECOND);
}

static gboolean
prepare (GstAgrisegAnalyser *analyser, GstBuffer *buffer, AgsJob *job, GError **error)
{
  GstSegDepth *self = SEG_DEPTH (analyser);

  if (((const AgsDepthParams *) job->params)->fx == 0 || !gst_pad_is_linked (self->depth_pad)) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_MISSING_INPUT,
        "seg-depth needs GRAY16 video on its depth pad, and the camera's focal length in pixels "
        "as fx");
    return FALSE;
  }
  g_clear_pointer (&self->depth, ags_plane_unref);
  job->depth = self->depth =
      find_depth (self, gst_agriseg_running_time (&analyser->parent.segment, buffer));
  if (!self->depth && !self->warned && !GST_PAD_IS_FLUSHING (analyser->parent.sinkpad)) {
    self->warned = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("No depth came with a timestamp within max-skew of the frame's: such frames get no "
         "positions"),
        (NULL));
  }
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstSegDepth *self = SEG_DEPTH (element);
  GstDepthQueueFlags flushing = GST_DEPTH_QUEUE_DEPTH_FLUSHING | GST_DEPTH_QUEUE_VIDEO_FLUSHING;

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    self->warned = FALSE;
    gst_depth_queue_lower (
        self->queue, flushing | GST_DEPTH_QUEUE_DEPTH_ENDED | GST_DEPTH_QUEUE_VIDEO_ENDED);
  } else if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    gst_depth_queue_raise (self->queue, flushing);
  }
  return GST_ELEMENT_CLASS (PARENT_CLASS)->change_state (element, transition);
}

/* Above the base class's. */
enum {
  PROP_FIRST_TIMING = 1000,
};

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id < PROP_FIRST_TIMING)
    G_OBJECT_CLASS (PARENT_CLASS)->set_property (object, id, value, pspec);
  else
    gst_agriseg_set_param (object, pspec, &SEG_DEPTH (object)->timing, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id < PROP_FIRST_TIMING)
    G_OBJECT_CLASS (PARENT_CLASS)->get_property (object, id, value, pspec);
  else
    gst_agriseg_get_param (object, pspec, &SEG_DEPTH (object)->timing, value);
}

static void
finalize (GObject *object)
{
  GstSegDepth *self = SEG_DEPTH (object);

  gst_depth_queue_free (self->queue);
  g_clear_pointer (&self->depth, ags_plane_unref);
  ags_context_unref (self->context);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
gst_seg_depth_init (GstSegDepth *self)
{
  self->queue = gst_depth_queue_new ();
  self->context = ags_context_new (1);
  ags_params_init (timing_params, &self->timing, AGS_PRESET_DEFAULT);

  self->depth_pad = gst_pad_new_from_static_template (&depth_template, "depth");
  gst_pad_set_chain_function (self->depth_pad, depth_chain);
  gst_pad_set_event_function (self->depth_pad, depth_event);
  gst_pad_set_query_function (self->depth_pad, depth_query);
  gst_element_add_pad (GST_ELEMENT (self), self->depth_pad);
}

static void
gst_seg_depth_class_init (GstSegDepthClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  gst_agriseg_analyser_class_set_stage (klass, &ags_depth_stage);
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &depth_template);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_agriseg_install_params (object_class, PROP_FIRST_TIMING, timing_params);

  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  klass->parent.sink_event = sink_event;
  klass->parent.src_event = src_event;
  klass->parent.before_transform = before_transform;
  klass->prepare = prepare;
}
