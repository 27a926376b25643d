/* How the segmenters that label pixels get from a reduced picture to a mask of the area's size. */
#pragma once

#include <agriseg/stage.h>

/* The colours of the area, no larger than @analysis_size. */
AgsPlane *ags_reduced_picture (const AgsJob *job, int analysis_size);

/* Takes over @mask, of one class, and enlarges it to the area. */
void ags_take_enlarged_mask (const AgsJob *job, AgsPlane *mask, const char *class_name);

/* Replaces the mask by one of the area's size, with its outline where the probability is a half. */
void ags_enlarge_probability (const AgsJob *job);
