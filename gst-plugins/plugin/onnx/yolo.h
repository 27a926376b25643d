/* A YOLO model as Ultralytics exports it. */
#pragma once

#include "onnx/runtime.h"

#include <agriseg/stage.h>

#define YOLO_EXPECTED \
  "seg-onnx needs an Ultralytics YOLO detection or segmentation model, from " \
  "`yolo export format=onnx`"

typedef struct {
  OnnxModel *onnx;
  GPtrArray *names; /* of its classes */
  int width, height; /* of its input */
  int stride; /* if it takes any size, the multiple that a side must be; else 0 */
  gboolean has_masks;
  gboolean is_end_to_end; /* it gives a row for each object, and not a column for each anchor */
} Yolo;

/* Its models are compiled to a Yolo. */
extern const AgsModelKind yolo_kind;
