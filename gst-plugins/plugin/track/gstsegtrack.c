/* The tracking stage, and the signal with which an application resets its count. */
#include "base/gstagriseganalyser.h"

#include <agriseg/track.h>

typedef struct {
  GstAgrisegAnalyser parent;
  int resets_count; /* atomic */
} GstSegTrack;

typedef GstAgrisegAnalyserClass GstSegTrackClass;

static GType gst_seg_track_get_type (void);
G_DEFINE_TYPE (GstSegTrack, gst_seg_track, gst_agriseg_analyser_get_type ())
GST_ELEMENT_REGISTER_DEFINE (seg_track, "seg-track", GST_RANK_NONE, gst_seg_track_get_type ());

static void
reset_count (GstSegTrack *self)
{
  g_atomic_int_set (&self->resets_count, TRUE);
}

static gboolean
prepare (GstAgrisegAnalyser *analyser, GstBuffer *buffer, AgsJob *job, GError **error)
{
  if (g_atomic_int_compare_and_exchange (&((GstSegTrack *) analyser)->resets_count, TRUE, FALSE))
    ags_track_reset_count (job->state);
  return TRUE;
}

static void
gst_seg_track_init (GstSegTrack *self)
{
}

static void
gst_seg_track_class_init (GstSegTrackClass *klass)
{
  gst_agriseg_analyser_class_set_stage (klass, &ags_track_stage);
  klass->prepare = prepare;
  g_signal_new_class_handler ("reset-count", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION, G_CALLBACK (reset_count), NULL, NULL, NULL, G_TYPE_NONE,
      0);
}
