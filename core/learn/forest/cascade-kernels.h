#pragma once

#include "base/kernel.h"
#include "learn/forest/cascade.h"

/* Fills each of @n_blocks @blocks with the features of two runs, which start the next two of
 * @offsets bytes into the maps. */
AGS_DECLARE_KERNEL (void, ags_block_fill, guint8 *blocks, const AgsBoundFeature *features,
    int n_features, const ptrdiff_t *offsets, int n_blocks);

/* For each pixel of @block, the sum of the leaves it reaches. */
AGS_DECLARE_KERNEL (
    void, ags_block_sum, gint16 *sums, const guint8 *block, const AgsTree *trees, int n_trees);

/* Bit i is set if the score of pixel i of a block is within @low and @high. */
AGS_DECLARE_KERNEL (guint64, ags_block_unsettled, const guint8 *scores, int low, int high);

/* Adds @sums, in units of 1 / @per_step, to those @scores of a run whose @targets are unsettled. */
AGS_DECLARE_KERNEL (void, ags_run_update, guint8 *scores, const gint16 *sums, int per_step,
    const guint8 *targets, int low, int high);
