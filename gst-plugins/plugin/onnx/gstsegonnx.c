/* Runs the user's own YOLO model. */
#include "base/gstagriseganalyser.h"
#include "onnx/decode.h"

typedef GstAgrisegAnalyser GstSegOnnx;
typedef GstAgrisegAnalyserClass GstSegOnnxClass;

static GType gst_seg_onnx_get_type (void);
G_DEFINE_TYPE (GstSegOnnx, gst_seg_onnx, gst_agriseg_analyser_get_type ())
GST_ELEMENT_REGISTER_DEFINE (seg_onnx, "seg-onnx", GST_RANK_NONE, gst_seg_onnx_get_type ());

/* The defaults are Ultralytics'. */
static const AgsParam yolo_params[] = {
  AGS_PARAM_DOUBLE (YoloParams, threshold, 0, 1, 0.25, AGS_ANY,
      "The confidence that an object must exceed (Ultralytics' conf)"),
  AGS_PARAM_DOUBLE (YoloParams, iou, 0, 1, 0.7, AGS_ANY,
      "Of two boxes of a class that overlap by more than this, only the surer is kept"),
  AGS_PARAM_INT (YoloParams, max_detections, 1, 10000, 300, AGS_ANY, "The most objects in a frame"),
  { 0 },
};

static gboolean
detect (const AgsJob *job, GError **error)
{
  const Yolo *yolo = job->model->compiled;
  Letterbox letterbox = letterbox_fit (yolo, job->frame);
  ags_autofree float *pixels = letterbox_fill (job->context, &letterbox, job->frame);
  OnnxTensor input = { 4, { 1, 3, letterbox.height, letterbox.width }, TRUE, pixels };
  g_auto (OnnxOutputs) outputs = { 0 };

  /* The mask numbers the classes as the model does, if it can hold them all. */
  finds_begin (job->state);
  for (guint i = 0; yolo->names->len <= AGS_MAX_CLASSES && i < yolo->names->len; i++)
    finds_class_index (job->state, yolo->names->pdata[i]);
  return onnx_model_run (
             yolo->onnx, ags_context_get_threads (job->context), &input, &outputs, error) &&
      yolo_decode (job, &letterbox, &outputs, error) && finds_deliver (job->state, job, error);
}

static const AgsStage onnx_stage = {
  .name = "seg-onnx",
  .title = "YOLO detector",
  .description = "Finds objects with an Ultralytics YOLO detection or segmentation model",
  .example = "seg-testsrc scene=apples num-buffers=30 ! seg-onnx model=yolo.onnx ! seg-regions "
             "! seg-export ! fdsink",
  .provides = AGS_PART (MASK) | AGS_PART (INSTANCES),
  .takes_grey = TRUE,
  .params = yolo_params,
  .params_size = sizeof (YoloParams),
  .state_size = sizeof (Finds),
  .clear_state = finds_clear,
  .model_kind = &yolo_kind,
  .try_run = detect,
};

static void
gst_seg_onnx_init (GstSegOnnx *self)
{
}

static void
gst_seg_onnx_class_init (GstSegOnnxClass *klass)
{
  gst_agriseg_analyser_class_set_stage (klass, &onnx_stage);
}
