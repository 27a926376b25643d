#include "learn/forest/maps-kernels.h"

#include "base/vector.h"

AGS_INLINE VF32
fast_log2 (VF32 v)
{
  VF32 fraction = to_f32 ((VI32) v & 0x7fffff) * 0x1p-23f;

  return to_f32 (((VI32) v >> 23) - 127) + fraction * (1.346f - 0.346f * fraction);
}

/* Logarithms and ratios, so that a change of exposure or of white balance is nearly an offset. */
void
AGS_KERNEL (ags_map_colours) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;
  const AgsPlane *rgb = filter->in[0];

  for (int y = begin; y < end; y++) {
    const guint8 *in = ags_plane_row (rgb, y);
    guint8 *out[AGS_N_COLOURS];

    for (int c = 0; c < AGS_N_COLOURS; c++)
      out[c] = ags_plane_row (filter->out[c], y);
    for (int x = 0, width = rgb->width, stride = rgb->stride; x < width; x += LANES_32) {
      VF32 r = load_u8_as_f32 (in + x), g = load_u8_as_f32 (in + stride + x);
      VF32 b = load_u8_as_f32 (in + 2 * stride + x);
      VF32 red = r - g, yellow = (r + g) * 0.5f - b, scale = 1 / (r + g + b + 24);
      VF32 turn = 85 * red / (abs_f32 (red) + abs_f32 (yellow) * 0.7f + 3);
      VF32 blue_turn = select_f32 (red > 0, splat_f32 (170), splat_f32 (-170)) - turn;
      VF32 luma = 0.3f * r + 0.59f * g + 0.11f * b;

      store_f32_as_u8 (out[AGS_CHANNEL_LIGHTNESS] + x, (fast_log2 (luma + 16) - 4) * 62);
      store_f32_as_u8 (out[AGS_CHANNEL_REDNESS] + x, 128 + 400 * red * scale);
      store_f32_as_u8 (out[AGS_CHANNEL_YELLOWNESS] + x, 110 + 330 * yellow * scale);
      store_f32_as_u8 (out[AGS_CHANNEL_HUE] + x, 128 + select_f32 (yellow >= 0, turn, blue_turn));
      store_f32_as_u8 (
          out[AGS_CHANNEL_CHROMA] + x, 420 * sqrt_f32 (red * red + yellow * yellow) * scale);
    }
  }
}

AGS_INLINE VF32
central_change (const guint8 *at, ptrdiff_t stride)
{
  return abs_f32 (to_f32 (load_u8_as_i32 (at + 1) - load_u8_as_i32 (at - 1))) +
      abs_f32 (to_f32 (load_u8_as_i32 (at + stride) - load_u8_as_i32 (at - stride)));
}

typedef struct {
  VF32 x, y, length, laplacian;
} Gradient;

AGS_INLINE Gradient
gradient_at (const guint8 *at, ptrdiff_t stride)
{
  VI32 p[3][3];

  for (int dy = 0; dy < 3; dy++)
    for (int dx = 0; dx < 3; dx++)
      p[dy][dx] = load_u8_as_i32 (at + (dy - 1) * stride + dx - 1);

  VI32 falling = p[2][2] - p[0][0], rising = p[0][2] - p[2][0];
  VF32 x = to_f32 (falling + rising + 3 * (p[1][2] - p[1][0]));
  VF32 y = to_f32 (falling - rising + 3 * (p[2][1] - p[0][1]));

  return (Gradient){ x, y, sqrt_f32 (x * x + y * y),
    to_f32 (4 * p[1][1] - p[0][1] - p[2][1] - p[1][0] - p[1][2]) };
}

/* Strengths are square roots, so that one hard edge does not drown a smooth patch in a blur. */
void
AGS_KERNEL (ags_map_strengths) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;
  ptrdiff_t stride = filter->in[0]->stride;
  const guint8 *lightness = filter->in[0]->data;
  const guint8 *redness = filter->in[1]->data, *yellowness = filter->in[2]->data;
  guint8 *edge = filter->out[0]->data, *detail = filter->out[1]->data;
  guint8 *colour_edge = filter->out[2]->data;

  for (int y = begin, width = filter->in[0]->width; y < end; y++) {
    for (ptrdiff_t i = y * stride; i < y * stride + width; i += LANES_32) {
      Gradient gradient = gradient_at (lightness + i, stride);
      VF32 colour = central_change (redness + i, stride) + central_change (yellowness + i, stride);

      store_f32_as_u8 (edge + i, 9 * sqrt_f32 (gradient.length));
      store_f32_as_u8 (detail + i, 16 * sqrt_f32 (abs_f32 (gradient.laplacian)));
      store_f32_as_u8 (colour_edge + i, 20 * sqrt_f32 (colour));
    }
  }
}

