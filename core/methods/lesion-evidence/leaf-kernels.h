#pragma once

#include "base/kernel.h"
#include "methods/lesion-evidence/border.h"

#include <agriseg/leaf.h>

typedef struct {
  const AgsLeafParams *params;
  const AgsPlane *lab;
  AgsBorder border; /* without its living pixels */
  float dead_distance; /* from the border's tones, beyond which a pixel is no background */
  AgsPlane *living; /* clearly leaf or fruit */
  AgsPlane *tissue; /* that, or what may be its dead part */
  AgsPlane *background; /* coloured like the border, lightness included */
} AgsLeafSearch;

AGS_DECLARE_KERNEL (void, ags_mark_living, const AgsLeafSearch *search, int begin, int end);
AGS_DECLARE_KERNEL (void, ags_mark_tissue, const AgsLeafSearch *search, int begin, int end);
