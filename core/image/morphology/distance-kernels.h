#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

/* Writes to the U16 @vertical each sample's distance to a zero in its own column, at most 32767.
 * @outside is the distance just above and below the mask. */
AGS_DECLARE_KERNEL (
    void, ags_column_distances, AgsPlane *vertical, const AgsPlane *mask, gint16 outside);
