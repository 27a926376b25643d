#include "gstagrisegstream.h"

#include "gstagrisegcommon.h"
#include "gstagrisegdetections.h"
#include "gstagrisegtiming.h"
#include "gstagrisegvideo.h"

#include <gst/agriseg/gstagrisegmeta.h>

struct _GstAgrisegStream {
  const AgsStage *stage;
  GstVideoInfo info;
  AgsContext *context;
  gpointer state;
  AgsModel *model; /* the one that the state was learnt with */
  GstAgrisegFrameCounter counter;
  AgsAnalysis *previous;
  gboolean warned_monochrome, warned_outside;
};

static GstBaseTransformClass *parent_class;

GstAgrisegStream *
gst_agriseg_stream_new (const AgsStage *stage)
{
  GstAgrisegStream *stream = g_new0 (GstAgrisegStream, 1);

  stream->stage = stage;
  stream->context = ags_context_new (1);
  stream->state = g_malloc0 (stage->state_size);
  return stream;
}

static void
forget_frames (GstAgrisegStream *stream)
{
  g_clear_pointer (&stream->previous, ags_analysis_unref);
  ags_stage_reset_state (stream->stage, stream->state);
  gst_agriseg_frame_counter_forget (&stream->counter);
}

void
gst_agriseg_stream_free (GstAgrisegStream *stream)
{
  if (!stream)
    return;
  forget_frames (stream);
  g_clear_pointer (&stream->model, ags_model_unref);
  ags_context_unref (stream->context);
  g_free (stream->state);
  g_free (stream);
}

static gboolean
take_caps (GstAgrisegAnalyser *self, GstEvent *event)
{
  GstAgrisegStream *stream = self->stream;
  GstVideoInfo info;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (!gst_agriseg_parse_caps (GST_ELEMENT (self), caps, self->stage->takes_grey, &info))
    return FALSE;
  if (info.width != stream->info.width || info.height != stream->info.height) {
    g_clear_pointer (&stream->previous, ags_analysis_unref);
    if (!self->stage->continuous)
      forget_frames (stream);
  }
  stream->info = info;
  return TRUE;
}

static gboolean
sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (transform);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      if (!take_caps (self, event)) {
        gst_event_unref (event);
        return FALSE;
      }
      break;
    case GST_EVENT_STREAM_START:
      self->stream->counter.next_frame = 0;
      self->stream->warned_monochrome = self->stream->warned_outside = FALSE;
      G_GNUC_FALLTHROUGH;
    case GST_EVENT_FLUSH_STOP:
      forget_frames (self->stream);
      G_GNUC_FALLTHROUGH;
    case GST_EVENT_EOS:
      gst_agriseg_publisher_end_stream (&self->publisher);
      break;
    default:
      break;
  }
  return parent_class->sink_event (transform, event);
}

static gboolean
src_event (GstBaseTransform *transform, GstEvent *event)
{
  gst_agriseg_pace_note_event (&GST_AGRISEG_ANALYSER (transform)->pace, event);
  return parent_class->src_event (transform, event);
}

static gboolean
query (GstBaseTransform *transform, GstPadDirection direction, GstQuery *question)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (transform);

  if (gst_agriseg_is_parts_query (question)) {
    gst_agriseg_answer_parts_query (question, transform->sinkpad, self->stage->provides);
    return TRUE;
  }
  if (!parent_class->query (transform, direction, question))
    return FALSE;
  gst_agriseg_admit_unusable_caps (
      direction == GST_PAD_SINK ? transform->sinkpad : transform->srcpad, question,
      self->stage->takes_grey);
  gst_agriseg_pace_amend_query (&self->pace, question);
  return TRUE;
}

static gboolean
propose_allocation (GstBaseTransform *transform, GstQuery *decided, GstQuery *question)
{
  gboolean answered = parent_class->propose_allocation (transform, decided, question);

  gst_agriseg_refuse_crop_meta (question);
  return answered;
}

/* One frame, and the properties as they stood when it came. */
typedef struct {
  GstBuffer *buffer;
  guint64 number;
  const AgsAnalysis *so_far;
  GstAgrisegSettings settings;
  gpointer params;
  AgsModel *model;
} Turn;

