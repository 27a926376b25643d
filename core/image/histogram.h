/* Quantiles from a histogram of 256 bins. They are interpolated, so they move smoothly from frame
 * to frame. */
#pragma once

#include <glib.h>

/* Start with { low, high }. Values beyond that range count as its ends. */
typedef struct {
  float low, high;
  float total;
  float bins[256];
} AgsHistogram;

static inline void
ags_histogram_add (AgsHistogram *histogram, float value, float weight)
{
  float position = (value - histogram->low) * 256 / (histogram->high - histogram->low);

  histogram->bins[(int) CLAMP (position, 0, 255)] += weight;
  histogram->total += weight;
}

/* The value under which @share of the weight lies; the low end if there is no weight. */
static inline float
ags_histogram_quantile (const AgsHistogram *histogram, double share)
{
  float left = histogram->total * share;
  int bin = 0;

  for (; bin < 255 && left > histogram->bins[bin]; bin++)
    left -= histogram->bins[bin];

  float within = histogram->bins[bin] > left ? left / histogram->bins[bin] : 0;

  return histogram->low + (bin + within) * (histogram->high - histogram->low) / 256;
}
