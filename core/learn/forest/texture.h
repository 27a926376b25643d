/* The features of Wu et al.: two of colour, and six of the grey-level co-occurrence matrices of the
 * 5×5 window. */
#pragma once

#include <agriseg/frame.h>

enum {
  AGS_PAPER_GREEN, /* G + R/2 - B */
  AGS_PAPER_SATURATION_AND_INTENSITY,
  AGS_PAPER_ENERGY, /* this and the next three are means over four directions */
  AGS_PAPER_ENTROPY,
  AGS_PAPER_CONTRAST,
  AGS_PAPER_CORRELATION,
  AGS_PAPER_ENTROPY_DEVIATION,
  AGS_PAPER_CONTRAST_DEVIATION,
  AGS_N_PAPER_FEATURES,
};

/* The features of @count rows of @rgb from row @first, as the channels of an F32 plane. */
AgsPlane *ags_window_features (AgsContext *context, const AgsPlane *rgb, int first, int count);
