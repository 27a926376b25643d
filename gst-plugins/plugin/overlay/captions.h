/* What the overlay says about an analysis, and where. No two captions overlap. */
#pragma once

#include "lettering.h"

#include <agriseg/analysis.h>

typedef struct {
  AgsRect plate;
  char *text;
  int class_index; /* whose colour it takes, or -1 */
} Caption;

/* An array of Caption: the frame's figures if @summary is set, then labels for the leaves and the
 * largest regions, up to @max_labels and for as long as there is room. With the plane of @leaf_ids,
 * every leaf is numbered, whatever the room. */
GArray *captions_lay_out (Lettering *lettering, const AgsAnalysis *analysis,
    const AgsPlane *leaf_ids, gboolean summary, int max_labels);

/* The place of an interned class name among those of @analysis; 0 if it has none. */
int captions_class_index (const AgsAnalysis *analysis, const char *class_name);
