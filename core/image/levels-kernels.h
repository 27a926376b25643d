#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

/* @scratch is a U8 plane of the same width and three rows. */
AGS_DECLARE_KERNEL (void, ags_median_rows, AgsPlane *out, const AgsPlane *in, AgsPlane *scratch,
    int begin, int end);
