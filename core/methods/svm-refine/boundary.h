/* Trains svm-refine's machine on one frame. */
#pragma once

#include "methods/svm-refine/refine-kernels.h"

/* Learns to tell the frame's pixels under @target from those under @background, two U8 planes of
 * one size. Release its vectors with ags_free (). Returns FALSE if either is empty. The job's state
 * is the last frame's linear boundary.
 */
G_GNUC_INTERNAL gboolean ags_boundary_train (
    AgsBoundary *boundary, const AgsJob *job, const AgsPlane *target, const AgsPlane *background);