void
AGS_KERNEL (ags_map_directions) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;
  ptrdiff_t stride = filter->in[0]->stride;
  const guint8 *lightness = filter->in[0]->data;
  guint8 *oriented[AGS_N_DIRECTIONS], *slope[AGS_N_DIRECTIONS];

  for (int d = 0; d < AGS_N_DIRECTIONS; d++) {
    oriented[d] = filter->out[d]->data;
    slope[d] = filter->out[AGS_N_DIRECTIONS + d]->data;
  }
  for (int y = begin, width = filter->in[0]->width; y < end; y++) {
    for (ptrdiff_t i = y * stride; i < y * stride + width; i += LANES_32) {
      Gradient gradient = gradient_at (lightness + i, stride);
      VF32 edge = 9 * sqrt_f32 (gradient.length), inverse = 1 / (gradient.length + 4);
      VF32 ux = gradient.x * inverse, uy = gradient.y * inverse;
      VF32 straight = (ux * ux - uy * uy) * edge, slanted = 2 * ux * uy * edge;

      store_f32_as_u8 (oriented[0] + i, straight);
      store_f32_as_u8 (oriented[1] + i, slanted);
      store_f32_as_u8 (oriented[2] + i, -straight);
      store_f32_as_u8 (oriented[3] + i, -slanted);
      store_f32_as_u8 (slope[0] + i, 127.5f + 127 * ux);
      store_f32_as_u8 (slope[1] + i, 127.5f + 90 * (ux + uy));
      store_f32_as_u8 (slope[2] + i, 127.5f + 127 * uy);
      store_f32_as_u8 (slope[3] + i, 127.5f + 90 * (uy - ux));
    }
  }
}

void
AGS_KERNEL (ags_map_coherence) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;

  for (int y = begin; y < end; y++) {
    guint8 *out = ags_plane_row (filter->out[0], y);

    for (int x = 0, width = filter->out[0]->width; x < width; x += LANES_32) {
      VF32 o[AGS_N_DIRECTIONS];

      for (int d = 0; d < AGS_N_DIRECTIONS; d++)
        o[d] = load_u8_as_f32 ((const guint8 *) ags_plane_row (filter->in[d], y) + x);

      VF32 straight = o[0] - o[2], slanted = o[1] - o[3], all = o[0] + o[1] + o[2] + o[3];

      store_f32_as_u8 (
          out + x, 300 * sqrt_f32 (straight * straight + slanted * slanted) / (all + 8));
    }
  }
}

void
AGS_KERNEL (ags_map_halve) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;
  const AgsPlane *in = filter->in[0];

  for (int y = begin, width = in->width; y < end; y++) {
    for (int c = 0; c < in->channels; c++) {
      const guint8 *upper = ags_plane_channel_row (in, 2 * y, c);
      const guint8 *lower = ags_plane_channel_row (in, MIN (2 * y + 1, in->height - 1), c);
      guint8 *out = ags_plane_channel_row (filter->out[0], y, c);

      for (int x = 0; x < width; x += LANES_8) {
        VU16 a = (VU16) load_u8 (upper + x), b = (VU16) load_u8 (lower + x);

        store_i16_as_u8 (
            out + x / 2, (VI16) (((a & 255) + (a >> 8) + (b & 255) + (b >> 8) + 2) >> 2));
      }
      if (width % 2)
        out[width / 2] = (upper[width - 1] + lower[width - 1] + 1) >> 1;
    }
  }
}

void
AGS_KERNEL (ags_map_double) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;

  for (int y = begin, width = filter->in[0]->width; y < end; y++) {
    const guint8 *near = ags_plane_row (filter->in[0], y / 2);
    const guint8 *far = ags_plane_row (filter->in[0], y / 2 + (y % 2 ? 1 : -1));
    guint8 *out = ags_plane_row (filter->out[0], y);

    for (int x = 0; x < width; x += LANES_16) {
      VU16 column[3];

      for (int i = 0; i < 3; i++)
        column[i] = 3 * load_u8_as_u16 (near + x + i - 1) + load_u8_as_u16 (far + x + i - 1);

      VU16 middle = 3 * column[1] + 8;

      store_u8 (out + 2 * x, (VU8) ((middle + column[0]) >> 4 | (middle + column[2]) >> 4 << 8));
    }
  }
}

/* (a + 2b + c) / 4, rounding once down and once up so that repeated blurs do not drift. */
AGS_INLINE VU8
binomial (VU8 a, VU8 b, VU8 c)
{
  return average_u8 (~average_u8 (~a, ~c), b);
}