static void
turn_clear (Turn *turn)
{
  g_free (turn->params);
  g_clear_pointer (&turn->model, ags_model_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Turn, turn_clear)

static Turn
begin_turn (GstAgrisegAnalyser *self, GstBuffer *buffer)
{
  const GstAgrisegMeta *meta = gst_buffer_get_agriseg_meta (buffer);
  Turn turn = { buffer, meta ? meta->frame : self->stream->counter.next_frame,
    gst_buffer_get_agriseg_analysis (buffer, &self->stream->info) };

  GST_OBJECT_LOCK (self);
  turn.settings = self->settings;
  turn.params = g_memdup2 (self->params, self->stage->params_size);
  turn.model = self->model ? ags_model_ref (self->model) : NULL;
  GST_OBJECT_UNLOCK (self);
  return turn;
}

static gboolean
can_reuse_previous (const GstAgrisegStream *stream, const Turn *turn)
{
  guint64 source = turn->so_far ? turn->so_far->frame : turn->number;

  if (!stream->previous)
    return FALSE;
  /* When upstream reuses its result, so do we: its planes do not fit this frame's pixels. */
  if (source == stream->previous->frame)
    return source != turn->number;
  return source - stream->previous->frame < (guint64) turn->settings.interval;
}

static void
warn_if_monochrome (GstAgrisegAnalyser *self, const AgsFrame *frame)
{
  if (self->stage->takes_grey || self->stream->warned_monochrome ||
      !ags_frame_is_monochrome (frame))
    return;
  self->stream->warned_monochrome = TRUE;
  GST_ELEMENT_WARNING (self, STREAM, FORMAT,
      ("%s needs colour, and the picture is monochrome; ifcm and nr-segment work on grey",
          self->stage->name),
      (NULL));
}

static AgsRect
region_of_interest (const GstAgrisegSettings *settings)
{
  return (AgsRect){ settings->roi_x, settings->roi_y,
    settings->roi_width ? settings->roi_width : AGS_MAX_FRAME_SIDE,
    settings->roi_height ? settings->roi_height : AGS_MAX_FRAME_SIDE };
}

/* Once each time that the region leaves the frame, and not again from the stages that follow. */
static void
warn_if_outside (GstAgrisegAnalyser *self, const Turn *turn, const AgsFrame *frame)
{
  AgsRect region = region_of_interest (&turn->settings);
  gboolean is_outside = region.x >= frame->width || region.y >= frame->height;

  if (is_outside && !self->stream->warned_outside && (!turn->so_far || turn->so_far->area.width))
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("Nothing is analysed: the region of interest starts at roi-x=%d roi-y=%d, outside the "
         "frame of %dx%d",
            region.x, region.y, frame->width, frame->height),
        (NULL));
  self->stream->warned_outside = is_outside;
}

static gboolean
run_within_regions (
    const GstAgrisegStream *stream, const Turn *turn, const AgsJob *job, GError **error)
{
  ags_analysis_restrict (job->context, job->analysis, region_of_interest (&turn->settings));
  if (!turn->settings.roi_type)
    return ags_stage_run (stream->stage, job, error);

  g_autoptr (GArray) boxes =
      gst_agriseg_read_detections (turn->buffer, &stream->info, turn->settings.roi_type);
  const AgsRect *first = (AgsRect *) boxes->data;

  ags_analysis_restrict (job->context, job->analysis, gst_agriseg_detections_bounds (boxes));
  ags_analysis_keep_within (job->context, job->analysis, first, boxes->len);
  if (!ags_stage_run (stream->stage, job, error))
    return FALSE;
  ags_analysis_keep_within (job->context, job->analysis, first, boxes->len);
  return TRUE;
}

