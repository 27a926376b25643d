#include "methods/disease-svm/surface-kernels.h"

#include "image/lab-vector.h"

void
AGS_KERNEL (ags_surface_load) (
    float *const weighted[4], const guint8 *const rgb[3], const guint8 *region, int width)
{
  for (int x = 0; x < width; x += LANES_32) {
    VI32 inside = (load_u8_as_i32 (region + x) > 0) & (lane_numbers () + x < width);
    VLab lab = srgb_to_lab (
        load_u8_as_f32 (rgb[0] + x), load_u8_as_f32 (rgb[1] + x), load_u8_as_f32 (rgb[2] + x));
    VF32 channels[4] = { lab.l, lab.a, lab.b, splat_f32 (1) };

    for (int c = 0; c < 4; c++)
      store_f32 (weighted[c] + x, select_f32 (inside, channels[c], splat_f32 (0)));
  }
}

AGS_INLINE VF32
blur_across (const float *at, int step)
{
  return (load_f32 (at - step) + load_f32 (at + step)) + 2 * load_f32 (at);
}

AGS_INLINE VF32
blur_at (const float *at, int step, ptrdiff_t down)
{
  return ((blur_across (at - down, step) + blur_across (at + down, step)) +
             2 * blur_across (at, step)) *
      (1.0f / 16);
}

void
AGS_KERNEL (ags_surface_blur) (const Surface *surface, float *const blurred[4],
    float *const colours[3], float *const weighted[4], int step)
{
  ptrdiff_t down = (ptrdiff_t) step * surface->pitch;

  for (int i = 0; i < surface->count; i += LANES_32) {
    VF32 weight = blur_at (weighted[3] + i, step, down);
    VF32 inverse = 1 / max_f32 (weight, splat_f32 (1e-9f));

    store_f32 (blurred[3] + i, weight);
    for (int c = 0; c < 3; c++) {
      VF32 sum = blur_at (weighted[c] + i, step, down);

      store_f32 (blurred[c] + i, sum);
      store_f32 (colours[c] + i, sum * inverse);
    }
  }
}

/* @sums points at this vector's part of the first sum. */
AGS_INLINE void
add_to (float *sums, int which, VF32 value)
{
  sums += (ptrdiff_t) which * SURFACE_BLOCK;
  store_f32 (sums, load_f32 (sums) + value);
}

/* Tissues are soft bands of hue, a quarter apart. */
AGS_INLINE void
sum_tissues (float *sums, VF32 hue, VF32 lightness, VF32 saturation, VF32 inside)
{
  for (int t = 0; t < N_TISSUES; t++) {
    VF32 distance = clamp_f32 (hue, -0.5f, 0.5f) * 4 - (float) (t - 2);
    VF32 weight = max_f32 (1 - abs_f32 (distance), splat_f32 (0)) * inside;

    add_to (sums, 3 * t, weight);
    add_to (sums, 3 * t + 1, weight * lightness);
    add_to (sums, 3 * t + 2, weight * saturation);
  }
}

/* Hue is a fraction of a quarter turn from yellow, toward green (1) or red (-1). */
void
AGS_KERNEL (ags_surface_count_tones) (const Surface *surface, float *const colours[3],
    guint32 (*histograms)[N_TONE_BINS + 1], float (*tissues)[SURFACE_BLOCK])
{
  for (int i = 0; i < surface->count; i += LANES_32) {
    VI32 inside = load_f32 (surface->inside + i) > 0;

    if (!lane_bits ((VI8) inside))
      continue;

    VF32 l = load_f32 (colours[0] + i), a = load_f32 (colours[1] + i),
         b = load_f32 (colours[2] + i);
    VF32 tones[N_TONES] = { l, a, b, -a / (abs_f32 (a) + abs_f32 (b) + 5),
      sqrt_f32 (a * a + b * b) / (l + 16) };
    gint32 bins[N_TONES][LANES_32];

    sum_tissues ((float *) tissues + i % SURFACE_BLOCK, tones[3], l, tones[4],
        load_f32 (surface->inside + i));
    for (int t = 0; t < N_TONES; t++) {
      VF32 bin = (tones[t] - tone_ranges[t].low) * (N_TONE_BINS / tone_ranges[t].span);

      store_i32 (bins[t],
          select_i32 (
              inside, to_i32 (clamp_f32 (bin, 0, N_TONE_BINS - 1)), splat_i32 (N_TONE_BINS)));
    }
    for (int lane = 0; lane < LANES_32; lane++)
      for (int t = 0; t < N_TONES; t++)
        histograms[t][bins[t][lane]]++;
  }
}

AGS_INLINE void
add_by_sign (float *sums, int pair, VF32 sign, VF32 value)
{
  add_to (sums, pair, select_f32 (sign > 0, value, splat_f32 (0)));
  add_to (sums, pair + 1, select_f32 (sign > 0, splat_f32 (0), value));
}

