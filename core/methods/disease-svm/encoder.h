/* What a network pretrained on ImageNet sees in a leaf: the mean and the spread of each channel of
 * two layers, and last the logit that it is a leaf at all. */
#pragma once

#include <agriseg/frame.h>

enum {
  ENCODER_STRIDE = 16,
  ENCODER_CHANNELS = 96,
  N_ENCODER_FEATURES = 4 * ENCODER_CHANNELS + 1,
};

G_GNUC_INTERNAL char *ags_encoder_feature_name (int index);

/* @region is not empty, and has the size of @rgb, whose sides are multiples of ENCODER_STRIDE. */
G_GNUC_INTERNAL void ags_encoder_features (
    AgsContext *context, const AgsPlane *rgb, const AgsPlane *region, float *features);
