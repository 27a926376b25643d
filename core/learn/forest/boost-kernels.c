#include "learn/forest/boost-kernels.h"

#include "base/vector-math.h"
#include "learn/forest/cascade.h"

void
AGS_KERNEL (ags_add_split_gains) (float *gains, const gint64 *histogram, float damping)
{
  gint32 gradients[N_BINS], curvatures[N_BINS];
  gint64 sum = 0;

  for (int bin = 0; bin < N_BINS; bin++) {
    sum += histogram[bin];
    gradients[bin] = sum >> 32;
    curvatures[bin] = (gint32) sum;
  }
  for (int bin = 0; bin < N_BINS; bin += LANES_32) {
    VI32 g = load_i32 (gradients + bin), h = load_i32 (curvatures + bin);
    VF32 low = to_f32 (g), high = to_f32 (gradients[N_BINS - 1] - g);

    store_f32 (gains + bin,
        load_f32 (gains + bin) + low * low / (to_f32 (h) + damping) +
            high * high / (to_f32 (curvatures[N_BINS - 1] - h) + damping));
  }
}

void
AGS_KERNEL (ags_advance_samples) (float *logits, float *gradients, float *curvatures,
    const gint8 *values, const guint8 *leaves, const guint8 *goals, const float *weights, int count)
{
  for (int first = 0; first < count; first += LANES_8) {
    VU8 leaf = load_u8 (leaves + first), value = { 0 };
    guint8 steps[LANES_8];

    for (int base = 0; base < AGS_TREE_LEAVES; base += 16)
      value = select_u8 (
          leaf >= (guint8) base, look_up_u8 ((const guint8 *) values + base, leaf & 15), value);
    store_u8 (steps, value ^ 128);

    for (int i = first; i < first + LANES_8; i += LANES_32) {
      VF32 step = (load_u8_as_f32 (steps + i - first) - 128) * (1.0f / AGS_LEAF_PER_LOGIT);
      VF32 logit = load_f32 (logits + i) + step, weight = load_f32 (weights + i);
      VF32 p = 1 / (1 + exp2_f32 (clamp_f32 (logit, -12, 12) * (float) (-1 / G_LN2)));

      store_f32 (logits + i, logit);
      store_f32 (gradients + i, (load_u8_as_f32 (goals + i) * (1.0f / 255) - p) * weight);
      store_f32 (curvatures + i, p * (1 - p) * weight);
    }
  }
}
