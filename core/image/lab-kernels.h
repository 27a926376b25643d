#pragma once

#include "base/kernel.h"

#include <agriseg/frame.h>

/* @rgb is U8 or F32, and may be @lab. */
AGS_DECLARE_KERNEL (void, ags_lab_rows, AgsPlane *lab, const AgsPlane *rgb, int begin, int end);
