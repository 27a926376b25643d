/* A frame as a YOLO model was trained to see it: scaled to fit, centred, and bordered with grey. */
#pragma once

#include "onnx/yolo.h"

#include <agriseg/frame.h>

typedef struct {
  int width, height; /* of the model's input */
  AgsRect picture; /* where the frame lies in it */
  double x_scale, y_scale; /* its pixels for each of the frame's */
} Letterbox;

Letterbox letterbox_fit (const Yolo *yolo, const AgsFrame *frame);

/* Planes of R, G and B, from 0 to 1. Release with ags_free (). */
float *letterbox_fill (AgsContext *context, const Letterbox *letterbox, const AgsFrame *frame);
