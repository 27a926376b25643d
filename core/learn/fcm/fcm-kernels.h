#pragma once

#include "base/kernel.h"

#include "learn/fcm/fcm.h"

/* One round: sets @memberships from the centres, then the centres from them. @weights is padded
 * with zeros like a plane's row. Returns how far a weighted point's membership moved, at most. */
AGS_DECLARE_KERNEL (float, ags_fcm_round, AgsPlane *memberships, AgsFcmClusters *clusters,
    const AgsPlane *points, const float *weights, const AgsFcmParams *params);
