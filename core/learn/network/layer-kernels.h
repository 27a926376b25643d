#pragma once

#include "base/kernel.h"

#include "learn/network/layer.h"

typedef struct {
  const AgsLayer *layer;
  const AgsPlane *rgb;
  const AgsTensor *source, *addend;
  AgsTensor *result;
} AgsLayerJob;

/* Computes rows @begin to @end of an AgsLayerJob's result. */
AGS_DECLARE_KERNEL (void, ags_layer_rows, gpointer job, int begin, int end);

/* The same, where ags_cpu_has_dot_product (). */
G_GNUC_INTERNAL void ags_layer_rows_dot (gpointer job, int begin, int end);
