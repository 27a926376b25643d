/* Planes for the unit tests to work on. */
#pragma once

#include <agriseg/frame.h>

/* Random samples: U8 over its range, F32 in 0..1. The padding holds noise too. */
AgsPlane *random_plane (
    AgsContext *context, AgsSampleType type, int width, int height, int channels);

/* Coordinates beyond the edge are clamped to it. */
double sample_at (const AgsPlane *plane, int x, int y, int channel);
void set_sample (AgsPlane *plane, int x, int y, int channel, double value);

void fill_rect (AgsPlane *plane, AgsRect rect, int value);

/* The largest difference between two planes of one size. */
double plane_difference (const AgsPlane *a, const AgsPlane *b);

#define FOR_EACH_PIXEL(plane) \
  for (int y = 0; y < (plane)->height; y++) \
    for (int x = 0; x < (plane)->width; x++)