/* Weighting by d⁴ singles out the strongest spots, without a threshold to flicker about. */
AGS_INLINE void
sum_spots (float *sums, const VF32 colour[3], const VF32 d[3])
{
  VF32 fourth[3], zero = splat_f32 (0);

  for (int c = 0; c < 3; c++) {
    fourth[c] = (d[c] * d[c]) * (d[c] * d[c]);
    add_to (sums, SUM_ABSOLUTE + c, abs_f32 (d[c]));
    add_by_sign (sums, SUM_SQUARE + 2 * c, d[c], d[c] * d[c]);
    add_by_sign (sums, SUM_FOURTH + 2 * c, d[c], fourth[c]);
    add_to (sums, SUM_CROSS + c, d[c] * d[(c + 1) % 3]);
  }

  VF32 weights[N_SPOT_KINDS] = { select_f32 (d[0] < 0, fourth[0], zero),
    select_f32 (d[0] > 0, fourth[0], zero), select_f32 (d[1] > 0, fourth[1], zero),
    select_f32 (d[2] > 0, fourth[2], zero) };

  for (int kind = 0; kind < N_SPOT_KINDS; kind++) {
    add_to (sums, SUM_SPOT_WEIGHT + kind, weights[kind]);
    for (int c = 0; c < 3; c++)
      add_to (sums, SUM_SPOT_COLOUR + 3 * kind + c, weights[kind] * colour[c]);
  }
}

AGS_INLINE void
sum_form (float *sums, int channel, const float *at, int step, ptrdiff_t down, VF32 inside)
{
  VF32 left = load_f32 (at - step), right = load_f32 (at + step), twice = 2 * load_f32 (at);
  VF32 above = load_f32 (at - down), below = load_f32 (at + down);
  VF32 x = (right - left) * inside, y = (below - above) * inside;
  VF32 xx = (left + right - twice) * inside, yy = (above + below - twice) * inside;
  VF32 xy = ((load_f32 (at - down - step) + load_f32 (at + down + step)) -
                (load_f32 (at - down + step) + load_f32 (at + down - step))) *
      (0.25f * inside);
  VF32 energy = xx * xx + yy * yy + 2 * xy * xy;

  add_by_sign (sums, SUM_CURVATURE + 2 * channel, xx + yy, energy * energy);
  add_by_sign (sums, SUM_ROUNDNESS + 2 * channel, xx + yy, energy * (xx * yy - xy * xy));
  add_to (sums, SUM_SLOPE + 3 * channel, x * x);
  add_to (sums, SUM_SLOPE + 3 * channel + 1, y * y);
  add_to (sums, SUM_SLOPE + 3 * channel + 2, x * y);
}

/* Uniform, rotation-invariant local binary patterns. A true comparison is -1. */
AGS_INLINE void
sum_patterns (float *sums, const float *at, int step, ptrdiff_t down, VF32 inside)
{
  const ptrdiff_t ring[8] = { step, down + step, down, down - step, -step, -down - step, -down,
    step - down };
  VF32 centre = load_f32 (at) + FAINT;
  VI32 last = load_f32 (at + ring[7]) > centre, higher = { 0 }, changes = { 0 };

  for (int k = 0; k < 8; k++) {
    VI32 is_higher = load_f32 (at + ring[k]) > centre;

    higher -= is_higher;
    changes -= is_higher ^ last;
    last = is_higher;
  }

  VI32 pattern = select_i32 (changes > 2, splat_i32 (N_PATTERNS - 1), higher);

  for (int p = 0; p < N_PATTERNS; p++)
    add_to (sums, SUM_PATTERN + p, select_f32 (pattern == p, inside, splat_f32 (0)));
}

void
AGS_KERNEL (ags_surface_sum_band) (const Surface *surface, float *const fine[3],
    float *const coarse[3], int step, float (*sums)[SURFACE_BLOCK])
{
  for (int i = 0; i < surface->count; i += LANES_32) {
    VF32 inside = load_f32 (surface->inside + i), colour[3], d[3];
    float *parts = (float *) sums + i % SURFACE_BLOCK;

    if (!lane_bits ((VI8) (inside > 0)))
      continue;
    for (int c = 0; c < 3; c++) {
      colour[c] = load_f32 (fine[c] + i);
      d[c] = (colour[c] - load_f32 (coarse[c] + i)) * inside;
    }
    sum_spots (parts, colour, d);
    for (int c = 0; c < N_FORM_CHANNELS; c++)
      sum_form (parts, c, fine[c] + i, step, (ptrdiff_t) step * surface->pitch, inside);
    sum_patterns (parts, fine[0] + i, step, (ptrdiff_t) step * surface->pitch, inside);
  }
}
