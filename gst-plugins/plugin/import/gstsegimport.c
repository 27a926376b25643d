/* An analyser whose input is the frame's metas, and not its pixels. */
#include "base/gstagriseganalyser.h"
#include "import/masks.h"

typedef GstAgrisegAnalyser GstSegImport;
typedef GstAgrisegAnalyserClass GstSegImportClass;

static GType gst_seg_import_get_type (void);
G_DEFINE_TYPE (GstSegImport, gst_seg_import, gst_agriseg_analyser_get_type ())
GST_ELEMENT_REGISTER_DEFINE (seg_import, "seg-import", GST_RANK_NONE, gst_seg_import_get_type ());

static gboolean
prepare (GstAgrisegAnalyser *self, GstBuffer *buffer, AgsJob *job, GError **error)
{
  GST_OBJECT_LOCK (self);
  GQuark type = self->settings.roi_type;
  GST_OBJECT_UNLOCK (self);

  GstVideoInfo size = { .width = job->frame->width, .height = job->frame->height };
  g_autoptr (GArray) boxes = gst_agriseg_read_boxes (buffer, &size, type);

  finds_begin (job->state);
#if HAVE_SEGMENTATION
  import_with_masks (job, buffer, boxes);
#else
  for (guint i = 0; i < boxes->len; i++) {
    const GstAgrisegBox *found = &g_array_index (boxes, GstAgrisegBox, i);

    finds_add (job->state, found->box, g_quark_to_string (found->type), found->confidence, NULL);
  }
#endif
  return TRUE;
}

static gboolean
deliver (const AgsJob *job, GError **error)
{
  return finds_deliver (job->state, job, error);
}

static const AgsStage import_stage = {
  .name = "seg-import",
  .title = "Detector import",
  .description = "Turns an upstream detector's region-of-interest or analytics metas into a mask "
                 "and instances",
  .example = "seg-testsrc scene=apples truth=true num-buffers=30 ! seg-regions ! seg-import "
             "! seg-regions ! seg-export ! fdsink",
  .provides = AGS_PART (MASK) | AGS_PART (INSTANCES),
  .takes_grey = TRUE,
  .params = (const AgsParam[]){ { 0 } },
  .state_size = sizeof (Finds),
  .clear_state = finds_clear,
  .try_run = deliver,
};

static void
gst_seg_import_init (GstSegImport *self)
{
}

static void
gst_seg_import_class_init (GstSegImportClass *klass)
{
  gst_agriseg_analyser_class_set_stage (klass, &import_stage);
  klass->prepare = prepare;
}
