#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

/* A weighted sum of R, G and B, or of their shares of R + G + B; and the range of its values. */
typedef struct {
  float weights[3];
  gboolean of_shares;
  float low, high;
} AgsIndexFormula;

AGS_DECLARE_KERNEL (void, ags_index_rows, AgsPlane *out, const AgsPlane *rgb,
    const AgsIndexFormula *formula, int begin, int end);

/* A U16 plane of the top five bits of R, G and B, in that order from the highest. */
AGS_DECLARE_KERNEL (void, ags_colour_bins, AgsPlane *bins, const AgsPlane *rgb);

/* Where @candidate exceeds @largest, it replaces that, and @labels becomes @label. */
AGS_DECLARE_KERNEL (void, ags_keep_largest, AgsPlane *labels, AgsPlane *largest,
    const AgsPlane *candidate, guint8 label);
