#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

AGS_DECLARE_KERNEL (void, ags_reconstruct, AgsContext *context, AgsPlane *out,
    const AgsPlane *marker, const AgsPlane *mask, gboolean dilating);
