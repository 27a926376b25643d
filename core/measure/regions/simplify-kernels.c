/* Douglas-Peucker. It is quadratic at worst, so it gets one stretch of the outline at a time. */
#include "measure/regions/simplify-kernels.h"

#include "base/vector.h"

enum {
  STRETCH = 512,
  INDEX_BITS = STRETCH - 1,
};

typedef struct {
  float x[STRETCH + LANES_32], y[STRETCH + LANES_32];
  float limit; /* of the squared distance */
  AgsVertex *next_kept;
} Stretch;

/* The vertex farthest from the segment between @first and @last. Its index rides in the low bits of
 * the squared distance, so that one maximum finds both. */
AGS_INLINE int
find_farthest (const Stretch *stretch, int first, int last, float *distance)
{
  float x0 = stretch->x[first], dx = stretch->x[last] - x0;
  float y0 = stretch->y[first], dy = stretch->y[last] - y0;
  float scale = 1 / MAX (dx * dx + dy * dy, 1);
  VI32 index = lane_numbers (), best = { 0 };
  gint32 farthest = 0;

  for (int i = first + 1; i < last; i += LANES_32) {
    VF32 x = load_f32 (stretch->x + i) - x0, y = load_f32 (stretch->y + i) - y0;
    VF32 along = clamp_f32 ((x * dx + y * dy) * scale, 0, 1);
    VF32 squared = (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
    VI32 key = (((VI32) squared & ~INDEX_BITS) | (index + i)) & (index + i < last);

    best = select_i32 (key > best, key, best);
  }
  for (int lane = 0; lane < LANES_32; lane++)
    farthest = MAX (farthest, best[lane]);
  memcpy (distance, &farthest, sizeof farthest);
  return farthest & INDEX_BITS;
}

/* The first @forced levels always divide, so that the smallest region is still a polygon. */
static void
simplify (Stretch *stretch, int first, int last, int forced)
{
  float distance;
  int farthest = find_farthest (stretch, first, last, &distance);

  if (distance > (forced > 0 ? 1e-4f : stretch->limit)) {
    simplify (stretch, first, farthest, forced - 1);
    simplify (stretch, farthest, last, forced - 1);
  } else {
    *stretch->next_kept++ = (AgsVertex){ (int) stretch->x[first], (int) stretch->y[first] };
  }
}

int
AGS_KERNEL (ags_simplify_outline) (AgsVertex *outline, int count, float tolerance)
{
  Stretch stretch;

  stretch.limit = 4.001f * tolerance * tolerance + 1e-4f;
  stretch.next_kept = outline;
  for (int start = 0; start < count; start += STRETCH) {
    int length = MIN (STRETCH, count - start);
    AgsVertex end = outline[(start + length) % count];

    for (int i = 0; i < length; i++) {
      stretch.x[i] = (float) outline[start + i].x;
      stretch.y[i] = (float) outline[start + i].y;
    }
    store_f32 (stretch.x + length, splat_f32 ((float) end.x));
    store_f32 (stretch.y + length, splat_f32 ((float) end.y));
    simplify (&stretch, 0, length, start == 0 ? 2 : 0);
  }
  return (int) (stretch.next_kept - outline);
}
