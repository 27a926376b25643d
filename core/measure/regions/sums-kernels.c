#include "measure/regions/sums-kernels.h"

#include "base/vector.h"

enum {
  PREFETCH_ROWS = 8,
  RUNS_PER_TOTAL = 256, /* so that 32-bit lanes cannot overflow */
};

/* Adds up samples that lie @step bytes apart. A run is read from its end backwards, in whole
 * vectors, because the caller's pixels may end where it does. */
typedef struct {
  VI8 back; /* bytes from each lane to the last; 127 between the samples */
  VI32 lanes;
  gint64 total;
  int step, advance;
} Adder;

AGS_INLINE Adder
new_adder (int step)
{
  Adder adder = { .step = step, .advance = LANES_8 / step * step };

  for (int i = 0; i < LANES_8; i++)
    adder.back[LANES_8 - 1 - i] = (gint8) (i % step || i >= adder.advance ? G_MAXINT8 : i);
  return adder;
}

/* From byte @first of @row to byte @last. */
AGS_INLINE void
add_samples (Adder *adder, const guint8 *row, int first, int last)
{
  for (; last >= first && last >= LANES_8 - 1; last -= adder->advance) {
    VI8 wanted = adder->back <= splat_i8 ((gint8) MIN (last - first, LANES_8));
    VU16 bytes = (VU16) (load_u8 (row + last - (LANES_8 - 1)) & (VU8) wanted);
    VI32 pairs = (VI32) ((bytes & 255) + (bytes >> 8));

    adder->lanes += (pairs & 0xffff) + (pairs >> 16);
  }
  for (; last >= first; last -= adder->step)
    adder->total += row[last];
}

AGS_INLINE void
total_up (Adder *adder)
{
  for (int i = 0; i < LANES_32; i++)
    adder->total += adder->lanes[i];
  adder->lanes = splat_i32 (0);
}

AGS_INLINE guint64
sum_component (const AgsFrame *frame, AgsComponent from, AgsShape shape, int step)
{
  Adder adder = new_adder (step);
  gint64 halves = 0;

  for (int i = 0; i < shape.n_runs; i++) {
    AgsRun run = shape.runs[i];
    const guint8 *row = from.data + ((frame->top + run.y) >> from.y_shift) * from.stride;
    int begin = frame->left + run.begin, end = frame->left + run.end;
    int first = (begin >> from.x_shift) * step, last = ((end - 1) >> from.x_shift) * step;

    /* A region's next rows usually lie under this one, where the CPU does not look ahead. */
    __builtin_prefetch (row + PREFETCH_ROWS * from.stride + first);
    __builtin_prefetch (row + PREFETCH_ROWS * from.stride + last);
    add_samples (&adder, row, first, last);
    /* A sample for two pixels may have only one of them in the run. */
    if (from.x_shift)
      halves += (begin & 1) * row[first] + (end & 1) * row[last];
    if (i % RUNS_PER_TOTAL == RUNS_PER_TOTAL - 1)
      total_up (&adder);
  }
  total_up (&adder);
  return (adder.total << from.x_shift) - halves;
}

guint64
AGS_KERNEL (ags_sum_component) (const AgsFrame *frame, int c, AgsShape shape)
{
  AgsComponent from = frame->components[c];

  if (from.step == 1)
    return sum_component (frame, from, shape, 1);
  if (from.step == 2)
    return sum_component (frame, from, shape, 2);
  if (from.step == 3)
    return sum_component (frame, from, shape, 3);
  return sum_component (frame, from, shape, 4);
}

int
AGS_KERNEL (ags_sum_samples) (const guint8 *row, int begin, int end)
{
  Adder adder = new_adder (1);

  add_samples (&adder, row, begin, end - 1);
  total_up (&adder);
  return (int) adder.total;
}

int
AGS_KERNEL (ags_count_nonzero) (const guint8 *row, int begin, int end)
{
  int count = 0;

  for (int x = begin; x < end; x += LANES_8) {
    guint64 bits = lane_bits (load_u8 (row + x) != 0);

    count += __builtin_popcountll (end - x < LANES_8 ? bits << (64 - (end - x)) : bits);
  }
  return count;
}
