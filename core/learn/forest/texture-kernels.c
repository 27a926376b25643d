/* No matrix is built. A window has at most twenty pairs in a direction, and an entry of the matrix
 * is the number of pairs that are alike, so each pair is compared with the others. */
#include "learn/forest/texture-kernels.h"

#include "base/vector-math.h"

enum {
  MAX_PAIRS = WINDOW * (WINDOW - 1),
  N_DIRECTIONS = 4,
};

typedef struct {
  VF32 energy, entropy, contrast, correlation;
} Statistics;

AGS_INLINE Statistics
describe_direction (VI32 window[WINDOW][WINDOW], int dx, int dy)
{
  VI32 codes[MAX_PAIRS], shares[MAX_PAIRS], sum = { 0 }, squares = { 0 }, products = { 0 };
  int n = 0;

  for (int y = 0; y < WINDOW - dy; y++) {
    for (int x = MAX (-dx, 0); x < WINDOW - MAX (dx, 0); x++, n++) {
      VI32 a = window[y][x], b = window[y + dy][x + dx];

      /* A product and a sum name an unordered pair. */
      codes[n] = (a * b) << 8 | (a + b);
      shares[n] = 1 - (a == b); /* the symmetric matrix counts a diagonal entry twice */
      sum += a + b;
      squares += a * a + b * b;
      products += a * b;
    }
  }

  VI32 energy = { 0 };
  VF32 likelihood = splat_f32 (1);

  for (int i = 0; i < n; i++) {
    VI32 entry = { 0 };

    for (int j = 0; j < n; j++)
      entry -= codes[i] == codes[j];
    entry *= shares[i];
    energy += entry;
    likelihood *= to_f32 (entry) * (0.5f / n);
  }

  VI32 variance = 2 * n * squares - sum * sum, covariance = 4 * n * products - sum * sum;

  return (Statistics){ to_f32 (energy) / (float) (2 * n * n), log2_f32 (likelihood) / (float) -n,
    to_f32 (squares - 2 * products) / (float) n,
    select_f32 (variance > 0, to_f32 (covariance) / to_f32 (variance), splat_f32 (1)) };
}

#define MEAN(s, field) ((s[0].field + s[1].field + s[2].field + s[3].field) * 0.25f)

AGS_INLINE void
describe_window (VI32 window[WINDOW][WINDOW], VF32 *out)
{
  Statistics s[N_DIRECTIONS] = { describe_direction (window, 1, 0),
    describe_direction (window, 1, 1), describe_direction (window, 0, 1),
    describe_direction (window, -1, 1) };

  out[AGS_PAPER_ENERGY] = MEAN (s, energy);
  out[AGS_PAPER_ENTROPY] = MEAN (s, entropy);
  out[AGS_PAPER_CONTRAST] = MEAN (s, contrast);
  out[AGS_PAPER_CORRELATION] = MEAN (s, correlation);
  for (int d = 0; d < N_DIRECTIONS; d++) {
    VF32 entropy = s[d].entropy - out[AGS_PAPER_ENTROPY];
    VF32 contrast = s[d].contrast - out[AGS_PAPER_CONTRAST];

    s[d] = (Statistics){ .entropy = entropy * entropy, .contrast = contrast * contrast };
  }
  out[AGS_PAPER_ENTROPY_DEVIATION] = sqrt_f32 (MEAN (s, entropy));
  out[AGS_PAPER_CONTRAST_DEVIATION] = sqrt_f32 (MEAN (s, contrast));
}

AGS_INLINE void
describe_colour (const guint8 *red, ptrdiff_t stride, VF32 *out)
{
  VF32 r = load_u8_as_f32 (red), g = load_u8_as_f32 (red + stride);
  VF32 b = load_u8_as_f32 (red + 2 * stride), sum = r + g + b;
  VF32 saturation = select_f32 (sum > 0, 1 - 3 * min_f32 (r, min_f32 (g, b)) / sum, sum);

  out[AGS_PAPER_GREEN] = (g + 0.5f * r - b) / 255;
  out[AGS_PAPER_SATURATION_AND_INTENSITY] = saturation + sum / (3 * 255);
}

void
AGS_KERNEL (ags_window_rows) (
    AgsPlane *features, const AgsPlane *levels, const AgsPlane *rgb, int first)
{
  for (int y = 0; y < features->height; y++) {
    for (int x = 0; x < features->width; x += LANES_32) {
      VI32 window[WINDOW][WINDOW];
      VF32 out[AGS_N_PAPER_FEATURES];

      for (int dy = 0; dy < WINDOW; dy++)
        for (int dx = 0; dx < WINDOW; dx++)
          window[dy][dx] =
              load_u8_as_i32 ((const guint8 *) ags_plane_row (levels, y + dy) + x + dx);
      describe_window (window, out);
      describe_colour ((const guint8 *) ags_plane_row (rgb, first + y) + x, rgb->stride, out);
      for (int f = 0; f < AGS_N_PAPER_FEATURES; f++)
        store_f32 ((float *) ags_plane_channel_row (features, y, f) + x, out[f]);
    }
  }
}
