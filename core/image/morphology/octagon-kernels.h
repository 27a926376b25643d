#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

/* As far as a plane's margin goes. */
#define AGS_MAX_REACH 64

/* The extreme of a sample and of its four or eight neighbours at some distance. */
typedef struct {
  const AgsPlane *in;
  AgsPlane *out;
  int reach;
  gboolean corners, dilating;
} AgsOctagonStep;

/* The margins of the input must repeat its border, as those of the output will. A reach of 0
 * copies, and so makes such an input. */
AGS_DECLARE_KERNEL (void, ags_octagon_step_rows, const AgsOctagonStep *step, int begin, int end);
