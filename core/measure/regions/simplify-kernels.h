#pragma once

#include "base/kernel.h"
#include "measure/regions/measure.h"

/* Drops vertices, in place, so that the polygon moves by at most @tolerance pixels. */
AGS_DECLARE_KERNEL (int, ags_simplify_outline, AgsVertex *outline, int count, float tolerance);
