#pragma once

#include "base/kernel.h"
#include "learn/forest/texture.h"

enum {
  WINDOW = 5,
};

/* @levels has two more rows and columns on each side than @features. */
AGS_DECLARE_KERNEL (void, ags_window_rows, AgsPlane *features, const AgsPlane *levels,
    const AgsPlane *rgb, int first);
