#pragma once

#include "image/lab-vector.h"
#include "methods/lesion-evidence/tone.h"

typedef struct {
  VF32 light, a, b;
} VTone;

AGS_INLINE VTone
lab_to_tone (VLab colour)
{
  VF32 light = colour.l + 16, inverse = 1 / light;

  return (VTone){ light, colour.a * inverse, colour.b * inverse };
}

AGS_INLINE VTone
load_tone (const AgsPlane *lab, int x, int y)
{
  const guint8 *row = (const guint8 *) ags_plane_row (lab, y) + x * sizeof (float);

  return lab_to_tone (
      (VLab){ load_f32 ((const float *) row), load_f32 ((const float *) (row + lab->stride)),
          load_f32 ((const float *) (row + 2 * lab->stride)) });
}

/* 0 at @from, 1 at @to, and level beyond them. */
AGS_INLINE VF32
ramp (VF32 v, float from, float to)
{
  return clamp_f32 ((v - from) * (1 / (to - from)), 0, 1);
}

AGS_INLINE guint8 *
bytes_at (const AgsPlane *plane, int x, int y)
{
  return (guint8 *) ags_plane_row (plane, y) + x;
}

AGS_INLINE VF32
load_bytes (const AgsPlane *plane, int x, int y)
{
  return load_u8_as_f32 (bytes_at (plane, x, y));
}

AGS_INLINE void
store_bytes (const AgsPlane *plane, int x, int y, VF32 v)
{
  store_f32_as_u8 (bytes_at (plane, x, y), v);
}
