/* From a YOLO model's outputs to objects, as Ultralytics' predict () does with retina_masks. */
#pragma once

#include "import/finds.h"
#include "onnx/letterbox.h"

typedef struct {
  double threshold, iou;
  int max_detections;
} YoloParams;

/* Adds the objects to the job's state, which is Finds. Its params are YoloParams. */
gboolean yolo_decode (
    const AgsJob *job, const Letterbox *letterbox, const OnnxOutputs *outputs, GError **error);
