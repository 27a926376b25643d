/* The 19 features of Zhang et al.: colour moments, grey-level co-occurrence and shape. */
#pragma once

#include <agriseg/frame.h>

enum {
  N_COLOUR_FEATURES = 9,
  N_TEXTURE_FEATURES = 6,
  N_SHAPE_FEATURES = 4,
  N_PAPER_FEATURES = N_COLOUR_FEATURES + N_TEXTURE_FEATURES + N_SHAPE_FEATURES,
};

G_GNUC_INTERNAL extern const char *const ags_paper_feature_names[N_PAPER_FEATURES];

/* @region is not empty, and has the size of @rgb. */
G_GNUC_INTERNAL void ags_paper_features (
    AgsContext *context, const AgsPlane *rgb, const AgsPlane *region, float *features);
