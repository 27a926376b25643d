#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

/* Sets @changed to 255 where a pixel of either picture lies, by more than noise, outside the range
 * of the 3×3 pixels that match it in the other. @now is @before moved by (@dx, @dy). */
AGS_DECLARE_KERNEL (void, ags_mark_changes, AgsPlane *changed, const AgsPlane *before,
    const AgsPlane *now, int dx, int dy);

/* Moves a U8 plane by a fraction of pixels. */
AGS_DECLARE_KERNEL (void, ags_shift_plane, AgsPlane *out, const AgsPlane *in, float dx, float dy);

AGS_DECLARE_KERNEL (void, ags_copy_where, AgsPlane *out, const AgsPlane *in, const AgsPlane *where);

/* 255 less the largest difference of a channel from @colour. */
AGS_DECLARE_KERNEL (
    void, ags_colour_likeness, AgsPlane *out, const AgsPlane *rgb, const guint8 colour[3]);
