#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

typedef struct {
  float low, high;
} AgsRange;

/* Widens @range to hold a row's samples. */
AGS_DECLARE_KERNEL (void, ags_widen_range, AgsRange *range, const float *row, int width);

/* The Sobel magnitude. Columns -1 and @width of the three @rows must repeat their neighbours. */
AGS_DECLARE_KERNEL (void, ags_sobel_row, float *out, float *const rows[3], int width);

/* The length of the three channels, each less its offset and times its scale. */
AGS_DECLARE_KERNEL (void, ags_length_row, float *out, const AgsPlane *channels, int y,
    const float offsets[3], const float scales[3]);

AGS_DECLARE_KERNEL (void, ags_grey_row, float *out, const AgsPlane *rgb, int y);

AGS_DECLARE_KERNEL (
    void, ags_add_scaled_row, float *out, const float *a, const float *b, float scale, int width);

AGS_DECLARE_KERNEL (void, ags_quantise_row, guint8 *out, const float *in, float scale, int width);