void
AGS_KERNEL (ags_map_blur) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;
  int step = filter->argument;
  ptrdiff_t rise = step * filter->in[0]->stride;

  for (int y = begin, width = filter->in[0]->width; y < end; y++) {
    const guint8 *in = ags_plane_row (filter->in[0], y);
    guint8 *out = ags_plane_row (filter->out[0], y);

    for (int x = 0; x < width; x += LANES_8) {
      VU8 column[3];

      for (int i = 0; i < 3; i++) {
        const guint8 *at = in + x + (i - 1) * step;

        column[i] = binomial (load_u8 (at - rise), load_u8 (at), load_u8 (at + rise));
      }
      store_u8 (out + x, binomial (column[0], column[1], column[2]));
    }
  }
}

AGS_INLINE VU8
distance_u8 (const guint8 *a, const guint8 *b)
{
  return max_u8 (load_u8 (a), load_u8 (b)) - min_u8 (load_u8 (a), load_u8 (b));
}

void
AGS_KERNEL (ags_map_guided_blur) (gpointer data, int begin, int end)
{
  enum {
    FULL_WEIGHT = 24
  }; /* nine such weights of a score fit in 16 bits */
  const AgsMapFilter *filter = data;
  const guint8 *lightness = filter->in[0]->data, *redness = filter->in[1]->data;
  const guint8 *yellowness = filter->in[2]->data, *score = filter->in[3]->data;
  guint8 *out = filter->out[0]->data;
  ptrdiff_t stride = filter->in[0]->stride, step = filter->argument;

  for (int y = begin, width = filter->in[0]->width; y < end; y++) {
    for (ptrdiff_t i = y * stride; i < y * stride + width; i += LANES_8) {
      VU16 even = { 0 }, odd = { 0 };
      VU8 weights = { 0 };

      for (int tap = 0; tap < 9; tap++) {
        ptrdiff_t j = i + ((tap / 3 - 1) * stride + tap % 3 - 1) * step;
        VU8 change = average_u8 (distance_u8 (lightness + i, lightness + j),
            max_u8 (distance_u8 (redness + i, redness + j),
                distance_u8 (yellowness + i, yellowness + j)));
        VU8 weight = FULL_WEIGHT - min_u8 (change, splat_u8 (FULL_WEIGHT));
        VU16 value = (VU16) load_u8 (score + j);

        weights += weight;
        even += (value & 255) * ((VU16) weight & 255);
        odd += (value >> 8) * ((VU16) weight >> 8);
      }

      VU32 means = { 0 };

      for (int byte = 0; byte < 4; byte++) {
        VI32 sum = (VI32) (byte % 2 ? odd : even) >> (byte / 2 * 16) & 0xffff;
        VI32 mean = to_i32 (to_f32 (sum) / to_f32 ((VI32) weights >> (8 * byte) & 255) + 0.5f);

        means |= (VU32) mean << (8 * byte);
      }
      store_u8 (out + i, (VU8) means);
    }
  }
}

void
AGS_KERNEL (ags_map_add) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;
  int amount = CLAMP (filter->argument, -255, 255);
  VU8 low = splat_u8 (MAX (-amount, 0)), high = splat_u8 (255 - MAX (amount, 0));

  for (int y = begin, width = filter->in[0]->width; y < end; y++) {
    const guint8 *in = ags_plane_row (filter->in[0], y);
    guint8 *out = ags_plane_row (filter->out[0], y);

    for (int x = 0; x < width; x += LANES_8)
      store_u8 (out + x, min_u8 (max_u8 (load_u8 (in + x), low), high) + (guint8) amount);
  }
}

void
AGS_KERNEL (ags_map_probability) (gpointer data, int begin, int end)
{
  const AgsMapFilter *filter = data;

  for (int y = begin, width = filter->in[0]->width; y < end; y++) {
    const guint8 *in = ags_plane_row (filter->in[0], y);
    guint8 *out = ags_plane_row (filter->out[0], y);

    for (int x = 0; x < width; x += LANES_32) {
      /* The odds against, as a short series for their sixteenth root, squared four times. */
      VF32 t = (AGS_SCORE_EVEN - load_u8_as_f32 (in + x)) * (1.0f / (16 * AGS_SCORE_PER_LOGIT));
      VF32 odds = 1 + t * (1 + t * (0.5f + t * (1.0f / 6)));

      for (int i = 0; i < 4; i++)
        odds *= odds;
      store_f32_as_u8 (out + x, 255 / (1 + odds));
    }
  }
}
