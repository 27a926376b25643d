/* These kernels see a picture as one long row, with enough zeros between and around its lines
 * that neighbours are plain offsets. */
#pragma once

#include "base/kernel.h"

/* The widest vector. A sum is kept in this many parts at every CPU level. */
#define SURFACE_BLOCK 16

#define N_TONES 5 /* L, a, b, hue and saturation */
#define N_TONE_BINS 1024
#define N_SPOT_KINDS 4 /* dark, pale, red and yellow */
#define N_FORM_CHANNELS 2 /* L and a */
#define N_TISSUES 5 /* by hue, from brown to green */
#define N_PATTERNS 10 /* 0 to 8 higher neighbours in one arc, and the rest */

/* Contrast, in Lab, that is lost in rounding. It keeps ratios on a flat leaf at 0. */
#define FAINT 0.02f

typedef struct {
  int count; /* whole blocks */
  int pitch;
  const float *inside; /* 1 on the leaf, else 0 */
} Surface;

typedef struct {
  float low, span;
} ToneRange;

static const ToneRange tone_ranges[N_TONES] = { { 0, 100 }, { -128, 256 }, { -128, 256 }, { -1, 2 },
  { 0, 4 } };

/* Where each sum over a band is, d being the finer blur less the coarser. Index 0 of a pair is
 * for positive values, 1 for negative ones. */
enum {
  SUM_ABSOLUTE = 0, /* [Lab] |d| */
  SUM_SQUARE = SUM_ABSOLUTE + 3, /* [Lab][sign] d² */
  SUM_FOURTH = SUM_SQUARE + 6, /* [Lab][sign] d⁴ */
  SUM_CROSS = SUM_FOURTH + 6, /* [Lab] d times the next channel's */
  SUM_SPOT_WEIGHT = SUM_CROSS + 3, /* [kind] */
  SUM_SPOT_COLOUR = SUM_SPOT_WEIGHT + N_SPOT_KINDS, /* [kind][Lab] */
  SUM_CURVATURE = SUM_SPOT_COLOUR + 3 * N_SPOT_KINDS, /* [La][sign] |Hessian|⁴ */
  SUM_ROUNDNESS = SUM_CURVATURE + 2 * N_FORM_CHANNELS, /* [La][sign] |Hessian|² det Hessian */
  SUM_SLOPE = SUM_ROUNDNESS + 2 * N_FORM_CHANNELS, /* [La][xx, yy, xy] the structure tensor */
  SUM_PATTERN = SUM_SLOPE + 3 * N_FORM_CHANNELS, /* [pattern] pixels, by L */
  N_BAND_SUMS = SUM_PATTERN + N_PATTERNS,
};

/* A line of Lab times the region, then the region, as 0 or 1. Writes zeros past @width, up to a
 * whole vector. */
AGS_DECLARE_KERNEL (void, ags_surface_load, float *const weighted[4], const guint8 *const rgb[3],
    const guint8 *region, int width);

/* Blurs by [1 2 1] both ways, with the taps @step apart. @colours get the blurred Lab over the
 * blurred region, so that only the leaf contributes to them. */
AGS_DECLARE_KERNEL (void, ags_surface_blur, const Surface *surface, float *const blurred[4],
    float *const colours[3], float *const weighted[4], int step);

/* Adds to @histograms, and to @tissues: for each its weight, and L and saturation times that. */
AGS_DECLARE_KERNEL (void, ags_surface_count_tones, const Surface *surface, float *const colours[3],
    guint32 (*histograms)[N_TONE_BINS + 1], float (*tissues)[SURFACE_BLOCK]);

/* Adds to @sums. Derivatives are of @fine, over @step. */
AGS_DECLARE_KERNEL (void, ags_surface_sum_band, const Surface *surface, float *const fine[3],
    float *const coarse[3], int step, float (*sums)[SURFACE_BLOCK]);
