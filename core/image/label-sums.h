/* Sums and means over the labels of a U8 or I32 plane, whose n_labels is set. */
#pragma once

#include <agriseg/frame.h>

typedef struct {
  gint64 area, sums[3];
} AgsLabelSum;

/* For each label, the sums of the one or three channels of the U8 @plane, where @within is 255, or
 * everywhere if that is NULL. Release with ags_free (). */
AgsLabelSum *ags_sum_labels (
    AgsContext *context, const AgsPlane *plane, const AgsPlane *labels, const AgsPlane *within);

/* Gives each sample the mean of the one-channel @plane over its label's part @within. */
AgsPlane *ags_plane_pool (
    AgsContext *context, const AgsPlane *plane, const AgsPlane *labels, const AgsPlane *within);
