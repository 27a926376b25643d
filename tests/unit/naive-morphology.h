/* The definitions that the morphology kernels are held to. */
#pragma once

#include "image/morphology/morphology.h"

AgsPlane *naive_spread (
    AgsContext *context, const AgsPlane *in, AgsOctagon shape, gboolean dilating);

AgsPlane *naive_reconstruct (
    AgsContext *context, const AgsPlane *marker, const AgsPlane *mask, gboolean dilating);

/* Random U8 hills and valleys, some @sigma pixels across, in steps of @step grey levels. */
AgsPlane *random_relief (AgsContext *context, int width, int height, double sigma, int step);
