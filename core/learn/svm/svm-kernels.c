/* Sequential minimal optimisation with second-order selection (Fan, Chen and Lin 2005). */
#include "learn/svm/svm-kernels.h"

#include "base/vector-math.h"

#include <math.h>

#define TOLERANCE 1e-3f /* libsvm's */
#define LEAST_CURVATURE 1e-6f /* for samples that coincide */
#define MAX_STEPS_PER_SAMPLE 100
#define ROWS_AT_ONCE 8

typedef struct {
  VF32 value;
  VI32 index;
} Leaders;

AGS_INLINE void
challenge (Leaders *leaders, VF32 value, int first_index)
{
  leaders->index = select_i32 (value > leaders->value, splat_i32 (first_index), leaders->index);
  leaders->value = max_f32 (leaders->value, value);
}

/* Of equal values the first wins, whatever the vector width. */
AGS_INLINE int
winner (Leaders leaders, float largest)
{
  VF32 index = to_f32 (leaders.index + lane_numbers ());

  return (int) -largest_lane (select_f32 (leaders.value == largest, -index, splat_f32 (-INFINITY)));
}

/* Moves @step of weight from one sample to another, given their kernel rows, and returns the
 * sample that most wants to rise next. */
AGS_INLINE int
shift_weight (const PairProblem *p, const float *to, const float *from, float step)
{
  Leaders leaders = { splat_f32 (-INFINITY) };

  for (int side = 0; side < 2; side++) {
    for (int k = p->begin[side]; k < p->end[side]; k += LANES_32) {
      VF32 residual = load_f32 (p->residual + k) - (load_f32 (to + k) - load_f32 (from + k)) * step;

      store_f32 (p->residual + k, residual);
      challenge (
          &leaders, select_f32 (load_f32 (p->room_up + k) > 0, residual, splat_f32 (-INFINITY)), k);
    }
  }
  return winner (leaders, largest_lane (leaders.value));
}

/* The sample whose fall gains most when the one with @row and @residual rises. */
AGS_INLINE int
choose_partner (const PairProblem *p, const float *row, float residual, float *widest_gap)
{
  Leaders leaders = { splat_f32 (-INFINITY) };
  VF32 widest = splat_f32 (-INFINITY);

  for (int side = 0; side < 2; side++) {
    for (int k = p->begin[side]; k < p->end[side]; k += LANES_32) {
      VF32 gap = select_f32 (load_f32 (p->room_down + k) > 0, residual - load_f32 (p->residual + k),
          splat_f32 (-INFINITY));
      VF32 curvature = max_f32 (1 - load_f32 (row + k), splat_f32 (LEAST_CURVATURE));

      widest = max_f32 (widest, gap);
      challenge (&leaders, gap * abs_f32 (gap) / curvature, k);
    }
  }
  *widest_gap = largest_lane (widest);
  return winner (leaders, largest_lane (leaders.value));
}

float
AGS_KERNEL (ags_solve_pair) (const PairProblem *problem)
{
  const PairProblem p = *problem;
  int steps_left = MAX_STEPS_PER_SAMPLE * (p.end[0] - p.begin[0] + p.end[1] - p.begin[1]);
  int i = shift_weight (&p, p.kernel, p.kernel, 0);

  for (;;) {
    const float *row = p.kernel + (gsize) i * p.size;
    float gap;
    int j = choose_partner (&p, row, p.residual[i], &gap);

    if (gap < TOLERANCE || steps_left-- == 0)
      return p.residual[i] - gap / 2;

    float step = (p.residual[i] - p.residual[j]) / (2 * MAX (1 - row[j], LEAST_CURVATURE));

    step = MIN (step, MIN (p.room_up[i], p.room_down[j]));
    p.room_up[i] -= step;
    p.room_down[i] += step;
    p.room_up[j] += step;
    p.room_down[j] -= step;
    i = shift_weight (&p, row, p.kernel + (gsize) j * p.size, step);
  }
}

void
AGS_KERNEL (ags_rbf_kernel) (float *kernel, const float *distances, int count, float gamma)
{
  float factor = (float) (-gamma / G_LN2);

  for (int i = 0; i < count; i += LANES_32)
    store_f32 (kernel + i, exp2_f32 (load_f32 (distances + i) * factor));
}

void
AGS_KERNEL (ags_block_distances) (
    float *distances, const float *rows, const float *columns, int n_features)
{
  for (ptrdiff_t row = 0; row < SVM_BLOCK; row += ROWS_AT_ONCE) {
    for (int column = 0; column < SVM_BLOCK; column += LANES_32) {
      VF32 sums[ROWS_AT_ONCE] = { 0 };

      for (int f = 0; f < n_features * SVM_BLOCK; f += SVM_BLOCK) {
        VF32 values = load_f32 (columns + f + column);

#pragma GCC unroll 8
        for (int i = 0; i < ROWS_AT_ONCE; i++) {
          VF32 difference = values - rows[f + row + i];

          sums[i] += difference * difference;
        }
      }
      for (int i = 0; i < ROWS_AT_ONCE; i++)
        store_f32 (distances + (row + i) * SVM_BLOCK + column, sums[i]);
    }
  }
}
