/* What real leaves need beyond the paper's features: the spread of their Lab colours, their
 * tissues of each hue, and at three scales their spots' contrast, colour, form and patterns. */
#pragma once

#include <agriseg/frame.h>

enum {
  N_SURFACE_FEATURES = 198,
};

G_GNUC_INTERNAL char *ags_surface_feature_name (int index);

/* @region is not empty, and has the size of @rgb. */
G_GNUC_INTERNAL void ags_surface_features (
    AgsContext *context, const AgsPlane *rgb, const AgsPlane *region, float *features);
