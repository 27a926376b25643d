#pragma once

#include "base/kernel.h"
#include "measure/regions/measure.h"

/* The sum of component @c of @frame over the pixels of @shape. */
AGS_DECLARE_KERNEL (guint64, ags_sum_component, const AgsFrame *frame, int c, AgsShape shape);

/* In a plane's row, from @begin up to @end. */
AGS_DECLARE_KERNEL (int, ags_sum_samples, const guint8 *row, int begin, int end);
AGS_DECLARE_KERNEL (int, ags_count_nonzero, const guint8 *row, int begin, int end);
