/* Draws an analysis on its frame. */
#pragma once

#include <agriseg/analysis.h>
#include <agriseg/stage.h>

typedef enum {
  OVERLAY_TINT,
  OVERLAY_OUTLINE,
  OVERLAY_CUTOUT,
} OverlayMode;

typedef struct {
  OverlayMode mode;
  double opacity;
  int color, line_width, font_size, max_labels;
  gboolean boxes, labels, summary, leaf, number_leaves;
} OverlayParams;

extern const AgsParam overlay_params[];

typedef struct _Overlay Overlay;

Overlay *overlay_new (void);
void overlay_free (Overlay *overlay);

void overlay_draw (Overlay *overlay, const OverlayParams *params, const AgsFrame *frame,
    const AgsAnalysis *analysis);