/* Runs the stage, and leaves its result in stream->previous. */
static gboolean
analyse (GstAgrisegAnalyser *self, const Turn *turn, const AgsFrame *frame, GError **error)
{
  const GstAgrisegAnalyserClass *klass = GST_AGRISEG_ANALYSER_GET_CLASS (self);
  GstAgrisegStream *stream = self->stream;
  g_autoptr (AgsAnalysis) analysis = turn->so_far ? ags_analysis_copy (turn->so_far)
                                                  : ags_analysis_new (frame->width, frame->height);
  AgsJob job = { stream->context, frame, analysis, turn->params, stream->state, turn->model,
    GST_BUFFER_PTS (turn->buffer) };

  g_clear_pointer (&stream->previous, ags_analysis_unref);
  if (turn->model != stream->model) {
    ags_stage_reset_state (self->stage, stream->state);
    g_clear_pointer (&stream->model, ags_model_unref);
    stream->model = ags_model_ref (turn->model);
  }
  if (!turn->so_far) {
    analysis->frame = turn->number;
    warn_if_monochrome (self, frame);
  }
  warn_if_outside (self, turn, frame);
  ags_context_set_threads (stream->context, turn->settings.n_threads);
  ags_context_trim (stream->context);

  if ((klass->prepare && !klass->prepare (self, turn->buffer, &job, error)) ||
      !run_within_regions (stream, turn, &job, error))
    return FALSE;
  stream->previous = g_steal_pointer (&analysis);
  return TRUE;
}

static void
attach_result (GstAgrisegAnalyser *self, const Turn *turn)
{
  GstAgrisegStream *stream = self->stream;
  guint64 dropped = gst_agriseg_frame_counter_pass (&stream->counter, turn->buffer, &stream->info);
  GstAgrisegMeta *meta = gst_buffer_set_agriseg_analysis (turn->buffer, stream->previous);
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;
  GstClockTime pts = GST_BUFFER_PTS (turn->buffer);
  GstClockTime shown = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (segment, GST_FORMAT_TIME, pts)
      : pts;

  meta->frame = turn->number;
  meta->pts_offset = GST_CLOCK_TIME_IS_VALID (shown) ? GST_CLOCK_DIFF (pts, shown) : 0;
  meta->dropped = MAX (meta->dropped, dropped);
  if (self->stage->reports && stream->previous->findings) {
    gst_agriseg_place_frame (&self->place, &self->parent, turn->buffer, self->pace.live);
    gst_agriseg_publish (&self->publisher, &self->parent, turn->buffer);
  }
}

static GstFlowReturn
transform_ip (GstBaseTransform *transform, GstBuffer *buffer)
{
  GstAgrisegAnalyser *self = GST_AGRISEG_ANALYSER (transform);
  GstAgrisegStream *stream = self->stream;
  g_auto (Turn) turn = begin_turn (self, buffer);
  gboolean reuse = can_reuse_previous (stream, &turn);
  GstClockTime start = gst_agriseg_pace_now (&self->pace);
  g_autoptr (GError) error = NULL;
  GstVideoFrame mapped;

  /* Only the first analyser drops, so that no work is wasted. */
  gboolean stale = !reuse && !turn.so_far && turn.settings.drop_late &&
      gst_agriseg_pace_is_stale (
          &self->pace, buffer, start, gst_agriseg_frame_time (buffer, &stream->info));

  if (stale ||
      !gst_agriseg_map_frame (GST_ELEMENT (self), &mapped, &stream->info, buffer, GST_MAP_READ)) {
    stream->counter.skipped++;
    return GST_BASE_TRANSFORM_FLOW_DROPPED;
  }

  AgsFrame frame = gst_agriseg_frame_view (&mapped);
  gboolean analysed = reuse || analyse (self, &turn, &frame, &error);

  gst_video_frame_unmap (&mapped);
  if (!analysed) {
    gst_agriseg_explain_missing_input (transform->sinkpad, self->stage->needs, turn.so_far, error);
    gst_agriseg_post_error (GST_ELEMENT (self), error);
    return GST_FLOW_ERROR;
  }
  attach_result (self, &turn);
  if (!reuse)
    gst_agriseg_pace_note_analysis (&self->pace, start);
  return GST_FLOW_OK;
}

void
gst_agriseg_stream_install (GstBaseTransformClass *klass)
{
  parent_class = g_type_class_peek_parent (klass);
  klass->sink_event = sink_event;
  klass->src_event = src_event;
  klass->query = query;
  klass->propose_allocation = propose_allocation;
  klass->transform_ip = transform_ip;
}
