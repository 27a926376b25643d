#include "measure/depth/surface.h"

#include <math.h>
#include <stdlib.h>

enum {
  TERM_DISTANCE,
  TERM_BULGE,
  TERM_TILT_X,
  TERM_TILT_Y,
  N_TERMS,
};

enum {
  FITS = 3,
  SWEEPS = 60,
};

/* A layer is as thick as the object's radius, but no thinner than a depth camera's noise. */
#define NOISE_PER_DISTANCE 0.02
/* Holds bulge and tilt at 0 when the samples are too few or too close together to show them. */
#define RIDGE 0.02
#define OUTLIER_DEVIATIONS 2.0

static int
compare_depths (const void *left, const void *right)
{
  const AgsDepthSample *a = left, *b = right;

  if (a->z != b->z)
    return a->z < b->z ? -1 : 1;
  return a->v != b->v ? (a->v > b->v) - (a->v < b->v) : (a->u > b->u) - (a->u < b->u);
}

/* Narrows the sorted samples to the object's layer, and returns how many are left. */
static int
choose_layer (AgsDepthSample **samples, int count, double angle, double min_share)
{
  const AgsDepthSample *sorted = *samples;
  double thickness = MAX (angle, NOISE_PER_DISTANCE);
  int best_first = 0, best_count = 0;

  /* Slides a window nearer until it holds enough, then on while it still overlaps that place. */
  for (int last = count - 1, first = count, stop = 0; last >= stop; last--) {
    while (first > 0 && sorted[last].z - sorted[first - 1].z <= thickness * sorted[last].z)
      first--;
    if (last - first + 1 > best_count) {
      if (best_count < min_share * count && last - first + 1 >= min_share * count)
        stop = first;
      best_first = first;
      best_count = last - first + 1;
    }
  }
  *samples += best_first;
  return best_count;
}

static void
terms_of (const AgsDepthSample *sample, double terms[N_TERMS])
{
  terms[TERM_DISTANCE] = 1;
  terms[TERM_BULGE] = 1 - sqrt (MAX (1 - sample->u * sample->u - sample->v * sample->v, 0));
  terms[TERM_TILT_X] = sample->u;
  terms[TERM_TILT_Y] = sample->v;
}

/* Least squares by coordinate descent, which can keep the bulge between flat and a ball's. */
static void
fit (const AgsDepthSample *samples, int count, double max_bulge, double weights[N_TERMS])
{
  double products[N_TERMS][N_TERMS] = { 0 }, targets[N_TERMS] = { 0 }, terms[N_TERMS];

  for (int s = 0; s < count; s++) {
    terms_of (&samples[s], terms);
    for (int i = 0; i < N_TERMS; i++) {
      targets[i] += terms[i] * samples[s].z;
      for (int j = 0; j < N_TERMS; j++)
        products[i][j] += terms[i] * terms[j];
    }
  }
  for (int i = TERM_BULGE; i < N_TERMS; i++)
    products[i][i] += RIDGE;

  for (int step = 0; step < SWEEPS * N_TERMS; step++) {
    int i = step % N_TERMS;
    double rest = targets[i];

    for (int j = 0; j < N_TERMS; j++)
      rest -= products[i][j] * weights[j];
    weights[i] += rest / products[i][i];
    weights[TERM_BULGE] = CLAMP (weights[TERM_BULGE], 0, max_bulge);
  }
}

static double
squared_error (const AgsDepthSample *sample, const double weights[N_TERMS])
{
  double terms[N_TERMS], error = sample->z;

  terms_of (sample, terms);
  for (int i = 0; i < N_TERMS; i++)
    error -= terms[i] * weights[i];
  return error * error;
}

static int
drop_outliers (AgsDepthSample *samples, int count, const double weights[N_TERMS])
{
  double variance = 0;
  int kept = 0;

  for (int s = 0; s < count; s++)
    variance += squared_error (&samples[s], weights) / count;
  for (int s = 0; s < count; s++)
    if (squared_error (&samples[s], weights) <= OUTLIER_DEVIATIONS * OUTLIER_DEVIATIONS * variance)
      samples[kept++] = samples[s];
  return kept;
}

AgsSurface
ags_fit_surface (AgsDepthSample *samples, int count, double angle, double min_share)
{
  double weights[N_TERMS] = { 0 };

  qsort (samples, count, sizeof *samples, compare_depths);
  count = choose_layer (&samples, count, angle, min_share);

  double radius = angle * samples[count / 2].z;

  for (int round = 0; round < FITS; round++) {
    if (round > 0)
      count = drop_outliers (samples, count, weights);
    fit (samples, count, radius, weights);
  }
  return (AgsSurface){ weights[TERM_DISTANCE], weights[TERM_BULGE] };
}
