#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

typedef struct {
  AgsContext *context;
  const AgsPlane *in;
  AgsPlane *out;
  const float *weights; /* by distance; the first is halved, as the middle counts on both sides */
  int radius;
} AgsBlur;

AGS_DECLARE_KERNEL (void, ags_blur_rows, const AgsBlur *blur, int begin, int end);
