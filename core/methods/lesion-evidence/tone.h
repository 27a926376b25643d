/* A tone is a Lab colour with a and b divided by L + 16. All three grow with the cube root of the
 * light, so a tone's a and b are the same in sun and shade, and at any exposure. */
#pragma once

#include <agriseg/plane.h>

typedef struct {
  float light; /* L + 16 */
  float a, b;
} AgsTone;

/* Of a scalar or vector tone. Yellow counts a little, since leaves range from blue-green to it. */
#define AGS_GREENNESS(tone) (0.15f * (tone).b - (tone).a)

static inline AgsTone
ags_tone_at (const AgsPlane *lab, int x, int y)
{
  float light = ((const float *) ags_plane_channel_row (lab, y, 0))[x] + 16;

  return (AgsTone){ light, ((const float *) ags_plane_channel_row (lab, y, 1))[x] / light,
    ((const float *) ags_plane_channel_row (lab, y, 2))[x] / light };
}

/* The spacing of a grid with about @samples points on @plane. */
static inline int
ags_sample_spacing (const AgsPlane *plane, int samples)
{
  return MAX ((int) __builtin_sqrt ((double) plane->width * plane->height / samples), 1);
}
