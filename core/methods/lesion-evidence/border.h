/* The colours along the picture's edge, which are mostly those of the background. */
#pragma once

#include "methods/lesion-evidence/tone.h"

#define AGS_MAX_BORDER_COLOURS 8

typedef struct {
  int count;
  AgsTone colours[AGS_MAX_BORDER_COLOURS];
  float shares[AGS_MAX_BORDER_COLOURS]; /* of the whole edge */
  AgsTone typical; /* the median of the colours that count */
  gboolean plain; /* most of the edge has the typical tone: a backdrop */
} AgsBorder;

/* Up to @count colours. Pixels where @excluded, which may be NULL, is not 0 do not count. */
G_GNUC_INTERNAL AgsBorder ags_border_describe (
    AgsContext *context, const AgsPlane *lab, const AgsPlane *excluded, int count);
