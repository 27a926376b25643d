#pragma once

#include "base/kernel.h"

#include <stddef.h>

/* So that a sum of squares fits an int. */
#define AGS_MAX_CORRELATED_SAMPLES (128 * 128)

typedef struct {
  int a, b, aa, bb, ab;
} AgsProductSums;

/* Sums over two blocks of planes with one stride. */
AGS_DECLARE_KERNEL (AgsProductSums, ags_sum_products, const guint8 *a, const guint8 *b,
    ptrdiff_t stride, int width, int height);
