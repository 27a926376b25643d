#pragma once

#include "base/kernel.h"

#include "image/components/components.h"

/* Sets bit x of @edges where a run begins or ends at x, for x up to and including @width, and
 * returns the number of runs. */
AGS_DECLARE_KERNEL (
    int, ags_mark_run_edges, guint64 *edges, const guint8 *row, int width, AgsConnect connect);
